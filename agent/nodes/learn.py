"""Stores a verified repair, so that it is recalled for the same error."""

from load_doctor.agent.runs.repair_context import RepairContext
from load_doctor.agent.state import State
from load_doctor.tools.domain.findings import Fix
from load_doctor.tools.domain.report import RootError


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
        model=context.planner_for(state).model,
    )
