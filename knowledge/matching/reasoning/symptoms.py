"""Diagnoses what a report tells in words: a hang, a kill, garbage, a reply that never ends."""

import re
from dataclasses import replace
from functools import cache
from typing import Literal, NamedTuple

from pydantic import BaseModel, ConfigDict, TypeAdapter

from load_doctor.knowledge.matching import consistency
from load_doctor.knowledge.matching.case import CaseFix
from load_doctor.knowledge.matching.circumstances import report_values
from load_doctor.knowledge.matching.fixes import suited_fixes
from load_doctor.knowledge.matching.library import read_yaml
from load_doctor.knowledge.matching.reasoning.features import feature_of
from load_doctor.knowledge.matching.reasoning.suspect import (
    Suspect,
    distinct,
    fixes_for,
    what_follows,
)
from load_doctor.knowledge.matching.template_functions import DATA
from load_doctor.knowledge.matching.templates import holds, render
from load_doctor.tools.domain.findings import Family, Finding
from load_doctor.tools.domain.report import Report
from load_doctor.tools.logs.trouble import PATTERNS, Trouble, affirmed, contradicts, is_wish
from load_doctor.tools.logs.wordings import TITLE

_POINTED_AT = 0.36
"""The least weight of a suspect that the reporter blames, as against one that they list."""
_LISTED = 0.25
"""The weight of the first of a symptom's features."""
_PARTICULAR = 0.14


class Symptom(BaseModel):
    """An entry of `data/symptoms.yaml`, which explains the fields."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    code: str
    title: str
    family: Family
    says: str = r"(?!)"
    trouble: Trouble | None = None
    when: str | None = None
    features: list[str] = []
    suspects: Literal["blamed", "particular", "any"] | None = None
    decided: bool = True
    cause: str
    fixes: list[CaseFix] = []
    ask: str | None = None


class Reading(NamedTuple):
    finding: Finding
    decided: bool
    needs: list[str]


@cache
def all_symptoms() -> list[Symptom]:
    return TypeAdapter(list[Symptom]).validate_python(read_yaml(DATA / "symptoms.yaml"))


def read_symptom(report: Report, suspects: list[Suspect]) -> Reading | None:
    """The first entry that fits."""
    if not (report.engine or any(s.weight >= _POINTED_AT for s in suspects)):
        return None
    if is_wish(report.prose):
        return None
    title = report.prose.partition("\n")[0] if TITLE.match(report.prose) else ""
    circumstances = report_values(report)
    for symptom in all_symptoms():
        words = PATTERNS[symptom.trouble] if symptom.trouble else re.compile(symptom.says, re.I)
        if not (said := affirmed(words, report.prose)):
            continue
        if symptom.trouble and contradicts(title, symptom.trouble):
            continue
        on = _ranked(symptom, suspects)[:3]
        if not on and symptom.suspects != "any" and (symptom.suspects or symptom.features):
            continue
        values = {
            **circumstances,
            "feature": on[0].subject if on else "",
            "then": what_follows(on),
        }
        if holds(symptom.when, values):
            own = consistency.suited(suited_fixes(symptom.fixes, report, values), report)
            fixes = [*own, *fixes_for(on)] if symptom.suspects == "any" else [*fixes_for(on), *own]
            finding = Finding(
                code=symptom.code,
                family=symptom.family,
                confidence="possible",
                origin="case",
                cause=" ".join((render(symptom.cause, values) or "").split()),
                evidence=[f"report: {_around(said)}"],
                fixes=distinct(fixes),
            )
            ask = render(symptom.ask or "", values)
            return Reading(finding, symptom.decided, [ask] if ask else [])
    return None


def _ranked(symptom: Symptom, suspects: list[Suspect]) -> list[Suspect]:
    """The suspects that can cause the symptom. Empty if the best is too weak for it."""
    ranked = []
    for suspect in suspects:
        feature = feature_of(suspect.option) if suspect.chosen else None
        weight = suspect.weight
        if feature and feature.name in symptom.features:
            weight = max(weight, _LISTED - symptom.features.index(feature.name) / 300)
        elif (
            not symptom.suspects
            or (feature and symptom.features and weight < _POINTED_AT)
            or (feature and "parser" in feature.name and weight < _POINTED_AT)
        ):
            continue
        ranked.append(replace(suspect, weight=weight))
    ranked.sort(key=lambda suspect: -suspect.weight)
    least = {"blamed": _POINTED_AT, "particular": _PARTICULAR}.get(symptom.suspects or "", 0)
    return ranked if ranked and ranked[0].weight >= least else []


def _around(said: re.Match[str]) -> str:
    words = said.string[max(0, said.start() - 80) : said.end() + 80].split()
    return " ".join(words[said.start() > 80 :])[:240]
