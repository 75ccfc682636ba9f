"""From the graph's state to the result that front ends show."""

from load_doctor.agent.merge import rank
from load_doctor.agent.result import Result
from load_doctor.agent.state import State, Step
from load_doctor.tools.domain.findings import Finding
from load_doctor.tools.vault import Vault


def with_fix_first(step: Step) -> Finding:
    others = [fix for fix in step.finding.fixes if fix.changes != step.fix.changes]
    return step.finding.model_copy(update={"fixes": [step.fix, *others]})


def answer(state: State) -> Result:
    """Every text in it is masked."""
    steps = [*state.steps, *state.proposal]
    repaired = [with_fix_first(step) for step in steps]
    refused = state.proposal and not any(finding.blocks_launch for finding in state.findings)
    # What stands in the way of a repair comes before what could have been repaired.
    lead = state.findings if state.status == "not-fixed" and not refused else repaired
    result = Result(
        status=state.status or "unknown",
        run=state.run,
        engine=state.engine,
        error=state.error,
        findings=rank([*repaired, *state.findings], lead),
        coverage=state.coverage,
        memory=state.memory,
        similar=state.similar,
        attempts=state.attempts,
        command=state.final.argv if state.final else [],
        env=state.final.env if state.final else {},
        diff="\n".join(step.fix.diff for step in steps if step.fix.diff),
        edits=state.edits,
        needs=state.needs,
        usage=state.usage,
        notes=list(dict.fromkeys(state.notes)),
    )
    vault = Vault.of(state.command) if state.command else Vault()
    return Result.model_validate(vault.masked(result.model_dump(mode="json")))
