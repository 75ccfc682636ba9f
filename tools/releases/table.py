"""The stored form of a package's releases: each fact once, with the ranges that have it."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from typing import Any

from packaging.version import Version

from load_doctor.tools import home
from load_doctor.tools.domain.errors import DoctorError
from load_doctor.tools.engines.abilities import Abilities

FORMAT = 1
_EMPTY = Abilities().model_dump()


@dataclass(frozen=True)
class Table:
    releases: list[str]
    """Oldest first."""
    rows: Mapping[str, list[list[Any]]]
    """By field of Abilities: `[item, first, last, first, last, ...]`.

    An item is an element of a list, a `[key, value]` of a dictionary, or a plain value.
    """

    @classmethod
    def of(cls, read: Mapping[str, Abilities]) -> "Table":
        releases = sorted(read, key=Version)
        having: dict[tuple[str, str], set[str]] = {}
        for release in releases:
            fields = read[release].model_dump(exclude_defaults=True, exclude={"version"})
            for field, value in fields.items():
                for item in _items(value):
                    having.setdefault((field, json.dumps(item)), set()).add(release)
        rows: dict[str, list[list[Any]]] = {}
        for (field, item), held in sorted(having.items()):
            runs = [list(run) for has, run in groupby(releases, held.__contains__) if has]
            ends = [end for run in runs for end in (run[0], run[-1])]
            rows.setdefault(field, []).append([json.loads(item), *ends])
        return cls(releases, rows)

    @classmethod
    def load(cls, path: Path) -> "Table":
        try:
            stored = json.loads(path.read_bytes())
            if stored["format"] == FORMAT:
                return cls(stored["releases"], stored["rows"])
            reason = "it was written by a newer doctor"
        except FileNotFoundError:
            return cls([], {})
        except (OSError, ValueError, KeyError, TypeError) as error:
            reason = str(error)
        raise DoctorError(f"cannot read {path}: {reason}. Delete it and run `doctor kb sync`")

    def save(self, path: Path) -> None:
        """One row on each line, so that a new release makes a readable diff."""
        fields = ",\n".join(
            f'"{field}": [\n'
            + ",\n".join(json.dumps(row, separators=(",", ":")) for row in rows)
            + "\n]"
            for field, rows in self.rows.items()
        )
        head = f'"format": {FORMAT},\n"releases": {json.dumps(self.releases)}'
        home.write_text(path, f'{{\n{head},\n"rows": {{\n{fields}\n}}\n}}\n')

    def items(self, field: str) -> Iterator[tuple[Any, list[str]]]:
        """Each item of a field, with the releases that have it."""
        at = {release: index for index, release in enumerate(self.releases)}
        for item, *ends in self.rows.get(field, []):
            ranges = zip(ends[::2], ends[1::2], strict=True)
            yield (
                item,
                [r for first, last in ranges for r in self.releases[at[first] : at[last] + 1]],
            )

    def abilities(self, release: str) -> Abilities:
        fields: dict[str, Any] = {"version": release}
        for field in self.rows.keys() & _EMPTY.keys():
            if items := [item for item, releases in self.items(field) if release in releases]:
                kind = type(_EMPTY[field])
                fields[field] = kind(items) if kind in (list, dict) else items[0]
        return Abilities.model_validate(fields)


def _items(value: object) -> list[Any]:
    if isinstance(value, dict):
        return list(value.items())
    return value if isinstance(value, list) else [value]
