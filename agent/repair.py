"""The nodes that act: apply, relaunch, verify, learn and conclude."""

from concurrent.futures import ThreadPoolExecutor

from load_doctor.agent import launch_files, reading
from load_doctor.agent.answer import with_fix_first
from load_doctor.agent.attempts import note_attempt, note_failure, note_lost_error
from load_doctor.agent.diagnosis import model_of, planner_of
from load_doctor.agent.frontend import Proposal
from load_doctor.agent.runs.repair_context import RepairContext
from load_doctor.agent.state import INVESTIGATED, State, changes_of
from load_doctor.tools.domain.change import FetchFile, InstallChange
from load_doctor.tools.domain.errors import DoctorError
from load_doctor.tools.domain.findings import Fix
from load_doctor.tools.domain.report import RootError
from load_doctor.tools.launchers.trials.script import ScriptTrial
from load_doctor.tools.trial.symptoms import ADDRESS, Rejected
from load_doctor.tools.trial.verify import verify as climb


def proposal_of(state: State, context: RepairContext) -> Proposal:
    """Raises if the changes could not be made, so that nobody is asked in vain."""
    needs = {need for step in state.proposal for need in step.needs} - set(state.options.allow)
    changes = changes_of([*state.steps, *state.proposal])
    proposal = Proposal(
        findings=[with_fix_first(step) for step in state.proposal],
        needs=sorted(needs),
        allowed=not needs and all(step.needs for step in state.proposal),
        notes=context.applier.costs(changes),
        edits=launch_files.preview(context.inspector, context.applier.preview(changes), changes),
    )
    return Proposal.model_validate(context.vault.masked(proposal.model_dump(mode="json")))


def refuse(state: State, proposal: Proposal) -> None:
    """No to a risky guess leaves the other guesses to try. Any other No ends the run."""
    flags = "--yes" + f" --allow {','.join(proposal.needs)}" * bool(proposal.needs)
    guess = state.proposal[0]
    if (
        proposal.needs
        and guess.finding.confidence != "proven"
        and guess.finding.code != INVESTIGATED
    ):
        state.declined.append(guess)
        state.proposal = []
        state.notes.append(f"Not tried, since it needs {flags}: {guess.fix.summary.rstrip('.')}.")
    else:
        state.status = "not-fixed"
        state.needs = [f"The changes were not approved. To approve beforehand, give {flags}."]


def refute_proposal(state: State, why: str) -> None:
    """Fetching and installing are what can fail. With neither, the whole proposal is at fault."""
    hard = FetchFile | InstallChange
    blamed = [s for s in state.proposal if any(isinstance(c, hard) for c in s.fix.changes)]
    state.refuted += blamed or state.proposal
    state.proposal = []
    state.notes.append(f"A change could not be made: {why}.")


def apply(state: State, context: RepairContext) -> None:
    try:
        context.make([*state.steps, *state.proposal])
    except (DoctorError, OSError) as error:
        context.run.journal.undo()
        context.make(state.steps)
        refute_proposal(state, str(error))
    else:
        state.steps, state.proposal = [*state.steps, *state.proposal], []


def relaunch(state: State, context: RepairContext) -> None:
    call = context.make(state.steps)
    state.symptom = None
    number = len(state.attempts) + 1
    context.trial = trial = launch_files.open_trial(
        state, context.inspector, call, context.run.log(number)
    )
    # Off the main thread: a signal raised inside a native import can end the process
    # before it can roll back.
    with ThreadPoolExecutor(1) as pool:
        pool.submit(reading.recall, state, context.frontend.notice).result()
    try:
        if trial.wait(lambda stage: context.frontend.progress(f"launch {number}: {stage}")):
            return
    except Rejected as rejected:
        note_failure(state, context, trial, rejected)
        return
    if note_lost_error(state, context, trial):
        relaunch(state, context)
    else:
        note_failure(state, context, trial, None)


def verify(state: State, context: RepairContext) -> None:
    trial = context.trial
    if trial is None:
        return
    context.frontend.progress(f"launch {len(state.attempts) + 1}: testing the answers")
    try:
        if isinstance(trial, ScriptTrial):
            seen = trial.verify()
        else:
            seen = climb(trial, state.options.request, state.options.untrained)
        # The trial had an address of its own, and the user's may have been taken meanwhile.
        if problem := context.inspector.facts(changes_of(state.steps)).address:
            raise Rejected(ADDRESS, f"its own address cannot be used: {problem.detail}")
    except Rejected as rejected:
        note_failure(state, context, trial, rejected)
        return
    context.stop()
    note_attempt(
        state, trial, "verified", ", ".join([f"ready in {trial.ready_after:.0f} s", *seen])
    )
    state.status = "fixed" if state.steps else "healthy"
    state.steps = [step.borne_out() for step in state.steps]
    state.findings = [f for f in state.findings if f.severity == "warning"]
    state.needs = []
    if state.options.untrained:
        state.notes.append("With --untrained, whether the output makes sense was not tested.")


def learn(state: State, context: RepairContext) -> None:
    from load_doctor.knowledge.recall import api

    if not state.steps:
        return
    finding = state.steps[0].finding
    error = state.error and RootError(type=state.error.type, message=state.error.message)
    masked = context.vault.masked
    api.learn(
        error=masked(str(error or finding.cause)),
        cause=masked(finding.cause),
        code=finding.code,
        family=finding.family,
        fixes=[Fix.model_validate(masked(s.fix.model_dump(mode="json"))) for s in state.steps],
        run=context.run.name,
        notice=context.frontend.notice,
        model=model_of(planner_of(state, context).facts),
    )


def conclude(state: State, context: RepairContext) -> None:
    """Without a verified repair, everything is rolled back."""
    patched = (
        state.unlaunchable and not state.status and not any(f.blocks_launch for f in state.findings)
    )
    if patched or state.status in ("fixed", "healthy"):
        launch_files.deliver(state, context.inspector, context.make(state.steps))
        return
    reading.recall(state, context.frontend.notice)
    state.status, state.final = "not-fixed", None
    failed = [step.fix.changes for step in state.refuted]
    state.findings = [
        f.model_copy(update={"fixes": [fix for fix in f.fixes if fix.changes not in failed]})
        for f in state.findings
    ]
    tried = {summary for attempt in state.attempts for summary in attempt.changes}
    state.notes += [
        f"{'Tried, and taken back' if summary in tried else 'Set aside'}: {summary.rstrip('.')}."
        for summary in (step.fix.summary for step in state.refuted)
    ]
    if len(state.attempts) >= state.options.max_attempts:
        state.notes.append(f"Stopped at --max-attempts {state.options.max_attempts}.")
    if state.options.keep and state.findings:
        state.notes.append(f"No repair that gives up {', '.join(state.options.keep)} was tried.")
    context.run.journal.undo()
