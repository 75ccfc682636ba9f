"""The nodes that act: apply, relaunch, verify, learn and conclude."""

from load_doctor.agent import forms, reading
from load_doctor.agent.answer import with_fix_first
from load_doctor.agent.bench import Bench
from load_doctor.agent.diagnosis import model_of, planner_of
from load_doctor.agent.frontend import Proposal
from load_doctor.agent.result import Attempt, Outcome
from load_doctor.agent.state import State, changes_of
from load_doctor.tools.changes.kinds import CheckpointChange, FetchFile, InstallChange
from load_doctor.tools.errors import DoctorError
from load_doctor.tools.findings import Finding, Fix
from load_doctor.tools.forms.script_trial import ScriptTrial
from load_doctor.tools.launch import symptoms
from load_doctor.tools.launch.symptoms import Rejected
from load_doctor.tools.launch.trial import Trial
from load_doctor.tools.launch.verify import verify as climb
from load_doctor.tools.report.model import Report, RootError
from load_doctor.tools.report.read import read_file

_ADVICE = {
    symptoms.DEGENERATE: "Restore the weights, config and tokenizer from a copy known to be good. "
    "For random test weights, give --untrained",
    symptoms.STALLED: "If it is only slow, give a longer --timeout",
}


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
    try:
        if not trial.wait(lambda stage: bench.frontend.progress(f"launch {number}: {stage}")):
            _fail(state, bench, trial, None)
    except Rejected as rejected:
        _fail(state, bench, trial, rejected)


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
    except Rejected as rejected:
        _fail(state, bench, trial, rejected)
        return
    bench.stop()
    _note_attempt(
        state, trial, "verified", ", ".join([f"ready in {trial.ready_after:.0f} s", *seen])
    )
    state.status = "fixed" if state.steps else "healthy"
    state.steps = [step.borne_out() for step in state.steps]
    state.findings = [f for f in state.findings if f.severity == "warning"]
    state.needs = []
    if state.options.untrained:
        state.notes.append("With --untrained, whether the output makes sense was not tested.")


def _note_attempt(state: State, trial: Trial, outcome: Outcome, detail: str) -> None:
    changes = [step.fix.summary for step in state.steps]
    seconds = round(trial.process.seconds, 1)
    state.attempts.append(Attempt(changes=changes, outcome=outcome, seconds=seconds, detail=detail))
    state.launched = list(state.steps)


def _fail(state: State, bench: Bench, trial: Trial, rejected: Rejected | None) -> None:
    bench.stop()
    before, report = state.report, _report(trial, rejected, bench)
    outcome: Outcome = "failed"
    if rejected:
        outcome = "timed-out" if rejected.kind == symptoms.STALLED else "unverified"
        state.symptom = _symptom(rejected)
    same = before is not None and _signature(before) == _signature(report)
    if before and state.steps and not rejected:
        outcome = "same-error" if same else "new-error"
    fresh = [step for step in state.steps if step not in (state.launched or [])]
    _note_attempt(state, trial, outcome, str(report.error)[:400])
    state.report = report
    reading.intake(state)
    if rejected and rejected.kind == symptoms.DEGENERATE:
        _take_back_choice(state)
    guessed = [step for step in fresh if step.finding.confidence != "proven"]
    if guessed and (same or outcome == "timed-out") and guessed[0] in state.steps:
        _take_back(state, state.steps.index(guessed[0]))
        state.report = before or report


def _take_back_choice(state: State) -> None:
    """Nonsense refutes the latest repair that was one reading of the checkpoint among several."""
    for index, step in reversed(list(enumerate(state.steps))):
        edits = any(isinstance(change, CheckpointChange) for change in step.fix.changes)
        if edits and len(step.finding.fixes) > 1:
            _take_back(state, index)
            return


def _take_back(state: State, index: int) -> None:
    """The steps after it were worked out from it, and are worked out again."""
    state.refuted.append(state.steps[index])
    state.steps = state.steps[:index]
    state.launched = list(state.steps)


def _report(trial: Trial, rejected: Rejected | None, bench: Bench) -> Report:
    try:
        report = read_file(str(trial.process.log))
    except DoctorError:
        report = Report()
    error, text = report.error, report.text
    crashed = error is not None and report.kind == "failure"
    if rejected and not (crashed and rejected.kind == symptoms.REQUEST):
        error = RootError(type=rejected.kind, message=rejected.detail)
        # Only for a stall does the log say more; elsewhere it is that of a start that went well.
        report = Report(error=error, text=f"{text}\n" * (rejected.kind == symptoms.STALLED) + str(error))
    elif error is None:
        code = trial.process.exit_code
        ended = "Killed" if code == 137 else f"the engine ended with exit code {code}"
        report = Report(error=RootError(message=ended), text=f"{text}\n{ended}")
    version = bench.inspector.original.abilities.version or report.version
    return report.model_copy(update={"engine": trial.engine.name, "version": version})


def _signature(report: Report) -> str:
    """The root error without its numbers, which differ from one launch to the next."""
    return "".join(c for c in str(report.error)[:300] if not c.isdigit())


def _symptom(rejected: Rejected) -> Finding:
    code, family = symptoms.FINDINGS[rejected.kind]
    advice = _ADVICE.get(rejected.kind)
    return Finding(
        code=code,
        family=family,
        confidence="proven",
        cause=f"The engine started, but {rejected.detail}",
        fixes=[Fix(kind="other", safety="manual", summary=advice)] if advice else [],
    )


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
    patched = state.unlaunchable and not state.status and not any(f.blocks_launch for f in state.findings)
    if patched or state.status in ("fixed", "healthy"):
        forms.deliver(state, bench.inspector, bench.make(state.steps))
        return
    state.status, state.final = "not-fixed", None
    failed = [step.fix.changes for step in state.refuted]
    state.findings = [
        f.model_copy(update={"fixes": [fix for fix in f.fixes if fix.changes not in failed]})
        for f in state.findings
    ]
    state.notes += [f"Tried, and taken back: {step.fix.summary}." for step in state.refuted]
    if len(state.attempts) >= state.options.max_attempts:
        state.notes.append(f"Stopped at --max-attempts {state.options.max_attempts}.")
    if state.options.keep and state.findings:
        state.notes.append(f"No repair that gives up {', '.join(state.options.keep)} was tried.")
    bench.run.journal.undo()
