"""Rebuild tools/engines/switches/switches.json from published wheels. Nothing in them is run."""

import argparse
import gc
from pathlib import Path

from packaging.version import Version

from load_doctor.tools.engines.switches.derive import derive_from
from load_doctor.tools.engines.switches.table import PATH, Series, Table
from load_doctor.tools.releases.extract import unpacked
from load_doctor.tools.releases.history import history


def feature_releases(package: str) -> list[str]:
    """The first release of each series. Before 1.0, SGLang counted them in the third place."""
    series: dict[tuple[int, ...], str] = {}
    for name in history(package).releases:
        number = Version(name).release
        series.setdefault(number[: 3 if package == "sglang" and number[0] == 0 else 2], name)
    return list(series.values())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sources", type=Path, help="a folder that keeps the unpacked sources")
    sources = parser.parse_args().sources
    gc.disable()  # Syntax trees have no cycles, and scanning them doubles the time.
    engines = {}
    for package in ("vllm", "sglang"):
        known, switches = history(package), {}
        for version in feature_releases(package):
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
