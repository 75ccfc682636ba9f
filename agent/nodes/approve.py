"""Shows the proposed changes, and waits for the user's answer."""

from langgraph.types import interrupt

from load_doctor.agent import launch_edits
from load_doctor.agent.answer import with_fix_first
from load_doctor.agent.frontend import Objection, Proposal
from load_doctor.agent.nodes.apply import refute_proposal
from load_doctor.agent.planning import user_limits
from load_doctor.agent.runs.repair_context import RepairContext
from load_doctor.agent.state import Phase, State, changes_of
from load_doctor.tools.domain.errors import DoctorError


def approve(state: State, context: RepairContext) -> Phase:
    """LangGraph runs it again from the top on resuming, so it changes nothing outside the state."""
    try:
        proposal = _proposal(state, context)
    except DoctorError as error:
        refute_proposal(state, str(error))
        return "inspect"
    said = interrupt(proposal.model_dump(mode="json"))
    if said == "approved":
        return "apply"
    if said == "refused":
        _refuse(state, proposal)
    else:
        objection = Objection.model_validate_json(context.vault.revealed(said))
        user_limits.object_to(state, objection, context.inspector, context.frontend)
    return "conclude" if state.status else "inspect"


def _proposal(state: State, context: RepairContext) -> Proposal:
    """Raises if the changes could not be made, so that nobody is asked in vain."""
    needs = {need for step in state.proposal for need in step.needs} - set(state.options.allow)
    changes = changes_of([*state.steps, *state.proposal])
    proposal = Proposal(
        findings=[with_fix_first(step) for step in state.proposal],
        needs=sorted(needs),
        allowed=not needs and all(step.needs for step in state.proposal),
        notes=context.applier.costs(changes),
        edits=launch_edits.preview(context.inspector, context.applier.preview(changes), changes),
    )
    return Proposal.model_validate(context.vault.masked(proposal.model_dump(mode="json")))


def _refuse(state: State, proposal: Proposal) -> None:
    """Refusing a risky guess leaves the other guesses to try. Any other refusal ends the run."""
    flags = "--yes" + f" --allow {','.join(proposal.needs)}" * bool(proposal.needs)
    guess = state.proposal[0]
    if proposal.needs and guess.finding.confidence != "proven" and guess.finding.origin != "model":
        state.declined.append(guess)
        state.proposal = []
        state.notes.append(f"Not tried, since it needs {flags}: {guess.fix.summary.rstrip('.')}.")
    else:
        state.status = "not-fixed"
        state.needs = [f"The changes were not approved. To approve beforehand, give {flags}."]
