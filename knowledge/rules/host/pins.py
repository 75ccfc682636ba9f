"""Installed packages that break the requirements of the engine or of its libraries."""

import re
from collections.abc import Iterator

from load_doctor.knowledge.operators.packages import install_packages
from load_doctor.knowledge.rules import Stage
from load_doctor.knowledge.rules.verdict import finding
from load_doctor.tools import units
from load_doctor.tools.domain.findings import Finding
from load_doctor.tools.domain.report import RootError
from load_doctor.tools.facts import Facts
from load_doctor.tools.host.environment import Environment, Pin, normalized

STAGE = Stage.HOST
CODES = {"pin-broken": "A package is not at a version that the engine or its libraries require."}
# The errors that a dependency at the wrong version typically causes.
_SKEW = ("ImportError", "ModuleNotFoundError", "AttributeError", "TypeError", "OSError")
_COMPILED_AGAINST_TORCH = r"undefined symbol: _ZN?K?\d+(c10|at|torch)"


def check(facts: Facts) -> Iterator[Finding]:
    environment = facts.environment
    if facts.engine.package in environment.moving:
        return
    owner, error = facts.engine.package or "", facts.report.error if facts.report else None
    needer, blamed = f"{facts.engine.title} {facts.version}", []
    for name in [owner, *_in_traceback(environment, error)] if error else ():
        if blamed := [r for r in _unmet(environment, name) if error and _blames(error, r)]:
            needer = needer if name == owner else f"{name} {environment.version(name)}"
            break
    # Builds for other devices leave packages out on purpose, so absence alone says nothing.
    shown = blamed or [r for r in _unmet(environment, owner) if environment.version(r.name)]
    if not shown:
        return
    fixes = install_packages(facts, [f"{r.name}{r.specifier}" for r in shown])
    if not blamed:
        fixes = [fix.model_copy(update={"changes": []}) for fix in fixes]
    cause = f"{needer} requires another version of {units.some(r.name for r in shown)}"
    cause += ", and the launch failed there" if blamed else ", which may or may not matter"
    evidence = [
        f"{r.name}: {environment.version(r.name) or 'not'} installed, "
        f"{r.specifier or 'any version'} required"
        for r in shown[:6]
    ]
    severity = "error" if blamed else "warning"
    yield finding("pin-broken", "dependency", cause, evidence, fixes, severity=severity)


def _in_traceback(environment: Environment, error: RootError) -> list[str]:
    found = (re.search(r"-packages/(\w+)/", frame.path) for frame in error.frames)
    names = dict.fromkeys(normalized(match[1]) for match in found if match)
    return [name for name in names if name not in environment.moving]


def _unmet(environment: Environment, package: str) -> list[Pin]:
    return [p for p in environment.unmet(package) if normalized(p.name) not in environment.moving]


def _blames(error: RootError, requirement: Pin) -> bool:
    """Whether the error names the package's module, or was raised inside it."""
    module = normalized(requirement.name).replace("-", "_")
    if module == "torch" and re.search(_COMPILED_AGAINST_TORCH, error.message):
        return True
    named = re.search(
        rf"(named|from|module) '{module}[.']|\b{module}[<>=]=?\d", error.message, re.I
    )
    inside = error.frames and f"-packages/{module}/" in error.frames[-1].path.lower()
    # A refused connection or a missing file is an OSError too, and no sign of skew.
    return error.type in _SKEW and bool(named or (inside and error.type != "OSError"))
