"""A private copy of an engine's environment, in which a bug can be planted and repaired.

The copy consists of hard links, so its files must be replaced, never modified in place.
"""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from filelock import FileLock

from load_doctor.tools import home
from load_doctor.tools.domain.errors import DoctorError

LAUNCHER = Path(__file__).with_name("launcher.py")


def clone(source: Path, target: Path) -> Path:
    """Copy an environment. Run it with `python -m`: its `bin` scripts point to the original."""
    done = subprocess.run(["cp", "-al", source, target], capture_output=True, text=True)
    if done.returncode:
        why = done.stderr.partition("\n")[0]
        raise DoctorError(f"{source} cannot be copied with hard links: {why}")
    return target


def site_packages(environment: Path) -> Path:
    return next(path for path in environment.glob("lib/python3*/site-packages")).resolve()


def install(requirement: str, site: Path) -> None:
    """Install one release from PyPI without dependencies, replacing any installed release."""
    for entry in _unpacked(requirement, site.parent.name.removeprefix("python")).iterdir():
        is_info = entry.suffix == ".dist-info"
        for old in site.glob(f"{entry.name.split('-')[0]}-*.dist-info" if is_info else entry.name):
            shutil.rmtree(old) if old.is_dir() else old.unlink()
        clone(entry, site / entry.name)


def _unpacked(requirement: str, python: str) -> Path:
    target = home.cache() / "releases" / f"{requirement}-py{python}"
    target.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{target}.lock"):
        if not target.exists():
            search = os.pathsep.join([str(Path(sys.executable).parent), *os.get_exec_path()])
            uv = shutil.which("uv", path=search)
            command = [uv, "pip"] if uv else [sys.executable, "-m", "pip"]
            command += ["install", "--no-deps", "--only-binary", ":all:", requirement]
            command += ["--python-version", python, "--target", f"{target}.partial"]
            done = subprocess.run(command, capture_output=True, text=True)
            if done.returncode:
                raise DoctorError(f"{requirement} was not installed: {done.stderr.strip()[-200:]}")
            Path(f"{target}.partial").rename(target)
    return target


def edit(path: Path, old: str, new: str) -> None:
    text = path.read_text()
    if text.count(old) != 1:
        raise DoctorError(f"this release's {path.name} does not have the text to change once")
    home.write_text(path, text.replace(old, new))


def add_launcher(site: Path, call: Path) -> None:
    """Install the stand-in server. The real `__init__` imports code that may need a GPU."""
    home.write_text(site / "vllm/__init__.py", "")
    home.write_text(site / "vllm/entrypoints/openai/api_server.py", LAUNCHER.read_text())
    home.write_text(site / "vllm/entrypoints/openai/loading.py", call.read_text())
