"""What the user says against a repair, turned into limits that the planner enforces."""

import re

from load_doctor.agent.answer import with_fix_first
from load_doctor.agent.context import Context
from load_doctor.agent.frontend import Objection
from load_doctor.agent.permissions import needs_of
from load_doctor.agent.state import Options, State, changes_of
from load_doctor.tools.changes.diff import describe
from load_doctor.tools.changes.kinds import Change
from load_doctor.tools.errors import DoctorError
from load_doctor.tools.facts import Inspector
from load_doctor.tools.findings import Allow, Finding, Fix, Keep, Safety

_NOT = r"(cannot|not|\w+n't|cant|dont|never|no|without)"
_ALTER = r"(chang|touch|reduc|lower|short|shrink|cut|mov|switch|drop)\w*"
_FEW = r"(?: [\w.,-]+){0,3}? "
_KEPT: dict[Keep, str] = {
    "context": r"(context|ctx|max[-_ ]model[-_ ]len)",
    "port": r"port",
    "gpus": r"(gpus?|cards|tensor[- ]parallel\w*|tp)",
    "dtype": r"(dtype|precision|bf16|bfloat16|fp16|float16|quantization)",
}
_FORBIDDEN: dict[Allow, str] = {
    "packages": rf"((up|down)grad\w*|updat\w*|(re|un)?install\w*|pip|{_ALTER}{_FEW}packages?)",
    "source": rf"(patch\w*|({_ALTER}|edit\w*|modif\w*){_FEW}source)",
    "remote-code": r"((trust|run)\w*[- ])?(remote|custom)[- ]code",
}


def limits_in(words: str) -> tuple[list[Keep], list[Allow]]:
    """The usual ways to say it. A model, if there is one, understands the rest."""
    text = " ".join(words.lower().replace("\u2019", "'").split())

    def said(pattern: str) -> bool:
        return re.search(rf"\b{pattern}\b", text) is not None

    keep = [
        name
        for name, thing in _KEPT.items()
        if said(rf"((?<!not )(?<!n't )(keep|(?<!no )need)|{_NOT}{_FEW}{_ALTER}){_FEW}{thing}")
    ]
    return keep, [
        name for name, act in _FORBIDDEN.items() if said(rf"{_NOT}(?: \w+){{0,2}}? {act}")
    ]


def limited(options: Options, wish: str, keep: list[Keep], forbid: list[Allow]) -> Options:
    return options.model_copy(
        update={
            "wishes": list(dict.fromkeys(filter(None, [*options.wishes, wish]))),
            "keep": sorted({*options.keep, *keep}),
            "forbid": sorted({*options.forbid, *forbid}),
        }
    )


def object_to(state: State, context: Context, objection: Objection) -> None:
    """Take the proposal back, so that the next one respects the objection."""
    if objection.edited is not None:
        try:
            suggestions = _edited(state, context.inspector, objection.edited)
        except (DoctorError, OSError) as error:
            context.frontend.notice(f"That edit cannot be made: {error}.")
            suggestions = [with_fix_first(step) for step in state.proposal]
        state.options = state.options.model_copy(update={"suggestions": suggestions})
        dropped = zip(state.proposal, objection.edited, strict=True)
        state.refuted += [step for step, changes in dropped if not changes]
    else:
        state.options = limited(state.options, objection.wish, *limits_in(objection.wish))
        barred = [step for step in state.proposal if not step.suits(state.options)]
        guessed = [step for step in state.proposal if step.finding.confidence != "proven"]
        state.refuted += barred or guessed or state.proposal
    state.proposal = []


def _edited(state: State, inspector: Inspector, edited: list[list[Change]]) -> list[Finding]:
    """The user's own changes also keep the model the same model."""
    from load_doctor.agent.investigator import identity

    findings = []
    so_far = changes_of(state.steps)
    before = inspector.facts(so_far)
    for step, changes in zip(state.proposal, edited, strict=True):
        so_far += changes
        after = inspector.facts(so_far)
        if changes == step.fix.changes:
            findings.append(with_fix_first(step))
        elif changes:
            identity.check(before, after)
            describe(before, after, changes)
            safety: Safety = "risky" if needs_of(changes) else "tradeoff"
            fix = Fix(kind=step.fix.kind, safety=safety, summary="Your edit", changes=changes)
            findings.append(step.finding.model_copy(update={"fixes": [fix]}))
        before = after
    return findings
