"""The one place where findings of every origin are ranked, and results are combined."""

from collections.abc import Iterable, Sequence

from load_doctor.agent.result import Result
from load_doctor.tools.domain.findings import Finding


def rank(findings: Iterable[Finding], lead: Sequence[Finding] = ()) -> list[Finding]:
    """Errors before warnings. Within each: those in `lead`, then the strongest evidence.

    Among guesses, a language model's comes first, since it has read the others. Ties keep their
    order, so rules stay in the order of their stages.
    """

    def weakness(finding: Finding) -> tuple[bool, int, int, bool]:
        return (
            finding.severity != "error",
            lead.index(finding) if finding in lead else len(lead),
            ("proven", "likely", "possible").index(finding.confidence),
            finding.confidence == "possible" and finding.origin != "model",
        )

    return sorted(findings, key=weakness)


def merge(known: Sequence[Finding], more: Iterable[Finding]) -> list[Finding]:
    codes = {finding.code for finding in known}
    return rank([*known, *(finding for finding in more if finding.code not in codes)])


def with_log(checked: Result, logged: Result | None) -> Result:
    """One answer from what a launch's files prove and what its log suggests.

    A proof replaces the log's findings of the same family. The others stay, since the proven
    fault may not be the one that struck first.
    """
    base = logged or Result(status="unknown", needs=["Send the log of the failed launch."])
    proven = {finding.family for finding in checked.findings if finding.blocks_launch}
    findings = merge(checked.findings, (f for f in base.findings if f.family not in proven))
    update: dict[str, object] = {"findings": findings, "coverage": checked.coverage}
    update |= {"error": base.error, "similar": base.similar}
    if any(finding.severity == "error" for finding in checked.findings):
        return checked.model_copy(update={**update, "status": "explained", "usage": base.usage})
    notes = list(dict.fromkeys([*base.notes, *checked.notes]))
    return base.model_copy(update={**update, "engine": checked.engine, "notes": notes})


def worst_of(results: Sequence[Result]) -> Result:
    """One answer for a file that starts several engines."""
    worst = min(results, key=lambda result: ("will-fail", "unknown", "ok").index(result.status))
    if len(results) == 1:
        return worst
    notes = [f"{len(results)} launches were checked.", *(n for r in results for n in r.notes)]
    update = {
        "findings": rank(finding for result in results for finding in result.findings),
        "coverage": list(
            {(p.aspect, p.checked): p for result in results for p in result.coverage}.values()
        ),
        "edits": "\n".join(dict.fromkeys(result.edits for result in results if result.edits)),
        "notes": list(dict.fromkeys(notes)),
    }
    return worst.model_copy(update=update)
