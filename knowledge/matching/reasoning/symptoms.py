"""Diagnoses what a report tells in words: a hang, a kill, garbage, a reply that never ends."""

import re
from functools import cache
from typing import NamedTuple

from pydantic import BaseModel, ConfigDict, TypeAdapter

from load_doctor.knowledge.matching.case import CaseFix
from load_doctor.knowledge.matching.fixes import suited_fixes
from load_doctor.knowledge.matching.library import read_yaml
from load_doctor.knowledge.matching.reasoning.features import feature_of
from load_doctor.knowledge.matching.reasoning.suspects import Suspect
from load_doctor.knowledge.matching.template_functions import DATA
from load_doctor.knowledge.matching.templates import holds, render, template_values
from load_doctor.tools.domain.findings import Family, Finding
from load_doctor.tools.domain.report import Report

_DENIED = re.compile(r"(?:\bno|\bnot|n't|\bwithout|\bnever)(?: an?y?| longer)? $", re.IGNORECASE)
_WISH = re.compile(r"^\W{0,3}\[(?:feature|rfc|doc|perf)|feature request", re.IGNORECASE)


class Symptom(BaseModel):
    """An entry of `data/symptoms.yaml`, which explains the fields."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    code: str
    title: str
    family: Family
    says: str
    when: str | None = None
    features: list[str] = []
    named: bool = False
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
    if not report.engine or _WISH.search(report.prose):
        return None
    for symptom in all_symptoms():
        told = re.finditer(symptom.says, report.prose, re.IGNORECASE)
        said = next((m for m in told if not _DENIED.search(report.prose[: m.start()][-16:])), None)
        on = _turned_on(symptom, suspects, report) if said else []
        if not said or ((symptom.features or symptom.named) and not on):
            continue
        values = {**template_values(report, report.engine, {}), "feature": on and on[0].subject}
        if holds(symptom.when, values):
            finding = Finding(
                code=symptom.code,
                family=symptom.family,
                confidence="possible",
                origin="case",
                cause=" ".join((render(symptom.cause, values) or "").split()),
                evidence=[f"report: {_around(said)}"],
                fixes=[*(s.fix for s in on[:3]), *suited_fixes(symptom.fixes, report, values)],
            )
            ask = render(symptom.ask or "", values)
            return Reading(finding, symptom.decided, [ask] if ask else [])
    return None


def _turned_on(symptom: Symptom, suspects: list[Suspect], report: Report) -> list[Suspect]:
    """The symptom's features that the launch has. One that the reporter names is first."""
    order = {name: at for at, name in enumerate(symptom.features)}
    ranked = []
    for suspect in filter(lambda suspect: suspect.chosen, suspects):
        feature = feature_of(suspect.option)
        spoken = suspect.option in report.prose or bool(
            feature and re.search(feature.words, report.prose, re.IGNORECASE)
        )
        listed = order.get(feature.name) if feature else None
        any_named = symptom.named and (feature or suspect.option.isupper())
        wanted = listed is not None if symptom.features else any_named
        if wanted and (spoken or not symptom.named):
            rank = -suspect.weight if suspect.evidence else not spoken
            ranked.append((rank, listed or 0, suspect))
    return [suspect for *_, suspect in sorted(ranked, key=lambda entry: entry[:2])]


def _around(said: re.Match[str]) -> str:
    words = said.string[max(0, said.start() - 80) : said.end() + 80].split()
    return " ".join(words[said.start() > 80 :])[:240]
