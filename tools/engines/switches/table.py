"""The shipped switches of each engine, for a series of its releases."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import Literal

from packaging.version import Version
from pydantic import BaseModel

from load_doctor.tools.engines.versions import since

PATH = Path(__file__).with_name("switches.json")
TURNS_OFF = re.compile(r"(?:^|[_-])(?:disable|skip|no)[_-]|enforce[_-]eager$", re.IGNORECASE)
"""Matches the name of an option or variable that switches something off when it is set."""


class Switches(BaseModel, frozen=True):
    """An option is named as its attribute is, `enable_lora`, and a variable as it is written."""

    gates: dict[str, list[str]] = {}
    """For a module or folder, such as `vllm/v1/spec_decode`, the switches that lead into it."""
    implies: dict[str, list[str]] = {}
    """For an option, those that the engine turns on with it."""
    choices: dict[str, list[str]] = {}
    """The values of each option that selects a backend."""
    on_by_default: list[str] = []
    """Booleans whose feature is on unless the user turns it off."""

    def rows(self) -> Iterator[str]:
        for field in ("gates", "implies", "choices"):
            for key, values in getattr(self, field).items():
                yield from (f"{field} {key} {value}" for value in values)
        yield from (f"on_by_default - {name}" for name in self.on_by_default)


class Series(BaseModel, frozen=True):
    releases: list[str]
    rows: dict[str, int]
    """Each row of `Switches.rows`, with one bit for each release that has it."""

    @classmethod
    def of(cls, switches: Mapping[str, Switches]) -> "Series":
        releases = sorted(switches, key=Version)
        rows: dict[str, int] = defaultdict(int)
        for bit, release in enumerate(releases):
            for row in switches[release].rows():
                rows[row] |= 1 << bit
        return cls(releases=releases, rows=dict(sorted(rows.items())))

    def at(self, bit: int) -> Switches:
        fields: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
        for row, bits in self.rows.items():
            if bits >> bit & 1:
                field, key, value = row.split(" ")
                fields[field][key].append(value)
        return Switches.model_validate({**fields, "on_by_default": fields["on_by_default"]["-"]})


class Table(BaseModel, frozen=True):
    format: Literal[1] = 1
    engines: dict[str, Series]


@cache
def shipped() -> Table:
    return Table.model_validate_json(PATH.read_bytes())


@cache
def switches_of(engine: str | None, version: str | None) -> Switches:
    """Those of the last release in the table up to `version`; of the newest if it is unknown."""
    series = shipped().engines.get(engine or "")
    if series is None:
        return Switches()
    return series.at(max(0, sum(since(version, release) for release in series.releases) - 1))
