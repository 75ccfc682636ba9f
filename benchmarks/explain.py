"""Time `doctor explain` against importing its two heaviest libraries, and on large logs.

Run it with the project's interpreter. It exits 1 if a ratio misses its limit.
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

DOCTOR = str(Path(sys.executable).with_name("doctor"))
ROUNDS = 5
MB = 2**20

CODE = "heads-not-divisible"
FAILURE = """
Traceback (most recent call last):
  File "/srv/env/vllm/config.py", line 1101, in verify_with_parallel_config
    raise ValueError(
ValueError: Total number of attention heads (14) must be divisible by tensor parallel size (4).
"""
ROUTINE = "INFO 03-04 10:00:07 [loader.py:458] Read part 1207 of the weights in 0.31 seconds\n"
PEER = """Traceback (most recent call last):
  File "/srv/env/torch/distributed/distributed_c10d.py", line 4635, in barrier
RuntimeError: Connection closed by peer [10.0.0.2]:4021
"""
LARGE = {
    "one line of 20 MB": ("0123456789 ", 20 * MB // 11),
    "200,000 tracebacks": (PEER, 200_000),
    "250 MB of routine lines": (ROUTINE, 250 * MB // len(ROUTINE)),
}


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float
    output: bytes


def run(*command: str) -> Cost:
    with tempfile.TemporaryFile() as output:
        start = time.perf_counter()
        process = subprocess.Popen(command, stdout=output, stderr=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode:
            sys.exit(f"{' '.join(command)} exited with {process.returncode}")
        output.seek(0)
        return Cost(seconds, usage.ru_maxrss / 1024, output.read())


def explain(log: Path) -> Cost:
    cost = run(DOCTOR, "explain", "--json", str(log))
    if (code := json.loads(cost.output)["findings"][0]["code"]) != CODE:
        sys.exit(f"expected {CODE}, got {code}")
    return cost


def write_log(path: Path, filler: str, count: int) -> Path:
    """The failure in the middle of the filler, which is never held in memory whole."""
    with path.open("w") as log:
        for middle in (FAILURE, ""):
            log.writelines(filler * 1000 for _ in range(count // 2000))
            log.write(middle)
    return path


def main(folder: Path) -> bool:
    os.environ["DOCTOR_HOME"] = str(folder / "home")
    os.environ["XDG_CACHE_HOME"] = str(folder / "cache")
    log = write_log(folder / "engine.log", "", 0)
    print(f"first run, which fills the caches: {explain(log).seconds:.2f} s")
    imports = (sys.executable, "-c", "import chromadb, langgraph.graph")
    rounds = [(explain(log).seconds, run(*imports).seconds) for _ in range(ROUNDS)]
    own, baseline = map(statistics.median, zip(*rounds, strict=True))
    print(
        f"known failure: {own:.2f} s, imports {baseline:.2f} s, {own / baseline:.2f}x (limit 1.5)"
    )
    met = own / baseline <= 1.5
    for name, (filler, count) in LARGE.items():
        part, whole = (explain(write_log(log, filler, size)) for size in (count // 4, count))
        slower, larger = whole.seconds / part.seconds, whole.megabytes / part.megabytes
        print(
            f"{name}: {whole.seconds:.1f} s, {whole.megabytes:.0f} MB; against a quarter of it,"
            f" {slower:.1f}x the time (limit 5) and {larger:.2f}x the memory (limit 1.2)"
        )
        met &= slower <= 5 and larger <= 1.2
    return met


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(not main(Path(scratch)))
