"""What happens to a log between an engine and the doctor. Each shape takes and gives a text."""

import html
import json
import re
import textwrap


def prefixed(prefix):
    return lambda log: "".join(f"{prefix}{line}\n" for line in log.splitlines())


def coloured(escape):
    return prefixed(f"{escape}[1;36m(EngineCore_DP0 pid=77){escape}[0;0m ")


def hard_wrapped(width):
    return lambda log: "\n".join(
        line[at : at + width] for line in log.splitlines() for at in range(0, len(line), width)
    )


def word_wrapped(log):
    wrapper = textwrap.TextWrapper(76, break_long_words=False, break_on_hyphens=False)
    return "\n".join(wrapper.fill(line) for line in log.splitlines())


def elided(log):
    return re.sub(r'(?s)(?<=last\):\n)  File ".*?\n(?=  File ")', "  ...\n", log)


def docker_json(log):
    records = ({"log": f"{line}\n", "stream": "stderr"} for line in log.splitlines())
    return "\n".join(map(json.dumps, records))


def csv_export(log):
    return prefixed("1741082407000,")(re.sub(r"(?m)^.+", r'"\g<0>#015"', log.replace('"', '""')))


def newest_first(log):
    lines = [
        f"2026-03-04T10:{number // 60:02}:{number % 60:02}.000Z {line}"
        for number, line in enumerate(log.splitlines())
    ]
    return "\n".join(reversed(lines))


def interleaved(log):
    return "".join(f"[rank{rank}]: {line}\n" for line in log.splitlines() for rank in range(3))


def rendered_markdown(log):
    return "\n".join(line.strip() for line in log.replace("__", "").replace("*", "").splitlines())


def ipython(log):
    frame = r"File \1:\2, in \3(self, *args)\n    10 def \3(self):\n---> \2 \4"
    return re.sub(r'  File "(.+)", line (\d+), in (.+)\n +(.+)', frame, log)


def after_progress_bar(log):
    bar = "Loading safetensors checkpoint shards:  {}% Completed | {}/4 [00:02<00:06,  2.1s/it]"
    return "\r".join(bar.format(25 * done, done) for done in range(3)) + log


def in_an_issue(log):
    dump = "\n".join(f"[pip3] package-{number}==1.{number}.0" for number in range(150))
    return (
        "### Your current environment\n<details>\n\n```text\nClang version: Could not collect\n"
        f"Vulnerability Mds: Not affected\n{dump}\n```\n</details>\n\n### Describe the bug\n"
        f"It failed with an error today, and I cannot tell why.\n\n```\n{log}\n```\n"
        "### Before submitting a new issue...\n- [x] Make sure you already searched.\n"
    )


DECOYS = """\
WARNING 03-04 10:00:01 [_custom_ops.py:20] Failed to import from vllm._C with \
ModuleNotFoundError("No module named 'vllm._C'")
E0000 00:00:1741082401.1 9 cuda_dnn.cc:8310] Unable to register cuDNN factory: already registered
/srv/env/vllm/connections.py:8: RuntimeWarning: Failed to read commit hash:
No module named 'vllm._version'
WARNING 03-04 10:00:02 [plugins.py:9] Traceback (most recent call last):
WARNING 03-04 10:00:02 [plugins.py:9]   File "/srv/env/extra.py", line 1, in <module>
WARNING 03-04 10:00:02 [plugins.py:9] ImportError: libextra.so.1: cannot open shared object file
"""
PEER = """\
[rank7]: Traceback (most recent call last):
[rank7]:   File "/srv/env/torch/distributed/distributed_c10d.py", line 4635, in barrier
[rank7]:     work.wait()
[rank7]: RuntimeError: [gloo/transport/tcp/pair.cc:534] Connection closed by peer [10.0.0.2]:4021
"""
WRAPPER = """\
Traceback (most recent call last):
  File "/srv/env/vllm/v1/engine/utils.py", line 785, in wait_for_engine_startup
    raise RuntimeError("Engine core initialization failed. "
RuntimeError: Engine core initialization failed. See root cause above. Failed core proc(s): {}
"""

SHAPES = {
    "compose": prefixed("llm-1  | "),
    "ray": prefixed("(RayWorkerWrapper pid=311, ip=10.0.0.5) "),
    "journald": prefixed("Mar 04 10:00:07 gpu-box python[2210]: "),
    "kubernetes": prefixed("2026-03-04T10:00:07.123456789Z stderr F "),
    "slurm": prefixed(" 3: "),
    "stacked": prefixed(
        "llm-1  | 2026-03-04T10:00:07.1Z (Worker_TP1 pid=9) ERROR 03-04 10:00:07 [core.py:708] "
    ),
    "unknown-prefix": prefixed("10:25PM DBG rpc(chat-127.0.0.1): stderr "),
    "csv-export": csv_export,
    "ansi": coloured("\x1b"),
    "syslog-ansi": coloured("#033"),
    "lost-ansi": coloured("\ufffd"),
    "bare-ansi": coloured(""),
    "crlf": lambda log: log.replace("\n", "\r\n"),
    "cr": lambda log: log.replace("\n", "\r"),
    "flattened": lambda log: " ".join(log.split()),
    "flattened-prefixed": lambda log: " ".join(
        prefixed("ERROR 03-04 10:00:07 engine.py:366] ")(log).split()
    ),
    "wrapped-80": hard_wrapped(80),
    "wrapped-67": hard_wrapped(67),
    "word-wrapped": word_wrapped,
    "elided": elided,
    "json-string": json.dumps,
    "json-field": lambda log: json.dumps({"level": "error", "detail": log}),
    "docker-json": docker_json,
    "html": html.escape,
    "newest-first": newest_first,
    "reversed": lambda log: "\n".join(reversed(log.splitlines())),
    "interleaved": interleaved,
    "quoted": prefixed("> "),
    "rendered-markdown": rendered_markdown,
    "ipython": ipython,
    "progress-bar": after_progress_bar,
    "issue": in_an_issue,
    "decoys": lambda log: DECOYS + log,
    "other-rank-first": lambda log: PEER + log,
    "wrapped-by-engine": lambda log: f"{log}\n{WRAPPER}",
}
