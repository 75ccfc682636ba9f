"""Time a plain `doctor check` of a healthy launch against the same check in the last release.

Run `.venv/bin/python -m benchmarks.check_against_release` after `make engines`, in a clone with
its history. It exits 1 if the working tree is slower. Both are installed in the same way, over
the same dependencies, and take turns.
"""

import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.check import BIN, ENGINE, Cost, run
from load_doctor.evals.demo import ON_A_CPU
from load_doctor.evals.models import smollm

ROOT = Path(__file__).parents[1]
RELEASE = "24150ac"
ROUNDS = 30
MAIN = "from load_doctor.cli.app import main; main()"


def install(revision: str, folder: Path) -> None:
    source = folder / "source"
    source.mkdir(parents=True)
    archive = subprocess.check_output(["git", "-C", ROOT, "archive", revision])
    subprocess.run(["tar", "-x", "-C", source], input=archive, check=True)
    options = ["--quiet", "--no-deps", "--compile-bytecode", "--python", sys.executable]
    command = [BIN / "uv", "pip", "install", *options, "--target", folder / "site", source]
    subprocess.run(list(map(str, command)), check=True)


def check(folder: Path, model: Path) -> Cost:
    launch = [ENGINE / "vllm", "serve", model, *ON_A_CPU]
    places = {"PYTHONPATH": "site", "DOCTOR_HOME": "home", "XDG_CACHE_HOME": "cache"}
    env = {name: str(folder / place) for name, place in places.items()}
    cost = run(sys.executable, "-P", "-c", MAIN, "check", "--", *launch, HF_HUB_OFFLINE="1", **env)
    if "nothing that I know of stops this launch" not in cost.output:
        sys.exit(f"the check of {folder.name} did not pass:\n{cost.output[-2000:]}")
    return cost


def main(scratch: Path) -> int:
    # `git stash create` names the working tree as a commit, and changes nothing.
    edited = subprocess.check_output(["git", "-C", ROOT, "stash", "create"], text=True).strip()
    revisions, model = {"release": RELEASE, "now": edited or "HEAD"}, smollm.snapshot()
    for name, revision in revisions.items():
        install(revision, scratch / name)
    first, *rounds = (
        {name: check(scratch / name, model) for name in revisions} for _ in range(ROUNDS + 1)
    )
    for name in revisions:
        seconds = statistics.median(costs[name].seconds for costs in rounds)
        print(f"{name}: {seconds:.2f} s, and {first[name].seconds:.2f} s with an empty cache")
    ratio = statistics.median(costs["now"].seconds / costs["release"].seconds for costs in rounds)
    print(f"median ratio of {ROUNDS} rounds: {ratio:.2f} (limit 1)")
    return int(ratio >= 1)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        sys.exit(main(Path(name)))
