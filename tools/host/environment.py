"""The interpreter behind a command, and what is installed for it."""

import os
import re
import shlex
import shutil
import subprocess
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from load_doctor.tools.cached import cached, edition
from load_doctor.tools.domain.change import Change, ChangePackages, PatchSource
from load_doctor.tools.domain.command import Command

if TYPE_CHECKING:
    from packaging.requirements import Requirement

PROBE_SECONDS = 20
_REQUIREMENTS = ("METADATA", "PKG-INFO", "requires.txt")
# find_spec locates a package without importing it. The working folder may be a checkpoint with
# Python files, so it is removed from sys.path first.
_PROBE = """
import sys
sys.path = [entry for entry in sys.path if entry]
from importlib.util import find_spec
spec = find_spec(sys.argv[1])
found = list(spec.submodule_search_locations or [""])[0] if spec and spec.origin else ""
print("\\0".join(["", "%d.%d.%d" % sys.version_info[:3], sys.executable, found] + sys.path), end="")
"""


@dataclass(frozen=True)
class Package:
    name: str
    version: str
    info: Path

    def requirements(self) -> list[str]:
        from importlib.metadata import PathDistribution

        return PathDistribution(self.info).requires or []


class Pin(NamedTuple):
    name: str
    specifier: str


@dataclass(frozen=True)
class Environment:
    program: Path | None = None
    """None when the command's program is not on this machine."""
    python: Path | None = None
    python_version: str | None = None
    engine_root: Path | None = None
    """The folder of the engine's Python package."""
    search_path: tuple[Path, ...] = ()
    packages: Mapping[str, Package] = field(default_factory=dict)
    """By normalized name."""
    patches: tuple[PatchSource, ...] = ()
    moving: frozenset[str] = frozenset()
    """Packages that a planned change installs or removes, whose version is not yet known."""

    def after(self, changes: Iterable[Change]) -> "Environment":
        patches, moving = list(self.patches), set(self.moving)
        for change in changes:
            if isinstance(change, PatchSource):
                patches.append(change)
            elif isinstance(change, ChangePackages):
                named = (*change.install, *change.uninstall)
                moving |= {normalized(re.split(r"[^\w.-]", text)[0]) for text in named}
        return replace(self, patches=tuple(patches), moving=frozenset(moving))

    def text(self, relative: str) -> str:
        """An installed source file with the planned patches made; empty if it cannot be read."""
        text = ""
        with suppress(OSError):
            path = self.source(relative)
            text = path.read_text("utf-8", "replace") if path else ""
        for patch in self.patches:
            if patch.path == relative and patch.new not in text:
                text = text.replace(patch.old, patch.new, 1)
        return text

    def has(self, package: str | None) -> bool:
        """Whether the engine's Python package, or else its program, is installed."""
        return (self.engine_root if package else self.program) is not None

    def version(self, name: str) -> str | None:
        package = self.packages.get(normalized(name))
        return package.version if package else None

    def major(self, name: str) -> int:
        """The first number of a package's version, or 0."""
        first = (self.version(name) or "").partition(".")[0]
        return int(first) if first.isdecimal() else 0

    def required_by(self, name: str) -> Iterator["Requirement"]:
        """What an installed package needs on this interpreter, without its extras."""
        from packaging.requirements import InvalidRequirement, Requirement

        package, python = self.packages.get(name), self.python_version or ""
        markers = {"python_full_version": python, "python_version": python.rpartition(".")[0]}
        for line in package.requirements() if package else []:
            with suppress(InvalidRequirement):
                requirement = Requirement(line)
                marker = requirement.marker
                if not marker or marker.evaluate({"extra": "", **(markers if python else {})}):
                    yield requirement

    def unmet(self, name: str) -> list[Pin]:
        """What an installed package needs, and is absent or at another version."""

        def find() -> Iterator[Pin]:
            from packaging.version import InvalidVersion

            for wanted in (wanted for wanted in self.required_by(name) if not wanted.url):
                installed = self.version(wanted.name)
                with suppress(InvalidVersion):
                    if not installed or not wanted.specifier.contains(installed, prereleases=True):
                        yield Pin(wanted.name, str(wanted.specifier))

        if (package := self.packages.get(name)) is None:
            return []
        versions = sorted((p.name, p.version) for p in self.packages.values())
        stated = [p.read_bytes() for name in _REQUIREMENTS for p in package.info.glob(name)]
        key = (package.info, stated, self.python_version, versions)
        return cached("pins", (key, edition(__file__)), list[Pin], lambda: list(find()))

    def source(self, relative: str) -> Path | None:
        """The installed file or folder at a path such as `transformers/models`."""
        roots = [self.engine_root.parent] if self.engine_root else []
        paths = (root / relative for root in (*roots, *self.search_path))
        return next((path for path in paths if path.exists()), None)

    def plugins(self, engine: str) -> list[str]:
        """The packages that register a plugin or a platform with an engine."""
        found = []
        for package in self.packages.values():
            with suppress(OSError):
                entries = (package.info / "entry_points.txt").read_text(errors="replace")
                groups = re.search(rf"\[{engine}\.[\w.]*(plugins|platforms)\]", entries)
                if groups and package.name != engine:
                    found.append(package.name)
        return found

    def fingerprint(self, package: str | None) -> object:
        """Changes when the engine or any package beside it is installed again."""
        place = self.engine_root if package else self.program
        versions = sorted((p.name, p.version) for p in self.packages.values())
        return str(place), place and place.stat().st_mtime_ns, versions


def normalized(name: str) -> str:
    return re.sub(r"[-_.]+", "-", name).lower()


def read_environment(command: Command, program_index: int, package: str | None) -> Environment:
    environ, word = command.environ(), command.argv[program_index]
    found = shutil.which(command.path(word) if os.sep in word else word, path=environ.get("PATH"))
    if found is None:
        return Environment()
    program = Path(found).absolute()
    python = _interpreter(program, environ.get("PATH")) if package else None
    if python is None or package is None:
        return Environment(program)
    try:
        probe = subprocess.run(
            [python, "-c", _PROBE, package],
            capture_output=True,
            stdin=subprocess.DEVNULL,
            env=environ,
            cwd=command.cwd,
            timeout=PROBE_SECONDS,
            check=True,
        )
        _, version, executable, root, *entries = os.fsdecode(probe.stdout).split("\0")
    except (OSError, ValueError, subprocess.SubprocessError):
        return Environment(program, python)
    folders = tuple(path for entry in entries if (path := command.path(entry)).is_dir())
    engine_root = command.path(root) if root else None
    return Environment(
        program, Path(executable), version, engine_root, folders, packages_in(folders)
    )


def _interpreter(program: Path, search: str | None) -> Path | None:
    if re.fullmatch(r"python[\d.]*", program.name):
        return program
    with suppress(OSError, ValueError), program.open("rb") as script:
        first, second, *_ = [*os.fsdecode(script.read(4096)).splitlines(), "", ""]
        # For a path that is long or has spaces, pip writes a /bin/sh shebang and an exec line.
        line = second[8:] if second.startswith("'''exec'") else first.removeprefix("#!")
        for word in shlex.split(line) if first.startswith("#!") else []:
            if re.fullmatch(r"python[\d.]*", Path(word).name) and (
                found := shutil.which(word, path=search)
            ):
                return Path(found)
    # Shims and relocatable environments keep their interpreter beside the script.
    folders = (program.parent, program.resolve().parent)
    beside = (folder / name for folder in folders for name in ("python", "python3"))
    return next((path for path in beside if path.exists()), None)


def packages_in(folders: tuple[Path, ...]) -> dict[str, Package]:
    packages: dict[str, Package] = {}
    for folder in folders:
        for info in sorted(folder.glob("*-info")):
            if match := re.fullmatch(r"(.+?)-(\d[^-]*)(-py.*)?\.(dist|egg)-info", info.name):
                name = normalized(match[1])
                packages.setdefault(name, Package(name, match[2], info))
    return packages
