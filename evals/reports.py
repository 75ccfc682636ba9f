"""Scoring `doctor explain` on labelled failure reports, one JSON object to a line."""

import re
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, Field, JsonValue, ValidationError

from load_doctor.knowledge.matching.explain import explain_report
from load_doctor.tools.domain.errors import DoctorError
from load_doctor.tools.domain.findings import Confidence, Family, Finding
from load_doctor.tools.logs.read import read_text
from load_doctor.tools.logs.source import label, pieces

SAMPLE = Path(__file__).resolve().parent / "data" / "sample-reports.jsonl"


class LabelledReport(BaseModel, frozen=True):
    id: str
    log: str
    command: str | None = None
    engine: str | None = None
    engine_version: str | None = None
    facts: dict[str, JsonValue] = {}
    families: list[Family | Literal["none"]] = Field(min_length=1)
    """The acceptable families, best first."""
    fix_any: list[re.Pattern[str]] = []

    @property
    def is_failure(self) -> bool:
        return self.families[0] != "none"

    def text(self, log_only: bool = False) -> str:
        """The report's fields, formatted like a GitHub issue."""
        stated = {"engine": self.engine, "engine version": self.engine_version, **self.facts}
        head = [f"{name}: {value}" for name, value in stated.items() if value is not None]
        command = [f"$ {self.command}"] if self.command else []
        return self.log if log_only else "\n".join([*head, *command, "", self.log])


class Outcome(BaseModel, frozen=True):
    id: str
    is_failure: bool
    expected: list[str]
    code: str | None
    family: Family | None
    confidence: Confidence | None
    right_family: bool
    right_fix: bool
    """The family is right, and so is one of the first two fixes."""

    @property
    def confident(self) -> bool:
        return self.confidence in {"likely", "proven"}


class Figure(BaseModel, frozen=True):
    name: str
    count: int
    total: int
    target: float
    at_most: bool = False

    @property
    def share(self) -> float | None:
        return self.count / self.total if self.total else None

    @property
    def met(self) -> bool:
        share = self.share
        return share is None or (share <= self.target if self.at_most else share >= self.target)


class Score(BaseModel, frozen=True):
    outcomes: list[Outcome]
    figures: list[Figure]


Diagnose = Callable[[str], Sequence[Finding]]


def diagnose_offline(text: str) -> Sequence[Finding]:
    return explain_report(read_text(text)).findings


def score_file(
    path: Path | str = SAMPLE, diagnose: Diagnose = diagnose_offline, *, log_only: bool = False
) -> Score:
    """Score one file. `log_only` withholds the engine, command and facts given beside each log."""
    outcomes = [judge(report, diagnose(report.text(log_only))) for report in read_reports(path)]
    return Score(outcomes=outcomes, figures=figures_of(outcomes))


def read_reports(path: Path | str) -> list[LabelledReport]:
    reports, name = [], label(str(path))
    for number, line in enumerate("".join(pieces(str(path))).split("\n"), start=1):
        try:
            if line.strip():
                reports.append(LabelledReport.model_validate_json(line))
        except ValidationError as error:
            first = error.errors()[0]
            field = f"{first['loc'][0]}: " if first["loc"] else ""
            raise DoctorError(f"{name}, line {number}: {field}{first['msg']}") from error
    if not reports:
        raise DoctorError(f"{name} holds no reports")
    return reports


def judge(report: LabelledReport, findings: Sequence[Finding]) -> Outcome:
    first = findings[0] if findings else None
    fixes = [f"{fix.summary} {fix.command or ''}" for fix in first.fixes[:2]] if first else []
    right_family = (first.family if first else "none") in report.families
    right_fix = any(re.search(p.pattern, fix, re.I) for p in report.fix_any for fix in fixes)
    return Outcome(
        id=report.id,
        is_failure=report.is_failure,
        expected=list(report.families),
        code=first.code if first else None,
        family=first.family if first else None,
        confidence=first.confidence if first else None,
        right_family=right_family,
        right_fix=right_family and right_fix,
    )


def figures_of(outcomes: Sequence[Outcome]) -> list[Figure]:
    failures = [outcome for outcome in outcomes if outcome.is_failure]
    others = [outcome for outcome in outcomes if not outcome.is_failure]
    misled = (o.confident and not o.right_family for o in failures)
    return [
        _figure("right family", (o.right_family for o in failures), 0.85),
        _figure("right family and fix", (o.right_fix for o in failures), 0.70),
        _figure("confidently wrong", misled, 0.05, at_most=True),
        _figure("non-failures with no confident answer", (not o.confident for o in others), 0.80),
    ]


def _figure(name: str, hits: Iterable[bool], target: float, at_most: bool = False) -> Figure:
    found = list(hits)
    return Figure(name=name, count=sum(found), total=len(found), target=target, at_most=at_most)
