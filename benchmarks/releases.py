"""Compare the shipped tables with what releases report when their own code is run.

Run `.venv/bin/python -m benchmarks.releases [vllm==0.8.5 ...]` after `make engines`. Each release's
source is downloaded and imported in the test engine's interpreter, which lends it torch and
Transformers. Exits 1 if the flags, their defaults or the architectures differ, or if the table
would refuse a value that the release takes.
"""

import argparse
import json
import os
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from load_doctor.tools.engines.abilities import Abilities
from load_doctor.tools.releases.extract import unpacked
from load_doctor.tools.releases.history import history

ENGINES = Path(__file__).parents[1] / ".engines"
PROBE = Path(__file__).with_name("release_probe.py")
RELEASES = (
    *("vllm==0.6.0", "vllm==0.8.5", "vllm==0.11.0", "vllm==0.20.0", "vllm==0.36.0"),
    "sglang==0.4.5",
)
QUIET = {"VLLM_TARGET_DEVICE": "cpu", "VLLM_NO_USAGE_STATS": "1", "HF_HUB_OFFLINE": "1"}
# argparse adds the first two. The engines take the others off before their parser runs.
OUTSIDE_THE_PARSER = {"-h", "--help", "-O", "-O0", "-O1", "-O2", "-O3", "--model-type", "--dry-run"}
LENIENCE = ("none", "one", "optional", "many")
TAKES = {0: "none", None: "one", "?": "optional", "+": "many", "*": "many"}


def differences(table: Abilities, real: dict[str, Any]) -> Iterator[str]:
    listed = table.spellings.keys() - OUTSIDE_THE_PARSER - table.retired.keys()
    flags = real["flags"].keys() - OUTSIDE_THE_PARSER - table.retired.keys()
    for ours, theirs in ((listed, flags), (set(table.architectures), set(real["architectures"]))):
        yield from (f"only in the table: {name}" for name in sorted(ours - theirs))
        yield from (f"only in the release: {name}" for name in sorted(theirs - ours))
    for name in sorted(listed & flags):
        flag, action = table.spellings[name], real["flags"][name]
        takes = TAKES.get(action["nargs"], "many")
        if LENIENCE.index(flag.takes) < LENIENCE.index(takes) or (flag.takes, takes) == (
            "one",
            "none",
        ):
            yield f"{name} takes {flag.takes}, but nargs is {action['nargs']}"
        choices = set(action["choices"] or ()) - {"None"}
        if flag.choices and flag.type == "text" and not (choices and choices <= set(flag.choices)):
            yield f"{name} offers {sorted(flag.choices)}, but the release {sorted(choices)}"
        default = action["default"].removesuffix(".0")
        if name == flag.name and flag.default not in (None, default) and default != "None":
            yield f"{name} defaults to {flag.default}, but in the release to {default}"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("releases", nargs="*", default=RELEASES)
    parser.add_argument("--sources", type=Path, help="a folder that keeps the unpacked sources")
    options, failed = parser.parse_args(), False
    for release in options.releases:
        package, version = release.split("==")
        with unpacked(package, version, options.sources) as site:
            command = [ENGINES / package / "bin/python", "-P", PROBE, package, site]
            done = subprocess.run(command, env=os.environ | QUIET, capture_output=True, text=True)
        if done.returncode:
            found = ["could not be run:", *done.stderr.splitlines()[-12:]]
            print(release)
        else:
            real = json.loads(done.stdout.splitlines()[-1])
            found = list(differences(history(package).abilities(version) or Abilities(), real))
            counts = (f"{len(real[key])} {key}" for key in ("flags", "architectures", "replaced"))
            print(f"{release}: {', '.join(counts)}, {len(found)} differences")
        print("".join(f"  {line}\n" for line in found), end="", flush=True)
        failed |= bool(found)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
