"""When `fix` rehearses a load, and what it does with the result."""

import threading

from load_doctor.agent.planning.planner import Planner
from load_doctor.agent.runs.context import Context
from load_doctor.agent.state import State, changes_of
from load_doctor.knowledge.rules.tensors import rehearsed
from load_doctor.tools.domain.report import Report, RootError
from load_doctor.tools.trial.symptoms import SKIPPED, Rejected

QUICK_BYTES = 2 << 30
_PLAIN = ("tensor-names-wrapped", "flag-misspelt", "flag-replaced", "switch-given-value")
"""Faults with one repair, which a rehearsal could only confirm."""


def start_if_useful(state: State, context: Context) -> None:
    """Once something is known to be wrong, a rehearsal is likely to save a launch."""
    rehearser = context.inspector.rehearser
    if rehearser.live or not (state.report or context.planner_for(state).blockers):
        return
    rehearser.live = bool(state.report) or not _better_launched(context.planner_for(state))
    context.planner = None


def _better_launched(planner: Planner) -> bool:
    """Whether the repair is plain, and the launch takes little longer than importing the engine."""
    facts = planner.facts
    size = sum(facts.checkpoint.files[name].size for name in facts.checkpoint.loaded)
    if not facts.engine.loader.rehearsal_driver or not 0 < size <= QUICK_BYTES:
        return False
    planner.repair_proven()
    return not planner.blockers and all(
        step.finding.code in _PLAIN and step.fix.safety == "safe" for step in planner.proposal
    )


def start_beside_launch(state: State, context: Context) -> None:
    """A launch that looks healthy does not wait for it. The engine takes longer to start."""
    context.inspector.rehearser.live = True
    facts = context.inspector.facts(changes_of(state.steps))
    threading.Thread(target=lambda: facts.rehearsal, daemon=True).start()


def confirm(state: State, context: Context) -> None:
    """Rejects an engine that started although tensors are missing or have the wrong shape."""
    changes = changes_of(state.steps)
    facts = context.inspector.facts(changes)
    if facts.rehearsal.refusal:
        context.inspector.rehearser.withdraw(context.inspector.launch(facts))
    elif fault := next((f for f in rehearsed.check(facts) if f.blocks_launch), None):
        raise Rejected(SKIPPED, f"not on the whole model: {fault.cause.partition('. ')[0]}")


def refusal_report(planner: Planner) -> Report | None:
    """What a launch would log, if an error in the rehearsal is all that stands in its way."""
    if {finding.code for finding in planner.blockers} != {rehearsed.REFUSED}:
        return None
    from load_doctor.tools.logs.read import read_text

    facts, refusal = planner.facts, planner.facts.rehearsal.refusal
    assert refusal
    trace = [
        f'  File "{frame.file}", line {frame.line}, in {frame.function}\n    {frame.code}'
        for frame in refusal.frames
    ]
    lines = ["Traceback (most recent call last):", *trace] if trace else []
    report = read_text("\n".join([*lines, str(refusal)]))
    error = report.error or RootError(type=refusal.type or None, message=refusal.message)
    known = {"engine": facts.engine.name, "version": facts.version, "kind": "failure"}
    return report.model_copy(update={**known, "error": error})
