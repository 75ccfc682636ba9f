"""The diagnosis of a report from its text alone."""

from typing import Literal

from pydantic import BaseModel

from load_doctor.knowledge.matching import consistency, questions, upgrades
from load_doctor.knowledge.matching.fallback import suspect
from load_doctor.knowledge.matching.fixes import suited_fixes
from load_doctor.knowledge.matching.library import load_entries
from load_doctor.knowledge.matching.reasoning.combine import reconsidered, with_workarounds
from load_doctor.knowledge.matching.reasoning.suspect import INDICATED
from load_doctor.knowledge.matching.reasoning.suspects import suspects_of
from load_doctor.knowledge.matching.reasoning.symptoms import read_symptom
from load_doctor.knowledge.matching.signatures import Match, Place, match_bare_error, match_cases
from load_doctor.knowledge.matching.templates import render, template_values
from load_doctor.tools.domain.findings import Finding
from load_doctor.tools.domain.report import Report
from load_doctor.tools.logs.prose import narrates
from load_doctor.tools.logs.stage import may_be_later

_MOST_FINDINGS = 3
_CLEAR_LEAD = 2
"""How far in score a case must be ahead of every other family's to be `likely`."""
_EXPLAINS = 3
"""The least fallback weight that counts as an explanation."""
_ON_TOPIC = 2
"""The least fallback weight for a report that names no engine and may be off topic."""
_FIRST_REQUEST_FAMILIES = {"tokenizer", "dependency", "engine-bug", "arguments"}
"""Faults of the installation or the launch, which may first appear with a request."""

_SAME_IN_EVERY_RELEASE = {
    "checkpoint-corrupt",
    "checkpoint-mismatch",
    "parallelism",
    "model-config",
    "memory",
    "distributed",
}
"""Faults of the files, the command or the host, which a release that works calls into doubt."""

_VAGUE_SYMPTOMS = {
    "engine-hangs",
    "launch-fails",
    "crash-in-capture",
    "kernel-faults",
    "gpu-memory-told",
}

_NOTES = {
    "speed": "This is about speed, not about a model that will not load.",
    "quality": "This is about what a running model answers, not about a model that will not load.",
    "request": "The model had loaded, and this is about a request to it.",
    "crash": "The engine had loaded the model and was serving it, so this is no load failure.",
    "training": "This is about a training run, not about an engine that will not load a model.",
    "question": "This is a question or a wish, and shows no failure to load.",
    "healthy": "The log shows an engine that started, and no failure.",
}


class Explanation(BaseModel, frozen=True):
    status: Literal["explained", "unknown", "out-of-scope"]
    findings: list[Finding] = []
    """Best first. Only `explained` comes with any that are more than `possible`."""
    needs: list[str] = []
    """What to send next, and how to get it."""
    note: str | None = None
    """Why the report is out of scope, in a sentence."""


def explain_report(report: Report) -> Explanation:
    if report.stage == "training":
        return Explanation(status="out-of-scope", note=_NOTES["training"])
    explanation = _reasoned(report)
    findings = [_consistent(finding, report) for finding in explanation.findings]
    return explanation.model_copy(update={"findings": findings})


def _reasoned(report: Report) -> Explanation:
    matches = [] if report.kind == "no-failure" else match_cases(report, load_entries())
    known = _by_cases(report, matches)
    first = known.findings[0] if known.findings else None
    specific = any(
        first and m.code == first.code and not m.case.generic and m.place > Place.ECHO
        for m in matches
    )
    if _is_narrated(report):
        report = report.model_copy(update={"error": None})
    error, suspects = report.error, suspects_of(report)
    raised = report.kind == "failure" and error and (error.type or error.frames or matches)
    if error and report.kind == "failure":
        findings, reasoned = reconsidered(report, known.findings, specific, suspects)
        if reasoned:
            unsure = findings[0].confidence == "possible"
            needs = questions.for_unknown(report) if unsure else []
            known = Explanation(status="explained", findings=findings, needs=needs)
            if raised or findings[0].code != "defect-suspected":
                return known
        known = known.model_copy(update={"findings": findings})
    elif first and specific:
        indicated = [suspect for suspect in suspects if suspect.weight >= INDICATED]
        findings = [with_workarounds(first, indicated, None), *known.findings[1:]]
        known = known.model_copy(update={"findings": findings})
    told = None if specific or raised else read_symptom(report, suspects)
    # The lines of a log place a failure better than a vague description does.
    placed = known.status == "explained" and first and first.code != "defect-suspected"
    if told and not (told.finding.code in _VAGUE_SYMPTOMS and placed):
        return Explanation(
            status="explained" if told.decided else "unknown",
            findings=[told.finding],
            needs=known.needs if report.kind == "wrapper-only" else told.needs,
        )
    if report.worked_in and known.findings and error and report.kind == "failure":
        return known.model_copy(update={"status": "explained", "note": None})
    return known


def _is_narrated(report: Report) -> bool:
    return report.error is not None and narrates(report.error, report.prose)


def _consistent(finding: Finding, report: Report) -> Finding:
    finding = finding.model_copy(update={"fixes": consistency.suited(finding.fixes, report)})
    return finding.model_copy(
        update={"fixes": upgrades.placed(finding, report), "cause": upgrades.dated(finding, report)}
    )


def _by_cases(report: Report, matches: list[Match]) -> Explanation:
    if report.kind == "no-failure":
        return Explanation(status="out-of-scope", note=_NOTES[report.topic or "healthy"])
    if report.stage != "start":
        return _after_start(report, matches)
    if report.kind == "wrapper-only":
        return _wrapper_only(report, matches)
    return _failed_start(report, matches)


def _failed_start(report: Report, matches: list[Match]) -> Explanation:
    direct = [match for match in matches if match.place > Place.ECHO]
    if direct:
        findings = _findings(direct, report)
        sure = findings[0].confidence == "likely"
        needs = [] if sure else questions.for_unknown(report)
        return Explanation(status="explained", findings=findings, needs=needs)
    # An unmatched root error outranks a case that matched only a warning or a wrapper.
    hints = _findings([m for m in matches if not (m.case.generic and report.error)], report)
    suspicion = suspect(report)
    weight = suspicion.weight if suspicion else 0
    # engine-bug is the fallback's default, so it carries no information.
    undecided = suspicion is None or suspicion.finding.family == "engine-bug"
    if undecided and (near := match_bare_error(report, load_entries())):
        findings = [_finding(near, report, sure=False)]
        return Explanation(
            status="explained", findings=findings, needs=questions.for_unknown(report)
        )
    guess = [suspicion.finding] if suspicion and (report.engine or weight >= _ON_TOPIC) else []
    return Explanation(
        status="explained" if weight >= _EXPLAINS else "unknown",
        findings=[*guess, *hints] if report.error else [*hints, *guess],
        needs=questions.for_unknown(report),
    )


def _wrapper_only(report: Report, matches: list[Match]) -> Explanation:
    findings = _findings(matches, report)
    # A wrapper says nothing alone, but a case may have found the cause in the text around it.
    supported = matches and matches[0].case.context and not matches[0].case.generic
    if findings and (findings[0].confidence == "likely" or supported):
        return Explanation(status="explained", findings=findings)
    if not findings and report.error and report.error.frames and not report.error.type:
        # A traceback that was cut off still shows where the engine was.
        findings = _strong_guess(report)
    return Explanation(status="unknown", findings=findings, needs=questions.for_wrapper(report))


def _after_start(report: Report, matches: list[Match]) -> Explanation:
    findings = _findings([match for match in matches if match.place > Place.ECHO], report)
    if findings and findings[0].confidence == "likely":
        return Explanation(status="explained", findings=findings)
    if not findings and report.stage == "request" and report.kind == "failure":
        findings = _strong_guess(report)
    return Explanation(
        status="out-of-scope",
        findings=findings,
        needs=questions.for_wrapper(report) if report.kind == "wrapper-only" else [],
        note=_NOTES[report.topic or "request"],
    )


def _strong_guess(report: Report) -> list[Finding]:
    suspicion = suspect(report)
    return [suspicion.finding] if suspicion and suspicion.weight >= _EXPLAINS else []


def _findings(matches: list[Match], report: Report) -> list[Finding]:
    """The best match, followed by those for other errors or from other families."""
    if not matches:
        return []
    best, *rest = matches
    contested = any(
        match.case.family != best.case.family and best.score - match.score < _CLEAR_LEAD
        for match in rest
    )
    sure = _is_sure(best, report) and not contested
    shown = [best]
    for match in rest:
        if _is_new(shown, match, sure):
            shown.append(match)
    return [_finding(match, report, sure and match is best) for match in shown[:_MOST_FINDINGS]]


def _is_new(shown: list[Match], match: Match, settled: bool) -> bool:
    """True for a different error, or for another family while the best match is uncertain."""
    if match.case.generic or match.place < min(shown[0].place, Place.LOG):
        return False
    if match.place < Place.CHAIN and all(match.subject != other.subject for other in shown):
        return True
    return not settled and all(match.case.family != other.case.family for other in shown)


def _is_sure(match: Match, report: Report) -> bool:
    case = match.case
    if case.confidence != "likely" or match.place <= Place.ECHO or not match.in_range:
        return False
    if report.stage != "start":
        latent = case.family in _FIRST_REQUEST_FAMILIES and not case.generic
        return latent and report.stage == "request"
    # A description in words can have the words of a message without its cause.
    if may_be_later(report) or _is_narrated(report):
        return False
    if report.others and report.error and report.error.message[:80] in report.prose:
        return False  # The reporter tells of several errors, and no log shows which came first.
    if any(name in case.fixes[0].summary for name in report.tried):
        return False  # The reporter has tried its remedy.
    if report.worked_in and case.family in _SAME_IN_EVERY_RELEASE and case.affected == "any":
        return False
    # A match elsewhere in the log does not explain an unmatched exception.
    raised = report.kind == "failure" and report.error is not None and report.error.frames
    return match.place >= Place.CHAIN or not raised


def _finding(match: Match, report: Report, sure: bool) -> Finding:
    case = match.case
    engine = report.engine or (case.engines[0] if len(case.engines) == 1 else None)
    values = template_values(report, engine, match.groups)
    return Finding(
        code=match.code,
        family=case.family,
        confidence="likely" if sure else "possible",
        origin="case",
        cause=render(case.cause, values) or case.title,
        evidence=[f"log: {match.quote}"],
        fixes=upgrades.naming_release(suited_fixes(case.fixes, report, values), match, report),
        links=case.sources,
    )
