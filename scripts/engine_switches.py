"""Rebuild tools/engines/switches/switches.json from published wheels. Nothing in them is run."""

import argparse
import gc
import re
from pathlib import Path

from load_doctor.tools.engines.switches.derive import derive_from
from load_doctor.tools.engines.switches.table import PATH, Series, Table
from load_doctor.tools.releases.extract import unpacked
from load_doctor.tools.releases.history import history

# Patch releases move no modules. SGLang counted its feature releases in the third place before 1.0.
FEATURE_RELEASES = {"vllm": r"\d+\.\d+\.0", "sglang": r"0\.\d+\.\d+|\d+\.\d+\.0"}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sources", type=Path, help="a folder that keeps the unpacked sources")
    sources = parser.parse_args().sources
    gc.disable()  # Syntax trees have no cycles, and scanning them doubles the time.
    engines = {}
    for package, pattern in FEATURE_RELEASES.items():
        known, switches = history(package), {}
        for version in filter(re.compile(pattern).fullmatch, known.releases):
            abilities = known.abilities(version)
            with unpacked(package, version, sources) as site:
                switches[version] = derive_from(
                    site / package, abilities.flags if abilities else []
                )
            print(package, version, flush=True)
        engines[package] = Series.of(switches)
    PATH.write_text(Table(engines=engines).model_dump_json(indent=0) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
