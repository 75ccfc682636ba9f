"""Changes packages in the engine's environment, and restores the old ones.

The old files are kept, as hard links where possible, because reinstalling may be impossible: engine
environments often contain local builds, patched files and yanked releases.
"""

import json
import os
import re
import shutil
import subprocess
import sys
import uuid
from contextlib import suppress
from importlib.metadata import PathDistribution
from importlib.util import find_spec
from pathlib import Path
from typing import Literal

from packaging.requirements import InvalidRequirement, Requirement
from pydantic import BaseModel

from load_doctor.tools import home
from load_doctor.tools.apply import files
from load_doctor.tools.domain.change import ChangePackages
from load_doctor.tools.domain.errors import DoctorError
from load_doctor.tools.host.environment import Environment, Package, normalized, packages_in

SECONDS = 3600
# Building a source distribution runs its code, which a dry run must not do.
_WHEELS = ("--only-binary", ":all:")
_INDEX = "files.json"


class Move(BaseModel, frozen=True):
    name: str
    old: str | None
    new: str | None


class PackagePlan(BaseModel, frozen=True):
    format: Literal[1] = 1
    python: str
    installer: Literal["uv", "pip", "own-pip"]
    """`own-pip` is the doctor's own pip, used when the environment has none."""
    folders: list[str]
    """The interpreter's package search path."""
    moves: list[Move]
    kept: str
    """The folder that holds the old files from `install` until `restore`."""

    def lines(self) -> list[str]:
        sides = ((s, m.name, v) for m in self.moves for s, v in (("-", m.old), ("+", m.new)))
        return [f"{sign} {name}=={version}" for sign, name, version in sides if version]

    def installed(self) -> dict[str, Package]:
        return packages_in(tuple(map(Path, self.folders)))


def preview(change: ChangePackages, environment: Environment) -> PackagePlan:
    """A dry run: every package that the change would affect, including dependencies."""
    if environment.python is None:
        raise DoctorError("packages cannot be changed: the engine's Python was not found")
    wanted, unwanted = _checked(change.install), _checked(change.uninstall)
    plan = PackagePlan(
        python=str(environment.python),
        installer=_installer(environment, environment.python),
        folders=[str(folder) for folder in environment.search_path],
        moves=[],
        kept=str(home.home() / "packages" / uuid.uuid4().hex[:12]),
    )
    targets: dict[str, str | None] = {normalized(r.name): None for r in unwanted}
    targets |= _resolve_within_bounds(plan, wanted, environment) if wanted else {}
    installed, moves = plan.installed(), []
    for name, new in sorted(targets.items()):
        old = installed.get(name)
        if old and not (old.info / "RECORD").is_file():
            raise DoctorError(f"{name} could not be put back: its installer left no list of files")
        if new != (old.version if old else None):
            moves.append(Move(name=name, old=old.version if old else None, new=new))
    return plan.model_copy(update={"moves": moves})


def install(plan: PackagePlan) -> None:
    """Apply exactly the approved plan. On failure, the environment is restored."""
    installed = plan.installed()
    for move in plan.moves:
        if (installed[move.name].version if move.name in installed else None) != move.old:
            raise DoctorError(f"{move.name} has changed since the dry run; nothing was installed")
    _back_up([installed[move.name] for move in plan.moves if move.old], Path(plan.kept))
    try:
        _uninstall(plan, [move.name for move in plan.moves if not move.new])
        if pins := [f"{move.name}=={move.new}" for move in plan.moves if move.new]:
            _run(plan, "install", "--no-deps", *_WHEELS, *pins)
    except DoctorError:
        restore(plan)
        raise


def obstacle(plan: PackagePlan) -> str | None:
    """Why `restore` would fail halfway, or would remove what the user has installed since."""
    kept = Path(plan.kept)
    if not (kept / _INDEX).is_file():
        return None
    try:
        saved = range(len(json.loads((kept / _INDEX).read_bytes())))
    except ValueError:
        return f"the list of the old packages' files in {kept} is damaged"
    if not all((kept / str(number)).is_file() for number in saved):
        return f"some of the old packages' files are missing from {kept}"
    installed = plan.installed()
    for move in (move for move in plan.moves if move.name in installed):
        if (version := installed[move.name].version) not in (move.old, move.new):
            return f"{move.name} has been changed to {version} since"
    return None


def restore(plan: PackagePlan) -> None:
    """Restore the old packages. Idempotent, and safe after an interrupted install or restore."""
    kept = Path(plan.kept)
    try:
        if (kept / _INDEX).is_file():
            installed = plan.installed()
            for move in (move for move in plan.moves if move.name in installed):
                _remove(installed[move.name])
            for number, path in enumerate(json.loads((kept / _INDEX).read_text())):
                with home.replacing(Path(path)) as scratch:
                    _link(kept / str(number), scratch)
            (kept / _INDEX).unlink()
    except OSError as error:
        raise DoctorError(f"the old packages could not be put back from {kept}: {error}") from error
    shutil.rmtree(kept, ignore_errors=True)


def _checked(texts: list[str]) -> list[Requirement]:
    requirements = []
    for text in texts:
        with suppress(InvalidRequirement):
            requirement = Requirement(text)
            # Installers treat a name with an archive suffix as a file path.
            if not requirement.url and not re.search(
                r"\.(whl|zip|tar|t?gz|bz2|xz)$", requirement.name
            ):
                requirements.append(requirement)
                continue
        raise DoctorError(f"`{text[:80]}` is not the name of a package with an optional version")
    return requirements


def _uv() -> str | None:
    return shutil.which("uv") or shutil.which("uv", path=Path(sys.executable).parent)


def _installer(environment: Environment, python: Path) -> Literal["uv", "pip", "own-pip"]:
    """Prefer the environment's own pip, which is configured for its package index."""
    if environment.version("pip"):
        return "pip"
    if _uv():
        return "uv"
    if find_spec("pip"):
        return "own-pip"
    raise DoctorError(f"packages cannot be changed: there is no pip or uv for {python}")


def _run(plan: PackagePlan, action: str, *words: str) -> subprocess.CompletedProcess[str]:
    argv = {
        "uv": [_uv() or "uv", "--color", "never", "pip", action, "--python", plan.python],
        "pip": [plan.python, "-m", "pip", "--no-input", action],
        "own-pip": [sys.executable, "-m", "pip", "--no-input", "--python", plan.python, action],
    }[plan.installer]
    try:
        # Leave the working directory: it may be a checkpoint with untrusted code or config.
        done = subprocess.run(
            [*argv, *words],
            capture_output=True,
            text=True,
            errors="replace",
            stdin=subprocess.DEVNULL,
            cwd=Path(plan.python).parent,
            timeout=SECONDS,
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise DoctorError(f"the installer did not run to its end: {error}") from error
    if done.returncode:
        raise DoctorError(f"the installer refused: {' '.join(done.stderr.split())[-400:]}")
    return done


def _resolve_within_bounds(
    plan: PackagePlan, wanted: list[Requirement], environment: Environment
) -> dict[str, str]:
    """Resolve within other packages' version bounds if possible. Installers ignore those."""
    names, asked = {normalized(r.name) for r in wanted}, list(map(str, wanted))
    bounds = {
        f"{requirement.name}{requirement.specifier}"
        for owner in environment.packages.keys() - names
        for requirement in environment.required_by(owner)
        if normalized(requirement.name) in names and requirement.specifier
    }
    if bounds:
        with suppress(DoctorError):
            return _resolve(plan, [*asked, *sorted(bounds)])
    return _resolve(plan, asked)


def _resolve(plan: PackagePlan, wanted: list[str]) -> dict[str, str]:
    if plan.installer == "uv":
        listing = _run(plan, "install", "--dry-run", *_WHEELS, *wanted).stderr
        pairs = re.findall(r"^ \+ ([\w.-]+)==(\S+)", listing, re.MULTILINE)
    else:
        report = _run(plan, "install", "--dry-run", "--quiet", "--report", "-", *_WHEELS, *wanted)
        try:
            found = [item["metadata"] for item in json.loads(report.stdout)["install"]]
        except (ValueError, KeyError) as error:
            raise DoctorError("pip's dry run gave no report; it needs pip 22.2 or later") from error
        pairs = [(metadata["name"], metadata["version"]) for metadata in found]
    return {normalized(name): version for name, version in pairs}


def _uninstall(plan: PackagePlan, names: list[str]) -> None:
    if names:
        _run(plan, "uninstall", *(() if plan.installer == "uv" else ("--yes",)), *names)


def _files(package: Package) -> list[Path]:
    listed = PathDistribution(package.info).files or []
    paths = (Path(os.path.normpath(package.info.parent / name)) for name in listed)
    return [path for path in paths if path.is_file()]


def _link(source: Path, target: Path) -> None:
    try:
        target.hardlink_to(source)
    except OSError:
        shutil.copy2(source, target)
        files.sync(target)


def _back_up(packages: list[Package], kept: Path) -> None:
    """Back up the packages' files. The index is written last, and marks a complete backup."""
    paths = [path for package in packages for path in _files(package)]
    try:
        shutil.rmtree(kept, ignore_errors=True)
        kept.mkdir(parents=True)
        for number, path in enumerate(paths):
            _link(path, kept / str(number))
        files.write(kept / _INDEX, json.dumps([str(path) for path in paths]).encode())
    except OSError as error:
        shutil.rmtree(kept, ignore_errors=True)
        raise DoctorError(f"the old packages could not be kept in {kept}: {error}") from error


def _remove(package: Package) -> None:
    """Delete a package's files directly, since the installer itself may be half replaced."""
    site = package.info.parent
    paths = [path for path in _files(package) if not path.is_relative_to(package.info)]
    for path in paths:
        for compiled in path.parent.glob(f"__pycache__/{path.stem}.*.pyc"):
            compiled.unlink()
        path.unlink(missing_ok=True)
    # An empty folder would still import, as a namespace package.
    folders = {folder for path in paths for folder in path.parents if site in folder.parents}
    for folder in sorted(folders, reverse=True):
        for empty in (folder / "__pycache__", folder):
            with suppress(OSError):
                empty.rmdir()
    shutil.rmtree(package.info)
