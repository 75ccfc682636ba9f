"""Stores a verified repair, so that it is recalled for the same error."""

from load_doctor.agent.runs.repair_context import RepairContext
from load_doctor.agent.state import State
from load_doctor.tools.domain.report import RootError


def learn(state: State, context: RepairContext) -> None:
    from load_doctor.knowledge.recall import api
    from load_doctor.knowledge.recall.repairs import Repair

    # The rules find their own repairs again. Each other one is stored under what it got past.
    guessed = [step for step in state.steps if step.finding.confidence != "proven" and step.answers]
    lessons = [(step.answers, [step]) for step in guessed]
    if state.steps and not lessons:
        error = state.error and RootError(type=state.error.type, message=state.error.message)
        lessons = [(str(error or state.steps[0].finding.cause), state.steps)]
    for obstacle, steps in lessons:
        repair = Repair(
            error=obstacle,
            cause=steps[0].finding.cause,
            code=steps[0].finding.code,
            family=steps[0].finding.family,
            fixes=[step.fix for step in steps],
            run=context.run.name,
            model=context.planner_for(state).model,
        )
        masked = Repair.model_validate(context.vault.masked(repair.model_dump(mode="json")))
        api.learn(masked, context.frontend.notice)
