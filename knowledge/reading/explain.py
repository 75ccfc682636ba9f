"""The diagnosis of a report from its text alone."""

from typing import Literal

from pydantic import BaseModel

from load_doctor.knowledge.reading.fixes import suited_fixes
from load_doctor.knowledge.reading.library import load_entries
from load_doctor.knowledge.reading.matching import Match, match_cases
from load_doctor.knowledge.reading.templates import render, template_values
from load_doctor.tools.findings import Finding
from load_doctor.tools.report.model import Report


class Explanation(BaseModel, frozen=True):
    status: Literal["explained", "unknown", "out-of-scope"]
    findings: list[Finding] = []
    """Best first."""
    needs: list[str] = []
    """What to send next, and how to get it."""
    note: str | None = None
    """Why the report is out of scope, in a sentence."""


def explain_report(report: Report) -> Explanation:
    findings = [_finding(m, report) for m in match_cases(report, load_entries())[:3]]
    return Explanation(status="explained" if findings else "unknown", findings=findings)


def _finding(match: Match, report: Report) -> Finding:
    case = match.case
    values = template_values(report, report.engine, match.groups)
    return Finding(
        code=match.code,
        family=case.family,
        confidence=case.confidence,
        cause=render(case.cause, values) or case.title,
        evidence=[f"log: {match.quote}"],
        fixes=suited_fixes(case.fixes, report, values),
        links=case.sources,
    )
