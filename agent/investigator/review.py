"""From changes that no rule wrote to a step in the plan, or to the reason why not."""

from collections.abc import Sequence
from dataclasses import replace

from load_doctor.agent.investigator import guard
from load_doctor.agent.planning.planner import Planner
from load_doctor.knowledge.policy import identity
from load_doctor.knowledge.policy.permissions import needs_of
from load_doctor.tools.apply.diff import describe
from load_doctor.tools.domain.change import Change, EditTensors, FetchFile
from load_doctor.tools.domain.errors import DoctorError
from load_doctor.tools.domain.findings import Finding, Fix, FixKind, Keep, Safety
from load_doctor.tools.engines.base import KEPT
from load_doctor.tools.facts import Facts
from load_doctor.tools.secrets import printable

_KINDS: dict[str, FixKind] = {
    "source": "source",
    "packages": "package",
    "json": "config",
    "args": "args",
    "env": "env",
}
_KEPT_KEYS: dict[Keep, tuple[str, ...]] = {
    "context": ("max_position_embeddings", "model_max_length", "max_seq_len", "context_length"),
    "dtype": ("dtype", "torch_dtype"),
}


def adopted(planner: Planner, finding: Finding, proposed: Sequence[Change]) -> Planner:
    """A copy of the planner with the changes in its proposal. `DoctorError` says why not."""
    before, options = planner.facts, planner.options
    changes = [guard.completed(change, before) for change in proposed]
    earlier = (*planner.made, *planner.proposal, *planner.refuted)
    if any(step.fix.changes == changes for step in earlier):
        raise DoctorError("these very changes have been tried, or refused by the user")
    after = guard.vetted(planner, changes)
    _check_diff(describe(before, after, changes))
    if barred := needs_of(changes) & set(options.forbid):
        raise DoctorError(f"the user has ruled out changes of the kind {min(barred)}")
    traded = _given_up(before, after)
    if kept := [name for name in traded if name in options.keep]:
        raise DoctorError(f"the user wants the {kept[0]} left unchanged")
    ops = {change.op for change in changes}
    fix = Fix(
        kind=next((kind for op, kind in _KINDS.items() if op in ops), "checkpoint"),
        safety=_safety(changes),
        summary=finding.fixes[0].summary,
        changes=changes,
        gives_up=next(iter(traded), None),
    )
    faults = [found for found in planner.judge(after) if found.blocks_launch]
    # An edit of the files may bring an older fault to light. A flag can only cause one.
    known = {found.code for found in planner.blockers}
    caused = ops <= {"args", "env"} and any(found.code not in known for found in faults)
    trial = replace(planner, proposal=list(planner.proposal))
    if caused or not trial.guess([finding.model_copy(update={"fixes": [fix]})]):
        causes = "; ".join(found.cause for found in faults[:3])
        raise DoctorError(f"with this change the rules prove: {causes}")
    # The rules' repairs that follow from it count too: they would drop what it made a stranger.
    identity.check_tensors(before, trial.facts)
    return trial


def _check_diff(diff: str) -> None:
    if not diff:
        raise DoctorError("this changes nothing; look at the examples for the fields of each op")
    if any(line.startswith("+") and printable(line) != line for line in diff.split("\n")):
        raise DoctorError("the user would be shown a part of it masked, and could not review it")


def _safety(changes: Sequence[Change]) -> Safety:
    """What a flag or a value costs is unknown when no rule chose it."""
    if needs_of(changes):
        return "risky"
    harmless = EditTensors | FetchFile
    return "safe" if all(isinstance(change, harmless) for change in changes) else "tradeoff"


def _given_up(before: Facts, after: Facts) -> list[Keep]:
    def held(facts: Facts, name: Keep) -> object:
        keys, environ = _KEPT_KEYS.get(name, ()), facts.call.command.environ()
        return (
            [facts.call.get(setting) for setting in KEPT[name]],
            name == "dtype" and facts.call.get("quantization"),
            {k: v for k, v in identity.stated(facts).items() if k.rpartition(".")[2] in keys},
            {k: v for k, v in environ.items() if name == "gpus" and "VISIBLE_DEVICES" in k},
        )

    return [name for name in KEPT if held(before, name) != held(after, name)]
