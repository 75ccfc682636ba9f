"""Combines what the cases say about an error with what can be worked out from the report."""

import re
from dataclasses import replace

from load_doctor.knowledge.matching import engines, releases
from load_doctor.knowledge.matching.reasoning.features import setting
from load_doctor.knowledge.matching.reasoning.neighbours import out_of_step
from load_doctor.knowledge.matching.reasoning.places import own_frames, short_path
from load_doctor.knowledge.matching.reasoning.refusals import Refusal, refusal_in
from load_doctor.knowledge.matching.reasoning.suspect import (
    CONFIRMED,
    INDICATED,
    Suspect,
    distinct,
    fixes_for,
    what_follows,
)
from load_doctor.knowledge.matching.upgrades import is_blind
from load_doctor.tools.domain.findings import Family, Finding, Fix
from load_doctor.tools.domain.report import Report

CODES = {
    "feature-fails": "The error was raised in the code of an optional feature.",
    "setting-refused": "The engine refuses the launch or a request, and says why.",
    "plugin-out-of-step": "A plugin was made for another release of the engine.",
    "package-out-of-step": "A package in the traceback is not of the version that the engine pins.",
}
_CERTAIN = 0.75
"""The weight from which a feature that the user turned on is `likely` to be what fails."""
_DISTINCT = 0.45
"""The weight from which a suspect says more than a catch-all case."""
_PARTICULAR = 0.15
"""The weight from which a suspect is one of this launch, and not of every launch."""
_DEFECT = re.compile(r"(?:Attribute|Type|Index|Key|Name|UnboundLocal|ZeroDivision|Assertion)Error")
_NOT_A_FEATURE_S_FAULT: set[Family] = {"access", "checkpoint-corrupt"}
_SAYS_NO_MORE: set[Family] = {"arguments", "distributed", "parallelism"}
_OF_THE_FILES: set[Family] = {"architecture", "tokenizer", "model-config"}
_OF_THE_MACHINE: set[Family] = {*_NOT_A_FEATURE_S_FAULT, "memory", "dependency"}


def reconsidered(
    report: Report, known: list[Finding], specific: bool, suspects: list[Suspect]
) -> tuple[list[Finding], bool]:
    """The findings, and whether reasoning found the first.

    `specific` says that the first of `known` is from a case that was written for this very error.
    """
    first = known[0] if known else None
    indicated = [suspect for suspect in suspects if suspect.weight >= INDICATED]
    neighbour = out_of_step(report)
    if first and (specific or first.family in _NOT_A_FEATURE_S_FAULT):
        return [with_workarounds(first, indicated, neighbour), *known[1:]], False
    refusal = refusal_in(report, suspects)
    if refusal and report.stage != "start" and not (refusal.names_options or indicated):
        refusal = None  # It refuses the request, and no other launch would accept it.
    machine = first is not None and first.family in _OF_THE_MACHINE
    if refusal and (not machine or (refusal.names_options and first and first.family != "memory")):
        lead = _refused(report, refusal, first, indicated)
    elif neighbour:
        lead = _extended(neighbour, [s.fix for s in indicated[:1]] + (first.fixes if first else []))
    elif indicated and not machine and _outweighs(indicated[0], first):
        lead = _feature_fails(report, suspects, first)
    elif first:
        # A catch-all has not weighed the option that the message names.
        named = [
            replace(s, in_message=False, sign="mention") if s.in_message else s for s in indicated
        ]
        first = with_workarounds(first, named, None)
        untested = _with_untested(report, first, suspects)
        narrowed = untested is not first and any(_is_particular(s) for s in suspects)
        return [untested, *known[1:]], narrowed and report.stage != "serving"
    else:
        return [], False
    # The lead has taken over the first finding's fixes.
    return [lead, *known[1:]], True


def _outweighs(suspect: Suspect, known: Finding | None) -> bool:
    if (
        known
        and known.links
        and any(f.changes and suspect.fix.changes == f.changes for f in known.fixes[:1])
    ):
        return False
    guessed = not suspect.chosen and suspect.weight < _DISTINCT
    if known and known.links and guessed and any(fix.changes for fix in known.fixes[:2]):
        return False  # A case has its own way around what the engine turned on by itself.
    if known is None or known.family in ("engine-bug", "arguments") or suspect.weight >= CONFIRMED:
        return True
    vague = suspect.chosen and known.family in ("distributed", "parallelism")
    if known.code.endswith("-suspected") and (suspect.weight >= _DISTINCT or vague):
        # The fallback's family rests on a word or two, except where tensors or types are named.
        return known.family not in ("checkpoint-mismatch", "quantization") or suspect.chosen
    return suspect.chosen and suspect.weight >= _CERTAIN and known.confidence == "possible"


def with_workarounds(
    known: Finding, indicated: list[Suspect], neighbour: Finding | None
) -> Finding:
    """A known error gains the feature in which it was raised, and the pin that was broken."""
    if known.family in _NOT_A_FEATURE_S_FAULT:
        return known
    of_the_files = known.family in _OF_THE_FILES
    indicated = [s for s in indicated if s.chosen or s.sign == "comparison" or not of_the_files]
    advised = " ".join(f"{fix.summary} {fix.command}" for fix in known.fixes[:2])
    # A case that was written for the message has already weighed the options that it names.
    new = [
        s for s in indicated[:1] if s.option not in advised and not (s.in_message and known.links)
    ]
    seen = any(suspect.sign == "comparison" for suspect in indicated[:1])
    if known.family in ("memory", "arguments", "parallelism") and not seen:
        # The frames say only where the memory ran out, or where the options were checked.
        new = [suspect for suspect in new if suspect.chosen or suspect.weight >= _DISTINCT]
        if known.family == "arguments" or not any(s.weight >= _DISTINCT for s in new):
            return _extended(known, [suspect.fix for suspect in new if suspect.chosen])
    pinned = neighbour.fixes if neighbour else []
    at = 0 if pinned or seen or not known.fixes or is_blind(known.fixes[0]) else 1
    if not (pinned or seen) and any(_is_hearsay(suspect) for suspect in new):
        # A mere mention is weaker than the known error's own remedies.
        own = [n + 1 for n, fix in enumerate(known.fixes) if not is_blind(fix)]
        strong = new[0].weight >= _DISTINCT and (new[0].chosen or known.confidence == "possible")
        at = max(own[: 1 if strong else 2], default=at)
    cause = known.cause
    pointed = indicated[:1] if known.confidence == "possible" else new * (at < 2)
    for sentence in [
        *(f"It was raised in {s.subject}" for s in new if s.sign == "traceback"),
        *(f"The report points to {s.subject}" for s in pointed if s.sign != "traceback"),
        *([neighbour.cause] if neighbour else []),
    ]:
        cause = f"{cause.rstrip('.')}. {sentence}."
    return known.model_copy(
        update={
            "cause": cause,
            # The reporter's own experiment shows a part of the cause that the case lacks.
            "confidence": "possible" if seen and new else known.confidence,
            "evidence": [*known.evidence, *(suspect.evidence for suspect in new)],
            "fixes": [*known.fixes[:at], *pinned, *(s.fix for s in new), *known.fixes[at:]],
        }
    )


def _is_hearsay(suspect: Suspect) -> bool:
    return suspect.sign == "mention" or (suspect.sign == "message" and not suspect.chosen)


def _is_particular(suspect: Suspect) -> bool:
    return suspect.weight >= _PARTICULAR and "parser" not in suspect.subject


def _with_untested(report: Report, known: Finding, suspects: list[Suspect]) -> Finding:
    """When nothing places a defect, advise on the launch's own features and not on all."""
    if known.family != "engine-bug":
        return known
    # A parser runs only on replies, and then it is in the traceback.
    own = [
        s
        for s in suspects
        if (s.chosen or _is_particular(s) or report.engine == "llama.cpp")
        and distinct([*known.fixes, s.fix]) != distinct(known.fixes)
        and "parser" not in s.subject
    ][:2]
    cause, fixes = known.cause, [suspect.fix for suspect in own]
    paths = [short_path(frame) for frame in own_frames(report)]
    path = next((path for path in paths if path.startswith(f"{report.engine}/")), "")
    if "/models/" in path and "--model-impl" in releases.flags(report):
        summary = "Run Transformers' code for this model with {}, which is slower."
        fixes.append(setting("--model-impl", "transformers", summary))
        cause += f" It was raised in the engine's own code for this model, {path}."
    if own:
        cause += f" Rule out {', and then '.join(suspect.subject for suspect in own)}."
    rest = [fix for fix in known.fixes if not (fixes and "one at a time" in fix.summary)]
    return known.model_copy(update={"cause": cause, "fixes": [*fixes, *rest]})


def _feature_fails(report: Report, suspects: list[Suspect], known: Finding | None) -> Finding:
    indicated = [suspect for suspect in suspects if suspect.weight >= INDICATED]
    best, error = indicated[0], report.error
    others = [s for s in indicated[1:] if s.chosen and s.weight > best.weight - 0.2]
    sure = best.chosen and best.weight >= _CERTAIN and not others and not best.in_message
    sure &= (
        best.sign != "mention"
        and report.options is not None
        and bool(error and _DEFECT.fullmatch(error.type or ""))
    )
    frames = own_frames(report)
    where = f" It was raised in {short_path(frames[0])}." if frames else ""
    ranked = [s for s in suspects if s in indicated or _is_particular(s)][:3]
    where += what_follows(ranked[: 1 if sure else 2])
    verb = "in" if best.sign == "traceback" else "with"
    finding = Finding(
        code="feature-fails",
        family=known.family if known and known.family != "arguments" else "engine-bug",
        confidence="likely" if sure and (not known or known.family == "engine-bug") else "possible",
        origin="case",
        cause=f"{engines.subject(report.engine)} fails {verb} {best.subject}.{where}",
        evidence=[_quoted(report), best.evidence],
        fixes=fixes_for(ranked),
    )
    # The fallback's sentence on a defect adds nothing, but a case's names what is missing.
    if known and known.code != "defect-suspected" and known.family not in _SAYS_NO_MORE:
        finding = finding.model_copy(update={"cause": f"{finding.cause} {known.cause}"})
    rest = [fix for fix in known.fixes if "one at a time" not in fix.summary] if known else []
    return _extended(finding, rest if known and known.family != "arguments" else [])


def _refused(
    report: Report, refusal: Refusal, known: Finding | None, indicated: list[Suspect]
) -> Finding:
    guessed = known.family if known and known.family != "engine-bug" else None
    by_option = refusal.names_options or any(suspect.chosen for suspect in indicated)
    keeps_family = guessed in ("quantization", "parallelism", "device") or not by_option
    family: Family = (guessed or "architecture") if keeps_family else "arguments"
    finding = Finding(
        code="setting-refused",
        family=family,
        confidence="likely" if refusal.names_options and family == "arguments" else "possible",
        origin="case",
        cause=f"{engines.name(report.engine)} refuses this: {refusal.words}",
        evidence=[_quoted(report)],
        fixes=refusal.fixes,
        links=known.links if known else [],
    )
    spoken = " ".join(fix.summary for fix in refusal.fixes)
    avoiding = [s.fix for s in indicated[:2] if s.option not in spoken and (s.chosen or not spoken)]
    general = (
        known.fixes if known and not (known.family == "arguments" and (spoken or avoiding)) else []
    )
    return _extended(
        finding, [*avoiding, *(f for f in general if "one at a time" not in f.summary)]
    )


def _extended(finding: Finding, more: list[Fix]) -> Finding:
    return finding.model_copy(update={"fixes": distinct([*finding.fixes, *more])})


def _quoted(report: Report) -> str:
    return f"log: {' '.join(str(report.error).split())[:240]}"
