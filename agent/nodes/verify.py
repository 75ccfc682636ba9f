"""Tests that the engine which started really serves the model."""

from pathlib import Path

from load_doctor.agent import rehearsing
from load_doctor.agent.planning import bisection
from load_doctor.agent.runs.attempts import note_attempt, note_failure
from load_doctor.agent.runs.repair_context import RepairContext
from load_doctor.agent.state import Options, Phase, State, changes_of
from load_doctor.tools.facts import Facts
from load_doctor.tools.launchers.trials.script import ScriptTrial
from load_doctor.tools.trial.symptoms import ADDRESS, Rejected
from load_doctor.tools.trial.trial import Trial
from load_doctor.tools.trial.verifiers.verdict import Verification, not_checked
from load_doctor.tools.trial.verify import verify as verify_server


def verify(state: State, context: RepairContext) -> Phase:
    trial = context.trial
    if trial is None:
        return "inspect"
    context.frontend.progress(f"launch {len(state.attempts) + 1}: testing the answers")
    try:
        rehearsing.confirm(state, context)
        facts = context.inspector.facts(changes_of(state.steps))
        verification = _verification(trial, facts, state.options)
        state.verified = verification.coverage
        verification.raise_first_failure()
        # The trial had an address of its own, and the user's may have been taken meanwhile.
        if problem := facts.address:
            raise Rejected(ADDRESS, f"its own address cannot be used: {problem.detail}")
    except Rejected as rejected:
        note_failure(state, context, trial, rejected)
        return "inspect"
    context.stop()
    seen = [f"ready in {trial.ready_after:.0f} s", *verification.seen]
    note_attempt(state, trial, "verified", ", ".join(seen))
    if bisection.narrows(state):
        return "inspect"
    state.status = "fixed" if state.steps else "healthy"
    state.steps = [step.confirmed() for step in state.steps]
    state.findings = [f for f in state.findings if f.severity == "warning"]
    said = {finding.code for finding in state.findings}
    state.findings += [finding for finding in verification.warnings if finding.code not in said]
    state.needs = []
    if state.options.untrained:
        state.notes.append("With --untrained, whether the output makes sense was not tested.")
    return "learn"


def _verification(trial: Trial, facts: Facts, options: Options) -> Verification:
    service = facts.service
    if not isinstance(trial, ScriptTrial):
        folder = Path(facts.call.command.cwd)
        return verify_server(trial, service, options.request, options.untrained, folder)
    untried = not_checked("a script has no server to send a request to")
    parts = service.parts()[bool(service.task) :]
    return Verification(trial.verify().verdicts | dict.fromkeys(parts, untried))
