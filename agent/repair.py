"""The nodes that act: apply, relaunch, verify, learn and conclude."""

from concurrent.futures import ThreadPoolExecutor

from load_doctor.agent import forms, reading
from load_doctor.agent.answer import with_fix_first
from load_doctor.agent.attempts import note_attempt, note_failure, note_lost_error
from load_doctor.agent.bench import Bench
from load_doctor.agent.diagnosis import model_of, planner_of
from load_doctor.agent.frontend import Proposal
from load_doctor.agent.state import INVESTIGATED, State, changes_of
from load_doctor.tools.changes.kinds import FetchFile, InstallChange
from load_doctor.tools.errors import DoctorError
from load_doctor.tools.findings import Fix
from load_doctor.tools.forms.script_trial import ScriptTrial
from load_doctor.tools.launch.symptoms import ADDRESS, Rejected
from load_doctor.tools.launch.verify import verify as climb
from load_doctor.tools.report.model import RootError


def proposal_of(state: State, bench: Bench) -> Proposal:
    """Raises if the changes could not be made, so that nobody is asked in vain."""
    needs = {need for step in state.proposal for need in step.needs} - set(state.options.allow)
    changes = changes_of([*state.steps, *state.proposal])
    proposal = Proposal(
        findings=[with_fix_first(step) for step in state.proposal],
        needs=sorted(needs),
        allowed=not needs and all(step.needs for step in state.proposal),
        notes=bench.workshop.costs(changes),
        edits=forms.preview(bench.inspector, bench.workshop.preview(changes), changes),
    )
    return Proposal.model_validate(bench.vault.masked(proposal.model_dump(mode="json")))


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


def apply(state: State, bench: Bench) -> None:
    try:
        bench.make([*state.steps, *state.proposal])
    except (DoctorError, OSError) as error:
        bench.run.journal.undo()
        bench.make(state.steps)
        refute_proposal(state, str(error))
    else:
        state.steps, state.proposal = [*state.steps, *state.proposal], []


def relaunch(state: State, bench: Bench) -> None:
    call = bench.make(state.steps)
    state.symptom = None
    number = len(state.attempts) + 1
    bench.trial = trial = forms.open_trial(state, bench.inspector, call, bench.run.log(number))
    # Off the main thread: a signal raised inside a native import can end the process
    # before it can roll back.
    with ThreadPoolExecutor(1) as pool:
        pool.submit(reading.recall, state, bench.frontend.notice).result()
    try:
        if trial.wait(lambda stage: bench.frontend.progress(f"launch {number}: {stage}")):
            return
    except Rejected as rejected:
        note_failure(state, bench, trial, rejected)
        return
    if note_lost_error(state, bench, trial):
        relaunch(state, bench)
    else:
        note_failure(state, bench, trial, None)


def verify(state: State, bench: Bench) -> None:
    trial = bench.trial
    if trial is None:
        return
    bench.frontend.progress(f"launch {len(state.attempts) + 1}: testing the answers")
    try:
        if isinstance(trial, ScriptTrial):
            seen = trial.verify()
        else:
            seen = climb(trial, state.options.request, state.options.untrained)
        # The trial had an address of its own, and the user's may have been taken meanwhile.
        if problem := bench.inspector.facts(changes_of(state.steps)).address:
            raise Rejected(ADDRESS, f"its own address cannot be used: {problem.detail}")
    except Rejected as rejected:
        note_failure(state, bench, trial, rejected)
        return
    bench.stop()
    note_attempt(
        state, trial, "verified", ", ".join([f"ready in {trial.ready_after:.0f} s", *seen])
    )
    state.status = "fixed" if state.steps else "healthy"
    state.steps = [step.borne_out() for step in state.steps]
    state.findings = [f for f in state.findings if f.severity == "warning"]
    state.needs = []
    if state.options.untrained:
        state.notes.append("With --untrained, whether the output makes sense was not tested.")


def learn(state: State, bench: Bench) -> None:
    from load_doctor.knowledge.recall import api

    if not state.steps:
        return
    finding = state.steps[0].finding
    error = state.error and RootError(type=state.error.type, message=state.error.message)
    masked = bench.vault.masked
    api.learn(
        error=masked(str(error or finding.cause)),
        cause=masked(finding.cause),
        code=finding.code,
        family=finding.family,
        fixes=[Fix.model_validate(masked(s.fix.model_dump(mode="json"))) for s in state.steps],
        run=bench.run.name,
        notice=bench.frontend.notice,
        model=model_of(planner_of(state, bench).facts),
    )


def conclude(state: State, bench: Bench) -> None:
    """Without a verified repair, everything is rolled back."""
    patched = (
        state.unlaunchable and not state.status and not any(f.blocks_launch for f in state.findings)
    )
    if patched or state.status in ("fixed", "healthy"):
        forms.deliver(state, bench.inspector, bench.make(state.steps))
        return
    reading.recall(state, bench.frontend.notice)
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
    bench.run.journal.undo()
