"""From changes that no rule wrote to a step in the plan, or to the reason why not."""

from collections.abc import Sequence
from dataclasses import replace

from load_doctor.agent.investigator import guard
from load_doctor.agent.planning.planner import Planner
from load_doctor.knowledge.policy import identity
from load_doctor.tools.domain.change import Change
from load_doctor.tools.domain.errors import DoctorError
from load_doctor.tools.domain.findings import Finding, Fix, FixKind
from load_doctor.tools.secrets import printable

_KINDS: dict[str, FixKind] = {
    "source": "source",
    "packages": "package",
    "json": "config",
    "args": "args",
    "env": "env",
}


def adopted(planner: Planner, finding: Finding, proposed: Sequence[Change]) -> Planner:
    """A copy of the planner with the changes in its proposal. `DoctorError` says why not."""
    before = planner.facts
    changes = [guard.completed(change, before) for change in proposed]
    if planner.has_tried(changes):
        raise DoctorError("these very changes have been tried, or refused by the user")
    guard.check(changes, before)
    ops = {change.op for change in changes}
    fix, after = planner.vetted(
        Fix(
            kind=next((kind for op, kind in _KINDS.items() if op in ops), "checkpoint"),
            # What a flag or a value costs is unknown when no rule chose it.
            safety="safe" if ops <= {"tensors", "fetch"} else "tradeoff",
            summary=finding.fixes[0].summary,
            changes=changes,
        )
    )
    _check_diff(fix.diff)
    faults = [found for found in planner.examine(after) if found.blocks_launch]
    # An edit of the files may bring an older fault to light. A flag can only cause one.
    known = {found.code for found in planner.blockers}
    caused = ops <= {"args", "env"} and any(found.code not in known for found in faults)
    trial = replace(planner, proposal=list(planner.proposal))
    if caused or not trial.guess([finding.model_copy(update={"fixes": [fix]})]):
        causes = "; ".join(found.cause for found in faults[:3])
        raise DoctorError(f"with this change the rules prove: {causes}")
    # A rename can make a weight look like a leftover, which the rules would then drop.
    identity.check_tensors(before, trial.facts)
    return trial


def _check_diff(diff: str) -> None:
    if not diff:
        raise DoctorError("this changes nothing; look at the examples for the fields of each op")
    if any(line.startswith("+") and printable(line) != line for line in diff.split("\n")):
        raise DoctorError("the user would be shown a part of it masked, and could not review it")
