"""From changes that no rule wrote to a step in the plan, or to the reason why not."""

from collections.abc import Sequence
from dataclasses import replace

from load_doctor.agent.investigator import guard
from load_doctor.agent.planning.planner import Planner
from load_doctor.knowledge.operators import expand
from load_doctor.knowledge.policy import identity
from load_doctor.tools.domain.change import Change
from load_doctor.tools.domain.errors import DoctorError
from load_doctor.tools.domain.findings import Finding, Fix, FixKind, OperatorCall
from load_doctor.tools.facts import Facts
from load_doctor.tools.secrets import printable

_KINDS: dict[str, FixKind] = {
    "source": "source",
    "packages": "package",
    "json": "config",
    "args": "args",
    "env": "env",
}
SPELT_OUT = {
    *("set_option", "drop_option", "rename_option", "respell_value", "set_variable"),
    *("unset_variable", "set_config", "remove_config", "hide_files", "install_packages"),
    *("map_tensors", "rename_tensors", "drop_tensors", "set_gguf_metadata"),
}
"""Operators that only turn their arguments into a change, which the guard must therefore see."""


def vetted(
    planner: Planner, summary: str, proposed: Sequence[Change], calls: Sequence[OperatorCall]
) -> tuple[Fix, Facts]:
    """One fix from the operators' changes and then the model's own, as the policy grades it."""
    changes: list[Change] = []
    for call in calls:
        facts = planner.view(changes)
        fixes = expand(call, facts)
        untried = (fix for fix in fixes if fix.changes and not planner.has_tried(fix.changes))
        if (chosen := next(untried, None)) is None:
            advice = "".join(f". {fix.summary}" for fix in fixes[:1] if not fix.changes)
            raise DoctorError(f"{call.name} finds nothing new to change here{advice}")
        guard.check(chosen.changes if call.name in SPELT_OUT else [], facts)
        changes += chosen.changes
    facts = planner.view(changes) if changes else planner.facts
    own = [guard.completed(change, facts) for change in proposed]
    guard.check(own, facts)
    ops = {change.op for change in (*changes, *own)}
    fix, after = planner.vetted(
        Fix(
            kind=next((kind for op, kind in _KINDS.items() if op in ops), "checkpoint"),
            # What a flag or a value costs is unknown when no rule chose it.
            safety="safe" if ops <= {"tensors", "fetch"} else "tradeoff",
            summary=summary,
            changes=[*changes, *own],
        )
    )
    _check_diff(fix.diff)
    return fix, after


def adopted(
    planner: Planner, finding: Finding, proposed: Sequence[Change], calls: Sequence[OperatorCall]
) -> Planner:
    """A copy of the planner with the changes in its proposal. `DoctorError` says why not."""
    before = planner.facts
    fix, after = vetted(planner, finding.fixes[0].summary, proposed, calls)
    if planner.has_tried(fix.changes):
        raise DoctorError("these very changes have been tried, or refused by the user")
    faults = [found for found in planner.examine(after) if found.blocks_launch]
    # A repair may bring a later fault to light. In a launch that had none, a flag has caused it.
    flags_only = {change.op for change in fix.changes} <= {"args", "env"}
    caused = flags_only and not planner.blockers and bool(faults)
    trial = replace(planner, proposal=list(planner.proposal))
    if caused or not trial.guess([finding.model_copy(update={"fixes": [fix]})]):
        causes = "; ".join(found.cause for found in faults[:3])
        raise DoctorError(f"with this change the rules prove: {causes}. Mend that in the same call")
    # A rename can make a weight look like a leftover, which the rules would then drop.
    identity.check_tensors(before, trial.facts)
    return trial


def _check_diff(diff: str) -> None:
    if not diff:
        raise DoctorError("this changes nothing; look at the examples for the fields of each op")
    if any(line.startswith("+") and printable(line) != line for line in diff.split("\n")):
        raise DoctorError("the user would be shown a part of it masked, and could not review it")
