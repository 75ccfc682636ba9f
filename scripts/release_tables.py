"""Rebuild tools/releases/data from the wheels on pip's configured index. Nothing in them is run."""

import argparse
from pathlib import Path

from packaging.version import Version

from load_doctor.tools.releases import download, extract
from load_doctor.tools.releases.history import SHIPPED
from load_doctor.tools.releases.table import Table

OLDEST = {"vllm": "0.6", "sglang": "0.4", "transformers": "4.43"}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("packages", nargs="*", default=list(OLDEST))
    parser.add_argument("--sources", type=Path, help="a folder that keeps the unpacked sources")
    options = parser.parse_args()
    for package in options.packages:
        read = {}
        for version in download.published(package):
            if Version(version) >= Version(OLDEST[package]):
                with extract.unpacked(package, version, options.sources) as site:
                    read[version] = extract.read_release(package, version, site)
                print(package, version, flush=True)
        Table.of(read).save(SHIPPED / f"{package}.json")


if __name__ == "__main__":
    main()
