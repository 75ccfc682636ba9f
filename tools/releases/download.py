"""Fetching the Python source of a published release with pip. None of it is run."""

import re
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

from packaging.version import Version

from load_doctor.tools.domain.errors import DoctorError

# Engines publish Linux wheels only. Naming the platform gives the same wheel on any machine.
_PLATFORMS = ("manylinux2014_x86_64", *(f"manylinux_2_{minor}_x86_64" for minor in range(17, 44)))
_WHEELS_ONLY = (
    *("--only-binary=:all:", "--ignore-requires-python", "--python-version=3.12"),
    *(f"--platform={platform}" for platform in _PLATFORMS),
)


def published(package: str) -> list[str]:
    """The releases that have a wheel on pip's configured index, oldest first."""
    found = re.search(r"Available versions: (.*)", _pip("index", "versions", package))
    return sorted(found[1].split(", "), key=Version) if found else []


def unpack(package: str, version: str, site: Path) -> None:
    """Lay out a wheel's Python files and metadata in `site`, as if it were installed there."""
    with tempfile.TemporaryDirectory() as folder:
        _pip("download", "--no-deps", "--no-cache-dir", "-d", folder, f"{package}==={version}")
        with zipfile.ZipFile(next(Path(folder).glob("*.whl"))) as wheel:
            wanted = [name for name in wheel.namelist() if name.endswith((".py", "/METADATA"))]
            wheel.extractall(site, wanted)


def _pip(*arguments: str) -> str:
    command = [sys.executable, "-m", "pip", *arguments, *_WHEELS_ONLY, "--no-input"]
    try:
        done = subprocess.run(command, capture_output=True, text=True, timeout=3600)
    except subprocess.TimeoutExpired as error:
        raise DoctorError(f"`pip {arguments[0]}` took over an hour for {arguments[-1]}") from error
    if done.returncode:
        reason = done.stderr.strip().rpartition("\n")[2].removeprefix("ERROR: ")
        raise DoctorError(f"`pip {arguments[0]}` failed for {arguments[-1]}: {reason}")
    return done.stdout
