"""What the release named in a report accepts and requires."""

import re
from collections.abc import Iterable
from itertools import product
from typing import Literal

from packaging.requirements import Requirement

from load_doctor.knowledge.matching import engines
from load_doctor.tools.domain.report import Report
from load_doctor.tools.engines.arguments import Flag
from load_doctor.tools.engines.catalog import all_engines
from load_doctor.tools.engines.versions import release
from load_doctor.tools.releases.history import History, Kind, history

_NAMED_IN_ERRORS: tuple[Kind, ...] = (
    "flags",
    "architectures",
    "quantizations",
    "tool_parsers",
    "reasoning_parsers",
)


def newest(engine: str | None) -> str | None:
    return history(engine).newest


def flags(report: Report) -> dict[str, Flag]:
    """By every spelling. Those of the newest release, if the report names none."""
    known = history(report.engine)
    abilities = known.abilities(known.nearest(report.version))
    return abilities.spellings if abilities else {}


def requirements(report: Report) -> list[Requirement]:
    """Empty for a development build, whose pins may be those of either neighbouring release."""
    abilities = history(report.engine).abilities(report.version)
    return [Requirement(name + pin) for name, pin in abilities.pins.items()] if abilities else []


def first_with(report: Report, names: Iterable[str]) -> str | Literal[False] | None:
    """The first release with a flag, architecture, method or parser that the reporter's lacks.

    False if upgrading cannot bring it: their release has the architecture, or the flag is gone.
    """
    known = history(report.engine)
    for name, kind in product(names, _NAMED_IN_ERRORS):
        if not (having := known.having(kind, name)):
            continue
        if known.nearest(report.version) in having and release(report.version):
            if kind == "architectures":
                return False
        elif later := known.first_with(kind, name, after=report.version):
            # The table cannot say how much older than its own first release something is.
            if later != known.releases[0] and (
                report.version or kind in ("flags", "architectures")
            ):
                return later
        else:
            return False
    return None


def never_had(report: Report, architecture: str) -> bool:
    """Whether it is a model class that no known release of the engine registers."""
    known = history(report.engine)
    is_class = re.fullmatch(r"\w+(?:For[A-Z]\w+|Model)", architecture)
    return bool(is_class and known.releases and not known.having("architectures", architecture))


def lacks(report: Report, name: str) -> bool:
    """Whether it is an engine's flag or variable that the reporter's release does not have."""
    kind: Kind = "flags" if name.startswith("-") else "variables"
    own = history(report.engine)
    if not (report.is_script or own.releases):
        return False
    if having := own.having(kind, name):
        return release(report.version) is not None and not _candidates(own, report) & set(having)
    # argparse takes a prefix, as SGLang takes --tp for --tp-size.
    if any(flag.startswith(f"{name}-") for flag in flags(report)):
        return False
    others = (history(engines.package(engine.name)) for engine in all_engines())
    return any(other.having(kind, name) for other in others)


def _candidates(known: History, report: Report) -> set[str]:
    """The release itself, or the two that a development build lies between."""
    if exact := known.named(report.version):
        return {exact}
    before = known.nearest(report.version)
    start = known.releases.index(before) if before else 0
    return set(known.releases[start : start + 2])
