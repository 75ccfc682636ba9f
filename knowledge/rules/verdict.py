"""Findings of rules whose arithmetic is certain in some launches and only likely in others."""

from collections.abc import Iterable

from load_doctor.tools.domain.findings import Family, Finding, Fix, FixKind


def verdict(
    code: str,
    family: Family,
    cause: str,
    evidence: Iterable[str],
    fixes: Iterable[Fix],
    *,
    certain: bool = True,
) -> Finding:
    """A proven error, or else a warning."""
    return Finding(
        code=code,
        family=family,
        confidence="proven" if certain else "likely",
        severity="error" if certain else "warning",
        cause=cause[:1].upper() + cause[1:] if cause.split(" ")[0].islower() else cause,
        evidence=list(evidence),
        fixes=list(fixes),
    )


def advice(kind: FixKind, summary: str) -> Fix:
    return Fix(kind=kind, safety="manual", summary=summary)
