"""Short ways to build a finding."""

from collections.abc import Iterable
from typing import Any

from load_doctor.tools.domain.findings import Family, Finding, Fix, FixKind


def finding(
    code: str,
    family: Family,
    cause: str,
    evidence: Iterable[str] = (),
    fixes: Iterable[Fix | None] = (),
    **fields: Any,
) -> Finding:
    """A proven error, unless `fields` give another confidence or severity."""
    fields = {"confidence": "proven", "evidence": list(evidence), **fields}
    return Finding(code=code, family=family, cause=cause, fixes=[f for f in fixes if f], **fields)


def verdict(
    code: str,
    family: Family,
    cause: str,
    evidence: Iterable[str],
    fixes: Iterable[Fix],
    *,
    certain: bool = True,
) -> Finding:
    """A proven error if it is certain, and otherwise a likely warning."""
    cause = cause[:1].upper() + cause[1:] if cause.split(" ")[0].islower() else cause
    unsure = {} if certain else {"confidence": "likely", "severity": "warning"}
    return finding(code, family, cause, evidence, fixes, **unsure)


def advice(kind: FixKind, summary: str) -> Fix:
    return Fix(kind=kind, safety="manual", summary=summary)
