"""Rules: pure functions from facts to findings.

Each module here has `check(facts) -> Iterable[Finding]`, a `STAGE`, and `CODES`, which gives each
of its finding codes a one-line meaning. A rule yields an error only when it is certain.
"""

import importlib
import pkgutil
from enum import IntEnum
from functools import cache
from types import ModuleType

from load_doctor.tools.facts import Facts
from load_doctor.tools.findings import Finding


class Stage(IntEnum):
    """The order of findings and of their repairs: a fault may cause or hide those after it."""

    COMMAND = 1
    PATH = 2
    FILES = 3
    CONFIG = 4
    NAMES = 5
    TENSORS = 6
    LAYOUT = 7
    MEMORY = 8
    HOST = 9
    SILENT = 10


@cache
def modules() -> list[ModuleType]:
    found = (
        importlib.import_module(f"{__name__}.{m.name}") for m in pkgutil.iter_modules(__path__)
    )
    return sorted((module for module in found if hasattr(module, "STAGE")), key=lambda m: m.STAGE)


def run_rules(facts: Facts) -> list[Finding]:
    findings = [finding for module in modules() for finding in module.check(facts)]
    return sorted(findings, key=lambda f: (f.severity != "error", f.confidence != "proven"))
