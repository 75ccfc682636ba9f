"""What a launch has taught: a new error keeps a change, and the same error takes it back."""

from load_doctor.agent.planning import bisection
from load_doctor.agent.result import Attempt, Outcome
from load_doctor.agent.runs.repair_context import RepairContext
from load_doctor.agent.state import State, signature_of
from load_doctor.tools.domain.change import CheckpointChange
from load_doctor.tools.domain.errors import DoctorError
from load_doctor.tools.domain.report import Report, RootError
from load_doctor.tools.logs.read import read_file
from load_doctor.tools.trial import symptoms
from load_doctor.tools.trial.symptoms import Rejected
from load_doctor.tools.trial.trial import Trial

_LOST = "it ended before it wrote why"
_QUICK = 30
"""Seconds that a launch may take and be repeated for the sake of its log."""


def note_attempt(state: State, trial: Trial, outcome: Outcome, detail: str) -> None:
    changes = [step.fix.summary for step in state.steps]
    seconds = round(trial.process.seconds, 1)
    state.attempts.append(Attempt(changes=changes, outcome=outcome, seconds=seconds, detail=detail))
    state.launched = list(state.steps)


def note_lost_error(state: State, context: RepairContext, trial: Trial) -> bool:
    """True if the engine's last lines were lost, and one more launch would soon show them."""
    context.stop()
    again = bool(state.attempts) and state.attempts[-1].detail == _LOST
    room = len(state.attempts) + 1 < state.options.max_attempts
    quick = trial.process.exit_code == 1 and trial.process.seconds < _QUICK
    if again or not (trial.engine.logs.loses_end and room and quick) or _logged(trial).error:
        return False
    launched = state.launched
    note_attempt(state, trial, "failed", _LOST)
    state.launched = launched
    return True


def note_failure(
    state: State, context: RepairContext, trial: Trial, rejected: Rejected | None
) -> None:
    context.stop()
    before, report = state.report, _report(trial, rejected, context)
    outcome: Outcome = "failed"
    if rejected:
        outcome = "timed-out" if rejected.kind == symptoms.STALLED else "unverified"
        state.symptom = rejected.finding
    same = before is not None and signature_of(before) == signature_of(report)
    if before and state.steps and not rejected:
        outcome = "same-error" if same else "new-error"
    fresh = [step for step in state.steps if step not in (state.launched or [])]
    note_attempt(state, trial, outcome, str(report.error)[:400])
    state.take_report(report)
    if rejected and rejected.kind == symptoms.DEGENERATE:
        _take_back_choice(state)
    guessed = [step for step in fresh if step.finding.confidence != "proven"]
    useless = same or outcome == "timed-out"
    if guessed and guessed[0] in state.steps and (useless or bisection.splits(state, guessed[0])):
        _take_back(state, state.steps.index(guessed[0]))
        state.report = before or report


def _take_back_choice(state: State) -> None:
    """Degenerate output refutes the latest checkpoint repair that had an alternative."""
    for index, step in reversed(list(enumerate(state.steps))):
        edits = any(isinstance(change, CheckpointChange) for change in step.fix.changes)
        if edits and len(step.finding.fixes) > 1:
            _take_back(state, index)
            return


def _take_back(state: State, index: int) -> None:
    """Later steps were planned on top of it, so they are planned again."""
    state.refuted.append(state.steps[index])
    state.steps = state.steps[:index]
    state.launched = list(state.steps)


def _logged(trial: Trial) -> Report:
    try:
        return read_file(str(trial.process.log))
    except DoctorError:
        return Report()


def _report(trial: Trial, rejected: Rejected | None, context: RepairContext) -> Report:
    report = _logged(trial)
    error, text = report.error, report.text
    crashed = error is not None and report.kind == "failure"
    if rejected and not (crashed and rejected.logged):
        error = RootError(type=rejected.kind, message=rejected.detail)
        # Only for a stall does the log say more; elsewhere it is that of a start that went well.
        report = Report(
            error=error, text=f"{text}\n" * (rejected.kind == symptoms.STALLED) + str(error)
        )
    elif error is None:
        code = trial.process.exit_code
        ended = "Killed" if code == 137 else f"the engine ended with exit code {code}"
        report = Report(error=RootError(message=ended), text=f"{text}\n{ended}")
    version = context.inspector.original.abilities.version or report.version
    return report.model_copy(update={"engine": trial.engine.name, "version": version})
