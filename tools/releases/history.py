"""Questions about a package's releases, answered from the shipped table and the synced one."""

from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path
from typing import Any, Literal

from packaging.version import Version

from load_doctor.tools import home
from load_doctor.tools.engines.abilities import Abilities
from load_doctor.tools.engines.versions import release
from load_doctor.tools.releases.table import Table

SHIPPED = Path(__file__).parent / "data"
TRANSFORMERS = "transformers"
Kind = Literal[
    "flags",
    "variables",
    "architectures",
    "quantizations",
    "tool_parsers",
    "reasoning_parsers",
    "transformers_types",
]


def synced_folder() -> Path:
    return home.home() / "releases"


def history(package: str | None) -> "History":
    """Of vllm, sglang or transformers. Any other package has no known release."""
    paths = [folder / f"{package}.json" for folder in (SHIPPED, synced_folder())]
    return _loaded(tuple((path, path.stat().st_mtime_ns) for path in paths if path.is_file()))


@cache
def _loaded(files: tuple[tuple[Path, int], ...]) -> "History":
    return History([Table.load(path) for path, _ in files])


@dataclass(eq=False, repr=False)
class History:
    tables: list[Table]
    _abilities: dict[str, Abilities] = field(default_factory=dict)
    _indexes: dict[str, dict[str, set[str]]] = field(default_factory=dict)

    @cached_property
    def releases(self) -> list[str]:
        """Oldest first."""
        return sorted({name for table in self.tables for name in table.releases}, key=Version)

    @property
    def newest(self) -> str | None:
        return self.releases[-1] if self.releases else None

    def named(self, version: str | None) -> str | None:
        """The known release that `v0.11.0`, `0.11` or `0.11.0+cu128` means."""
        asked = release(version)
        public = asked and Version(asked.public)
        return next((name for name in self.releases if Version(name) == public), None)

    def nearest(self, version: str | None) -> str | None:
        """The last known release up to this version. No version means the newest."""
        asked = release(version)
        earlier = [name for name in self.releases if not asked or Version(name) <= asked]
        return earlier[-1] if earlier else None

    def abilities(self, version: str | None) -> Abilities | None:
        """None for a release that is not known.

        It has the model types of every Transformers release that its pin allows.
        """
        name = self.named(version)
        if name and name not in self._abilities:
            read = next(table for table in self.tables if name in table.releases).abilities(name)
            pin = read.pins.get(TRANSFORMERS, "")
            types = read.transformers_types or _model_types(pin)
            update = {"transformers_types": types, "published": True}
            self._abilities[name] = read.model_copy(update=update)
        return self._abilities[name] if name else None

    def having(self, kind: Kind, name: str) -> list[str]:
        """The releases that have it, oldest first. A flag may be given by any of its spellings."""
        if kind not in self._indexes:
            index = self._indexes[kind] = {}
            for table in self.tables:
                for item, releases in table.items(kind):
                    for spelled in _names(item):
                        index.setdefault(spelled, set()).update(releases)
        held = self._indexes[kind].get(name, ())
        return [each for each in self.releases if each in held]

    def first_with(self, kind: Kind, name: str, after: str | None = None) -> str | None:
        """The first release that has it. With `after`, the first one later than that version."""
        start = release(after)
        return next((r for r in self.having(kind, name) if not start or Version(r) > start), None)

    def last_with(self, kind: Kind, name: str, before: str | None = None) -> str | None:
        end = release(before)
        earlier = [r for r in self.having(kind, name) if not end or Version(r) < end]
        return earlier[-1] if earlier else None


def _names(item: Any) -> list[str]:
    if isinstance(item, dict):
        return [item["name"], *item.get("aliases", ()), *item.get("negations", ())]
    return item[:1] if isinstance(item, list) else [item]


def _model_types(pin: str) -> dict[str, str]:
    transformers = history(TRANSFORMERS)
    # A pin may name a release that was withdrawn, or a pre-release.
    from packaging.specifiers import SpecifierSet

    allowed = set(SpecifierSet(pin).filter(transformers.releases)) or set(transformers.releases)
    rows = (row for table in transformers.tables for row in table.items("transformers_types"))
    # A type that had no causal class at first is sorted before the same type with one.
    return dict(sorted(item for item, releases in rows if not allowed.isdisjoint(releases)))
