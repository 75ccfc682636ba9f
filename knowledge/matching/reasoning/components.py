"""Suspects among what an engine runs unasked: its kernels, its caches, its GPU backend."""

import re
from collections.abc import Iterator
from functools import cache

from pydantic import BaseModel, ConfigDict, TypeAdapter

from load_doctor.knowledge.matching import consistency
from load_doctor.knowledge.matching.case import CaseFix, EngineName
from load_doctor.knowledge.matching.circumstances import report_values
from load_doctor.knowledge.matching.fixes import suited_fixes
from load_doctor.knowledge.matching.library import read_yaml
from load_doctor.knowledge.matching.reasoning.mentions import (
    Mention,
    is_ruled_out,
    mention_of,
    quoted,
)
from load_doctor.knowledge.matching.reasoning.places import Place
from load_doctor.knowledge.matching.reasoning.suspect import Suspect
from load_doctor.knowledge.matching.template_functions import DATA
from load_doctor.knowledge.matching.templates import Values, holds
from load_doctor.tools.domain.change import EditArgs, SetEnv
from load_doctor.tools.domain.findings import Fix
from load_doctor.tools.domain.report import Report
from load_doctor.tools.logs.observations import observations
from load_doctor.tools.logs.trouble import Trouble, trouble_in

_IN_CODE = 0.74
_IN_MESSAGE = 0.62
_SPARED = 0.6
_IN_LAST_LINES = 0.48
_LAST_LINES = 8
_DESCRIBES_THE_LAUNCH = re.compile(r"(?<!\S)--[a-z]|\w==?\w|^\w{2,12}: {2}|^ {8}|^\|")
_NEVER = r"(?!)"


class Component(BaseModel):
    """An entry of `data/components.yaml`, which explains the fields."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    name: str
    engines: list[EngineName]
    why: str = ""
    when: str | None = None
    words: str = _NEVER
    code: str = _NEVER
    spared: str = _NEVER
    strength: float = 1
    usual: dict[Trouble, float] = {}
    usual_when: str | None = None
    fixes: list[CaseFix]


@cache
def all_components() -> list[Component]:
    return TypeAdapter(list[Component]).validate_python(read_yaml(DATA / "components.yaml"))


def component_suspects(report: Report, places: list[Place]) -> Iterator[Suspect]:
    values = report_values(report)
    for component in all_components():
        if report.engine not in component.engines:
            continue
        signs = list(_signs(component, report, places, values))
        if not signs or not holds(component.when, values):
            continue
        own = [fix for fix in component.fixes if report.engine in (fix.engines or [report.engine])]
        if fixes := consistency.suited(suited_fixes(own, report, values), report):
            weight, sign, evidence = max(signs)
            # Of two components with the same sign, the one with further signs is first.
            weight += (len(signs) - 1) / 50
            yield Suspect(
                _option(fixes[0]) or component.name,
                component.name,
                weight,
                fixes[0],
                sign,
                evidence,
                chosen=False,
                further=tuple(fixes[1:]),
                why=component.why,
            )


def _signs(
    component: Component, report: Report, places: list[Place], values: Values
) -> Iterator[Mention]:
    if is_ruled_out(component.words, report):
        return
    code = re.compile(component.code, re.IGNORECASE)
    if place := next((place for place in places if code.search(str(place))), None):
        yield Mention(_IN_CODE * place.weight**2, "traceback", f"traceback: {place}")
    if report.error and (named := code.search(report.error.message[:600])):
        yield Mention(_IN_MESSAGE, "message", f"log: the error refers to {named[0]}")
    if line := next(filter(code.search, _last_lines(report)), None):
        yield Mention(_IN_LAST_LINES, "message", f"log: {line.strip()[:240]}")
    if mention := mention_of(component.words, report):
        confirmed = mention.sign == "comparison"
        yield mention._replace(weight=mention.weight * (1 if confirmed else component.strength))
    for clause in observations(report.prose).working:
        if re.search(component.spared, clause, re.IGNORECASE):
            # It narrows the fault down less than a single option does.
            yield Mention(_SPARED * component.strength, "mention", quoted(clause))
            break
    trouble = trouble_in(report.prose) or ("failure" if report.error else None)
    if trouble and trouble in component.usual and holds(component.usual_when, values):
        yield Mention(component.usual[trouble], "none", "")


def _last_lines(report: Report) -> list[str]:
    """Where a log without a traceback got to."""
    if report.error and report.error.frames:
        return []
    told = set(report.prose.split("\n"))
    lines = [line[:400] for line in report.text.rsplit("\n", 40)[-40:] if line not in told]
    return [line for line in lines if not _DESCRIBES_THE_LAUNCH.search(line)][-_LAST_LINES:]


def _option(fix: Fix) -> str | None:
    for change in fix.changes:
        if isinstance(change, EditArgs):
            return [*change.add, *change.remove][0]
        if isinstance(change, SetEnv):
            return change.name
    return None
