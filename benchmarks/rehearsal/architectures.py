"""Runs `check --deep` on tiny models of vLLM's architectures, healthy and with planted faults.

Run `.venv/bin/python -m benchmarks.rehearsal.architectures FOLDER [ARCHITECTURE...]` after
`make vllm`. The models and the results stay in FOLDER, and a second run goes on where the first
stopped. It exits 1 if a healthy model is `will-fail`, or fewer than 95% of the faults are found.

Transformers saves each model. One that `check` calls `will-fail` is then loaded by vLLM with real
tensors, and counts as a false alarm unless that fails too. A fault counts as found if the verdict
is `will-fail` and the rehearsal or an error names the tensor.
"""

import json
import math
import os
import random
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from contextlib import closing
from pathlib import Path
from unittest.mock import patch

from load_doctor.agent.frontend import Frontend
from load_doctor.agent.nodes.inspect import inspect
from load_doctor.agent.runs.context import Context
from load_doctor.agent.state import Options, State
from load_doctor.knowledge.rules.tensors import rehearsed
from load_doctor.tools.checkpoint.files import CheckpointFile
from load_doctor.tools.checkpoint.reader import read_weights
from load_doctor.tools.domain.command import Command
from load_doctor.tools.rehearsal.rehearser import Rehearser
from tests.support.launches import write_tensors
from tests.support.loopback import free_port

HERE = Path(__file__).parent
ENGINE = HERE.parents[1] / ".engines/vllm/bin"
FLAGS = "--skip-tokenizer-init --enforce-eager --max-model-len 64 --kv-cache-memory-bytes 200000000"
LOCAL = {"HF_HUB_OFFLINE": "1", "VLLM_HOST_IP": "127.0.0.1", "GLOO_SOCKET_IFNAME": "lo"}
FAULTS = ("missing", "transposed", "misnamed", "resized")


def check(rehearser, folder):
    """The verdict of `doctor check --deep`, with one worker for all models."""
    address = ["--host", "127.0.0.1", "--port", str(free_port())]
    command = Command(argv=[str(ENGINE / "vllm"), "serve", str(folder), *address, *FLAGS.split()])
    state = State(command=command, options=Options(deep=True))
    context = Context(command, state.options, Frontend())
    context.inspector.rehearser = rehearser
    # The verdict is settled before the search for repairs, which would take most of the time.
    with patch.object(rehearsed, "_candidates", lambda facts: []):
        inspect(state, context)
    rehearsal = context.inspector.facts().rehearsal
    errors = [f for f in state.findings if f.blocks_launch]
    said = " | ".join(" ".join([f"[{f.code}]", f.cause, *f.evidence]) for f in errors)
    return "will-fail" if errors else "ok", said, rehearsal


def planted(tensors, fault, skipped, chance):
    """The tensors with one of them damaged, and its name. vLLM must have a use for that tensor."""
    names = [name for name in tensors if name not in skipped and tensors[name][1]]
    if fault == "transposed":
        names = [n for n in names if len(shape := tensors[n][1]) == 2 and 1 not in shape]
        names = [name for name in names if len(set(tensors[name][1])) == 2]
    name = chance.choice(sorted(names))
    dtype, shape, content = tensors[name]
    changed = {other: tensor for other, tensor in tensors.items() if other != name}
    if fault == "transposed":
        changed[name] = dtype, shape[::-1], content
    elif fault == "resized":
        rows = chance.choice([shape[0] * 2, max(1, shape[0] // 2) if shape[0] > 1 else 2])
        size = len(content) // math.prod(shape) * math.prod([rows, *shape[1:]])
        changed[name] = dtype, (rows, *shape[1:]), (content * 2)[:size]
    elif fault == "misnamed":
        *path, module, leaf = ["", *name.split(".")] if name.count(".") else ["", "", name]
        changed[".".join([*path, f"old_{module[::-1]}", leaf]).lstrip(".")] = tensors[name]
    return changed, name


def survey(rehearser, folder):
    # No request is made, so a multimodal model's processor only has to be there.
    (folder / "preprocessor_config.json").write_text("{}")
    status, said, rehearsal = check(rehearser, folder)
    row = {"status": status, "said": said, "checked": "tensors" in rehearsal.checked}
    row |= {"why_not": rehearsal.why_not, "faults": {}}
    if status == "will-fail":
        return row
    entry = CheckpointFile.of_path(folder / "model.safetensors")
    stored = read_weights("model.safetensors", entry).tensors
    tensors = {
        n: (t.dtype, t.shape, entry.read(t.start, t.end - t.start)) for n, t in stored.items()
    }
    for fault in FAULTS:
        changed, name = planted(
            tensors, fault, rehearsal.ignored, random.Random(folder.name + fault)
        )
        with tempfile.TemporaryDirectory() as scratch:
            copy = shutil.copytree(folder, Path(scratch, folder.name))
            write_tensors(copy / "model.safetensors", changed)
            status, said, seen = check(rehearser, copy)
        named = name in said or name in (*seen.missing, *seen.misshapen, *seen.unexpected)
        found = status == "will-fail" and named
        row["faults"][fault] = {"tensor": name, "found": found, "status": status, "said": said}
    return row


def in_engine(script, *arguments):
    command = [ENGINE / "python", HERE / script, *arguments]
    env = os.environ | LOCAL | {"OMP_NUM_THREADS": "1"}
    return subprocess.run(command, env=env, stdout=subprocess.PIPE, text=True, check=True).stdout


def report(rows):
    refused = {name for name, row in rows.items() if row.get("real_error")}
    healthy = {name: row for name, row in rows.items() if name not in refused}
    alarms = [name for name, row in healthy.items() if row["status"] == "will-fail"]
    faults = [(n, kind, f) for n, row in healthy.items() for kind, f in row["faults"].items()]
    for name in alarms:
        print(f"false alarm   {name}: {rows[name]['said'][:200]}")
    for name, row in healthy.items():
        if not row["checked"] and name not in alarms:
            print(f"not checked   {name}: {row['why_not']}")
    for name, kind, fault in faults:
        if not fault["found"] and healthy[name]["checked"]:
            print(f"missed        {name}: {kind} {fault['tensor']} ({fault['status']})")
    found = Counter(kind for _, kind, fault in faults if fault["found"])
    share = found.total() / max(1, len(faults))
    print(f"\n{len(rows)} architectures; vLLM really refuses {len(refused)} as they were built")
    print(f"healthy: {len(healthy)}, rehearsed {sum(r['checked'] for r in healthy.values())}")
    print(f"healthy and will-fail: {len(alarms)}")
    print(f"faults found: {found.total()} of {len(faults)} ({share:.1%}): {dict(found)}")
    return len(healthy) >= 100 and not alarms and share >= 0.95


def main(root, chosen):
    root.mkdir(parents=True, exist_ok=True)
    if not (root / "not-built.txt").exists():
        (root / "not-built.txt").write_text(in_engine("build_tiny.py", root))
    results = root / "results.json"
    rows = json.loads(results.read_text()) if results.exists() else {}
    names = chosen or sorted(p.name for p in root.iterdir() if p.is_dir() and p.name not in rows)
    # An empty cache, so that no earlier result is reused.
    with tempfile.TemporaryDirectory() as cache, closing(Rehearser(live=True)) as rehearser:
        os.environ |= LOCAL | {"XDG_CACHE_HOME": cache}
        for name in names:
            rows[name] = survey(rehearser, root / name)
            results.write_text(json.dumps(rows, indent=1))
    doubted = [n for n, r in rows.items() if r["status"] == "will-fail" and "real_error" not in r]
    if doubted:
        for line in in_engine("load_for_real.py", FLAGS, *(root / n for n in doubted)).splitlines():
            if line.startswith('{"folder"'):
                loaded = json.loads(line)
                rows[Path(loaded["folder"]).name]["real_error"] = loaded["error"]
        results.write_text(json.dumps(rows, indent=1))
    return report(rows)


if __name__ == "__main__":
    sys.exit(0 if main(Path(sys.argv[1]).absolute(), sys.argv[2:]) else 1)
