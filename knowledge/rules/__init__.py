"""Rules: pure functions from facts to findings.

Each module here has `check(facts) -> Iterable[Finding]`, a `STAGE`, and `CODES`, which gives each
of its finding codes a one-line meaning. A rule yields an error only when it is certain.
"""

import importlib
import pkgutil
from enum import IntEnum
from functools import cache
from types import ModuleType

from load_doctor.tools.domain.findings import Finding
from load_doctor.tools.facts import Facts

RULE_FAILED = "rule-failed"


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
    """By stage and then by the rule's own name, so that moving a rule changes no result."""
    names = [module.name for module in pkgutil.walk_packages(__path__, f"{__name__}.")]
    rules = [module for module in map(importlib.import_module, names) if hasattr(module, "STAGE")]
    return sorted(rules, key=lambda rule: (rule.STAGE, rule.__name__.rpartition(".")[2]))


def run_rules(facts: Facts) -> list[Finding]:
    findings = [finding for module in modules() for finding in _run(module, facts)]
    return list(map(facts.form.judged, findings)) if facts.form else findings


def _run(module: ModuleType, facts: Facts) -> list[Finding]:
    """A config can hold anything, and one rule that trips on it must not silence the others."""
    try:
        return list(module.check(facts))
    except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError) as error:
        rule = module.__name__.rpartition(".")[2]
        cause = f"The rule {rule} could not judge this launch: {error!r}"
        return [
            Finding(
                code=RULE_FAILED,
                family="model-config",
                confidence="possible",
                severity="warning",
                cause=cause,
            )
        ]
