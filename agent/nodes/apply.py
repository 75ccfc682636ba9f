"""Makes the approved changes, through the journal."""

from load_doctor.agent.runs.repair_context import RepairContext
from load_doctor.agent.state import State
from load_doctor.tools.domain.change import FetchFile, InstallChange
from load_doctor.tools.domain.errors import DoctorError


def apply(state: State, context: RepairContext) -> None:
    try:
        context.make([*state.steps, *state.proposal])
    except (DoctorError, OSError) as error:
        context.run.journal.undo()
        context.make(state.steps)
        refute_proposal(state, str(error))
    else:
        state.steps, state.proposal = [*state.steps, *state.proposal], []


def refute_proposal(state: State, why: str) -> None:
    """Blames the steps that fetch or install, since those can fail; without any, all steps."""
    hard = FetchFile | InstallChange
    blamed = [s for s in state.proposal if any(isinstance(c, hard) for c in s.fix.changes)]
    state.refuted += blamed or state.proposal
    state.proposal = []
    state.notes.append(f"A change could not be made: {why}.")
