"""When `fix` rehearses a load, and what it does with the result."""

import threading

from load_doctor.agent.planning.planner import Planner
from load_doctor.agent.runs.context import Context
from load_doctor.agent.state import State, changes_of
from load_doctor.knowledge.rules.tensors import rehearsed
from load_doctor.tools.domain.report import Report, RootError
from load_doctor.tools.trial.symptoms import SKIPPED, Rejected


def start_if_useful(state: State, context: Context) -> None:
    """Once something is known to be wrong, a rehearsal is likely to save a launch."""
    rehearser = context.inspector.rehearser
    if not rehearser.live and (state.report or state.steps or context.planner_for(state).blockers):
        rehearser.live, context.planner = True, None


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
