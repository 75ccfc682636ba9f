"""llama.cpp's nearest thing to a rehearsal: `llama-fit-params` loads a model without its data."""

import re
import subprocess
from contextlib import suppress
from pathlib import Path

from load_doctor.tools.domain.rehearsal import LoadStage, Refusal, Rehearsal
from load_doctor.tools.engines.parsed import ParsedCommand

PROGRAM = "llama-fit-params"
TRIES = 15
"""It aborts without flushing its log, so on a busy machine the error line can be lost."""
_ERROR = re.compile(
    r"llama_model_load: error loading model: .*|gguf_init_from_\w+: .*"
    r"|(?<=/)(llama-(model|hparams|vocab|arch)[\w-]*|models/[\w-]+)\.cpp:\d+: GGML_ASSERT.*"
)
_STAGES: dict[LoadStage, str] = {
    "config": "hyperparameters|architecture|hparams|gguf_init",
    "tokenizer": "vocab",
    "tensors": "",
}
"""In the order in which it reads a file, each with the words of its errors."""
_ACTS = re.compile(r"rpc|file$|path$|dir$|device|override-tensor|split$|^--(help|list|cache-list)")
"""Flags whose parsing connects, writes, ends the program, or depends on files and devices."""
_NO_GPU = {"CUDA_VISIBLE_DEVICES": "", "HIP_VISIBLE_DEVICES": "", "GGML_VK_VISIBLE_DEVICES": ""}
# It reports a failure by aborting. With no PATH it finds no debugger, and writes its own
# backtrace, which usually takes long enough for the log to be flushed.
_QUIETLY = ("sh", "-c", 'ulimit -c 0; unset GGML_NO_BACKTRACE; PATH=/dev/null exec "$@"', "-")


def dry_run(call: ParsedCommand, server: Path, model: Path, seconds: float) -> Rehearsal:
    """The flags and the model are tried. What happens after loading depends on the devices."""
    if said := _parser_error(call, server, seconds):
        return Rehearsal(checked=("flags",), refusal=Refusal(stage="flags", type="", message=said))
    program = server.resolve().with_name(PROGRAM)
    if not program.is_file():
        return Rehearsal(why_not=f"{PROGRAM} is not installed beside {server.name}")
    overrides = [a.values[0] for a in call.arguments if a.name == "--override-kv" and a.values]
    command = [*_QUIETLY, str(program), "--model", str(model), "--fit-print", "on"]
    command += ["--device", "none", "--ctx-size", "512", "--threads", "1"]
    command += [word for override in overrides for word in ("--override-kv", override)]
    environ = {k: v for k, v in call.command.environ().items() if not k.startswith("LLAMA_")}
    for _ in range(TRIES):
        try:
            done = subprocess.run(
                command,
                stdin=subprocess.DEVNULL,
                capture_output=True,
                cwd=call.command.cwd,
                env=environ | _NO_GPU,
                timeout=seconds,
            )
        except subprocess.TimeoutExpired:
            return Rehearsal(why_not=f"{PROGRAM} gave no answer in {seconds:g} s")
        log = done.stderr.decode(errors="replace")
        if done.returncode == 0 or "failed to create llama_context" in log:
            return Rehearsal(checked=("config", "tokenizer", "model", "tensors"))
        if error := _ERROR.search(log):
            return _refused(error[0].replace(str(model), call.get("model") or model.name))
        if "failed to load model" not in log:
            break
    return Rehearsal(why_not=f"{PROGRAM} ended with exit code {done.returncode}")


def _parser_error(call: ParsedCommand, server: Path, seconds: float) -> str | None:
    """The server parses its variables, then its flags in order, and ends at `--version`."""
    harmless = [a for a in call.arguments if a.flag and not _ACTS.search(a.name)]
    words = [word for a in harmless for word in call.command.argv[a.start : a.end]]
    acting = {flag.variable for flag in call.abilities.flags if _ACTS.search(flag.name)}
    environ = {k: v for k, v in call.command.environ().items() if k not in acting}
    with suppress(subprocess.TimeoutExpired):
        done = subprocess.run(
            [server, *words, "--version"],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            cwd=call.command.cwd,
            env=environ | _NO_GPU,
            timeout=seconds,
        )
        if error := re.search("error while handling .*", done.stderr.decode(errors="replace")):
            return error[0][:600]
    return None


def _refused(message: str) -> Rehearsal:
    stage = next(stage for stage, words in _STAGES.items() if re.search(words, message))
    stages = list(_STAGES)
    refusal = Refusal(stage=stage, type="", message=" ".join(message.split())[:600])
    return Rehearsal(checked=tuple(stages[: stages.index(stage) + 1]), refusal=refusal)
