"""Rules: pure functions from facts to findings.

Each module here has `check(facts) -> Iterable[Finding]`, a `STAGE`, and `CODES`, which gives each
of its finding codes a one-line meaning. A rule yields an error only when it is certain. A
module with `review(facts, findings)` runs last instead, and may drop the findings of others.
One with `coverage(facts)` says what it could check, and what it could not.
"""

import importlib
import pkgutil
from collections.abc import Callable, Iterable, Sequence
from enum import IntEnum
from functools import cache, partial
from types import ModuleType

from load_doctor.tools.domain.findings import Finding
from load_doctor.tools.facts import Facts
from load_doctor.tools.launchers.judging import judged

RULE_FAILED = "rule-failed"
RULE_ERRORS = (ArithmeticError, AttributeError, LookupError, TypeError, ValueError)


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
def modules(ggml: bool = True, /) -> list[ModuleType]:
    """By stage and then by the rule's own name, so that moving a rule changes no result.

    The rules in `gguf` concern only engines that are built on ggml.
    """
    names = [module.name for module in pkgutil.walk_packages(__path__, f"{__name__}.")]
    names = [name for name in names if ggml or not name.startswith(f"{__name__}.gguf.")]
    rules = [module for module in map(importlib.import_module, names) if hasattr(module, "STAGE")]
    return sorted(rules, key=lambda rule: (rule.STAGE, rule.__name__.rpartition(".")[2]))


def run_rules(facts: Facts) -> list[Finding]:
    concerned = modules(facts.engine.loader.uses_ggml)
    reviewers = [module for module in concerned if hasattr(module, "review")]
    rules = (module for module in concerned if module not in reviewers)
    findings = [found for module in rules for found in _run(module, partial(module.check, facts))]
    for module in reviewers:
        findings = _run(module, partial(module.review, facts, findings), findings)
    return [judged(facts.form, found) for found in findings] if facts.form else findings


def _run(
    module: ModuleType, rule: Callable[[], Iterable[Finding]], others: Sequence[Finding] = ()
) -> list[Finding]:
    """A config can hold anything, and one rule that trips on it must not silence the others."""
    try:
        return list(rule())
    except RULE_ERRORS as error:
        name = module.__name__.rpartition(".")[2]
        cause = f"The rule {name} could not judge this launch: {error!r}"
        return [
            *others,
            Finding(
                code=RULE_FAILED,
                family="model-config",
                confidence="possible",
                severity="warning",
                cause=cause,
            ),
        ]
