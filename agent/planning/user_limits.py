"""What the user says against a repair, turned into limits that the planner enforces."""

import re

from load_doctor.agent.answer import with_fix_first
from load_doctor.agent.frontend import Frontend, Objection
from load_doctor.agent.planning.planner import Planner
from load_doctor.agent.state import Options, State, Step
from load_doctor.tools.domain.change import Change
from load_doctor.tools.domain.errors import DoctorError
from load_doctor.tools.domain.findings import Allow, Finding, Fix, Keep
from load_doctor.tools.inspector import Inspector

_NOT = r"(cannot|not|\w+n't|cant|dont|never|no|without)"
_ALTER = r"(chang|touch|reduc|lower|short|shrink|cut|mov|switch|drop)\w*"
_FEW = r"(?: [\w-]+(?:[.,]\d+)?){0,4}? "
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
    "loss": r"(los(e|ing)|giv(e|ing) up) (any )?(features?|tool\w*|adapters?|lora)",
}


def limits_in(words: str) -> tuple[list[Keep], list[Allow]]:
    """Recognizes the usual phrasings. Others need a language model."""
    text = " ".join(words.lower().replace("\u2019", "'").split())
    statements = " . ".join(part for part in re.split(r"(?<=[.,;!?]) ", text) if part[-1:] != "?")
    wants = re.sub(rf"\b{_NOT} (need to |have to |to )?(keep|need)\b", "", statements)
    holding = rf"\b(keep|need|{_NOT}{_FEW}{_ALTER}){_FEW}"
    refusal = rf"\b{_NOT}(?: \w+){{0,2}}? "
    return (
        [name for name, thing in _KEPT.items() if re.search(rf"{holding}{thing}\b", wants)],
        [name for name, act in _FORBIDDEN.items() if re.search(rf"{refusal}{act}\b", statements)],
    )


def limited(options: Options, wish: str, keep: list[Keep], forbid: list[Allow]) -> Options:
    return options.model_copy(
        update={
            "wishes": list(dict.fromkeys(filter(None, [*options.wishes, wish]))),
            "keep": sorted({*options.keep, *keep}),
            "forbid": sorted({*options.forbid, *forbid}),
        }
    )


def unlimited(options: Options) -> Options:
    return options.model_copy(update={"wishes": [], "keep": [], "forbid": []})


def object_to(state: State, objection: Objection, inspector: Inspector, frontend: Frontend) -> None:
    """Take the proposal back, so that the next one respects the objection."""
    if objection.edited:
        try:
            suggestions = _edited(state, inspector, objection.edited)
        except (DoctorError, OSError) as error:
            frontend.notice(f"That edit cannot be made: {error}.")
            suggestions = [with_fix_first(step) for step in state.proposal]
        state.options = state.options.model_copy(update={"suggestions": suggestions})
        state.refuted += [state.proposal[at] for at, new in objection.edited.items() if not new]
    else:
        state.options = limited(state.options, objection.wish, *limits_in(objection.wish))
        barred = [step for step in state.proposal if not step.suits(state.options)]
        guessed = [step for step in state.proposal if step.finding.confidence != "proven"]
        state.refuted += barred or guessed or state.proposal
    state.proposal = []


def _edited(state: State, inspector: Inspector, edited: dict[int, list[Change]]) -> list[Finding]:
    """The user's own changes pass the same policy as any other."""
    findings = []
    steps = list(state.steps)
    for at, step in enumerate(state.proposal):
        if changes := edited.get(at):
            planner = Planner(inspector, state.options, steps, [])
            own = Fix(kind=step.fix.kind, safety="tradeoff", summary="Your edit", changes=changes)
            fix, after = planner.vetted(own)
            stays = any(found.cause == step.finding.cause for found in planner.examine(after))
            if not fix.diff or (stays and fix.safety != "risky"):
                raise DoctorError("it leaves the fault as it is")
            step = Step(finding=step.finding.model_copy(update={"fixes": []}), fix=fix)
        if changes != []:
            steps.append(step)
            findings.append(with_fix_first(step))
    return findings
