"""Stores a verified repair, so that it is recalled for the same error."""

from load_doctor.agent.runs.repair_context import RepairContext
from load_doctor.agent.state import State
from load_doctor.tools.domain.report import RootError


def learn(state: State, context: RepairContext) -> None:
    from load_doctor.knowledge.recall import api
    from load_doctor.knowledge.recall.repairs import Repair

    if not state.steps:
        return
    finding = state.steps[0].finding
    error = state.error and RootError(type=state.error.type, message=state.error.message)
    repair = Repair(
        error=str(error or finding.cause),
        cause=finding.cause,
        code=finding.code,
        family=finding.family,
        fixes=[step.fix for step in state.steps],
        run=context.run.name,
        model=context.planner_for(state).model,
    )
    masked = Repair.model_validate(context.vault.masked(repair.model_dump(mode="json")))
    api.learn(masked, context.frontend.notice)
