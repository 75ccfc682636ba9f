"""Tests that the engine which started really serves the model."""

from load_doctor.agent import rehearsing
from load_doctor.agent.runs.attempts import note_attempt, note_failure
from load_doctor.agent.runs.repair_context import RepairContext
from load_doctor.agent.state import Phase, State, changes_of
from load_doctor.tools.launchers.trials.script import ScriptTrial
from load_doctor.tools.trial.symptoms import ADDRESS, Rejected
from load_doctor.tools.trial.verify import verify as verify_server


def verify(state: State, context: RepairContext) -> Phase:
    trial = context.trial
    if trial is None:
        return "inspect"
    context.frontend.progress(f"launch {len(state.attempts) + 1}: testing the answers")
    try:
        rehearsing.confirm(state, context)
        if isinstance(trial, ScriptTrial):
            seen = trial.verify()
        else:
            seen = verify_server(trial, state.options.request, state.options.untrained)
        # The trial had an address of its own, and the user's may have been taken meanwhile.
        if problem := context.inspector.facts(changes_of(state.steps)).address:
            raise Rejected(ADDRESS, f"its own address cannot be used: {problem.detail}")
    except Rejected as rejected:
        note_failure(state, context, trial, rejected)
        return "inspect"
    context.stop()
    note_attempt(
        state, trial, "verified", ", ".join([f"ready in {trial.ready_after:.0f} s", *seen])
    )
    state.status = "fixed" if state.steps else "healthy"
    state.steps = [step.confirmed() for step in state.steps]
    state.findings = [f for f in state.findings if f.severity == "warning"]
    state.needs = []
    if state.options.untrained:
        state.notes.append("With --untrained, whether the output makes sense was not tested.")
    return "learn"
