"""Time a repair against a plain launch of real vLLM, and weigh the rewriting of a 2 GB shard.

Run `.venv/bin/python -m benchmarks.fix` after `make engines`. It exits 1 if a limit is missed.
vLLM runs its worker inside the engine's process, which is its quickest start.
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil

from load_doctor.evals.demo import ON_A_CPU
from load_doctor.evals.engines import VLLM_ENV
from load_doctor.evals.models import smollm
from load_doctor.evals.models.editable import Copy, Stored
from load_doctor.tools.domain.command import Command
from load_doctor.tools.inspector import Inspector
from load_doctor.tools.trial.trial import Trial
from load_doctor.tools.trial.verify import verify
from tests.support.loopback import free_port

DOCTOR = Path(sys.executable).with_name("doctor")
VLLM = Path(__file__).parents[1] / ".engines/vllm/bin/vllm"
ROUNDS = 3
MOST_RATIO = 1.1
MOST_MEGABYTES = 500
VOCABULARY = 1_700_000
"""With so many rows in its embedding, SmolLM2's one shard has 2 GB."""


def serve(model: Path, port: int) -> list[str]:
    return [str(VLLM), "serve", str(model), *ON_A_CPU, "--port", str(port)]


def plain_launch(model: Path) -> float:
    """From its start to its end, with the requests of the doctor's verification in between."""
    facts = Inspector(Command(argv=serve(model, free_port()))).facts()
    service = facts.service
    with tempfile.NamedTemporaryFile() as log:
        trial = Trial(facts.call, Path(log.name), timeout=900)
        try:
            trial.wait(lambda stage: None)
            verify(trial, service, None, False, model).raise_first_failure()
        finally:
            trial.stop()
    return trial.process.seconds


def repair(model: Path, *options: str) -> tuple[float, float, int]:
    """The whole command's seconds, the doctor's own peak megabytes, and its launches."""
    command = [DOCTOR, "fix", "--yes", "--json", *options, "--", *serve(model, free_port())]
    started, peak = time.monotonic(), 0
    with tempfile.TemporaryFile() as output:
        doctor = subprocess.Popen(command, stdout=output, stderr=subprocess.DEVNULL)
        while doctor.poll() is None:
            # The kernel's high-water mark, so that no peak falls between two samples.
            with suppress(OSError, IndexError):
                status = Path(f"/proc/{doctor.pid}/status").read_text()
                peak = int(status.split("VmHWM:")[1].split()[0])
            time.sleep(0.1)
        seconds = time.monotonic() - started
        output.seek(0)
        result = json.load(output)
    if result["status"] != "fixed":
        sys.exit(f"the repair failed: {result['attempts']}")
    return seconds, peak / 1000, len(result["attempts"])


def wrapped(folder: Path, rows: int | None = None) -> Path:
    copy = Copy.of(smollm.snapshot(), folder)
    tensors = copy.tensors()
    if rows:
        dtype, (known, width), data = tensors["model.embed_tokens.weight"]
        more = (data * (rows // known + 1))[: rows * width * 2]
        tensors["model.embed_tokens.weight"] = Stored(dtype, (rows, width), more)
        copy.edit_config(vocab_size=rows)
    copy.save({f"_orig_mod.{name}": tensor for name, tensor in tensors.items()})
    return copy.path


def main() -> int:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        os.environ.update(VLLM_ENV, DOCTOR_HOME=str(folder / "home"))
        small = wrapped(folder / "small")
        rounds = [(plain_launch(smollm.snapshot()), repair(small)) for _ in range(ROUNDS)]
        large = wrapped(folder / "large", VOCABULARY)
        gigabytes = (large / "model.safetensors").stat().st_size / 1e9
        _, megabytes, _ = repair(large, "--untrained")
    print(f"{psutil.cpu_count()} cores")
    for plain, (repaired, _, launches) in rounds:
        print(f"plain launch {plain:.1f} s, repair {repaired:.1f} s in {launches} launch")
    # The median, since the first plain launch may also pay for reading vLLM from disk.
    ratio = statistics.median(repaired / plain for plain, (repaired, _, _) in rounds)
    launches = max(count for _, (_, _, count) in rounds)
    print(f"median ratio {ratio:.2f} (limit {MOST_RATIO})")
    print(f"rewriting {gigabytes:.1f} GB: peak {megabytes:.0f} MB (limit {MOST_MEGABYTES})")
    return int(ratio > MOST_RATIO or launches > 1 or megabytes > MOST_MEGABYTES)


if __name__ == "__main__":
    sys.exit(main())
