"""Writes findings as lines for `doctor report`, and parses those lines from a pasted report."""

import re
from typing import get_args

from load_doctor.tools.domain.findings import Family, Finding, Fix

HEADING = "<!-- load-doctor report, format 1 -->"
_STATED = re.compile(r"^\s*proven\[([a-z0-9-]{1,60})\] \(([a-z-]+)\) (.{1,600})", re.M)


def stated(finding: Finding) -> str:
    label = finding.confidence if finding.severity == "error" else "warning"
    return f"{label}[{finding.code}] ({finding.family}) {' '.join(finding.cause.split())}"


def read_back(text: str) -> list[Finding]:
    """Anyone can forge these lines, so they are only `likely` and must use a rule's code."""
    if not (lines := _STATED.findall(text)[:10]):
        return []
    from load_doctor.knowledge.rules import modules

    meanings = {code: meaning for module in modules() for code, meaning in module.CODES.items()}
    summary = "Run the command under `doctor fix` on the machine that the report is from"
    return [
        Finding(
            code=code,
            family=family,
            confidence="likely",
            origin="case",
            cause=meanings[code].rstrip("."),
            evidence=[f"report: {cause}"],
            fixes=[Fix(kind="other", safety="manual", summary=summary)],
        )
        for code, family, cause in lines
        if code in meanings and family in get_args(Family)
    ]
