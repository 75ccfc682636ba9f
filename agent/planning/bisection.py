"""Finds the flag or variable behind a failure that nothing explains, by leaving settings out.

A rehearsal answers quickly, so there each flag is tried. Launches are few, so there settings are
left out in groups: all of them first, then the halves of a group that made a difference.
"""

from collections.abc import Sequence
from contextlib import suppress

from load_doctor.agent.planning.planner import Planner
from load_doctor.agent.state import Bisection, State, Step, signature_of
from load_doctor.knowledge.operators import culprits
from load_doctor.knowledge.policy.arguments import is_essential
from load_doctor.tools.domain.errors import DoctorError
from load_doctor.tools.domain.findings import Finding, Fix
from load_doctor.tools.engines.syntax import Setting
from load_doctor.tools.facts import Facts

CODE = "setting-at-fault"
CODES = {CODE: "The launch fails with a flag or variable, and gets further without it."}
# Without one of these, a trial launch could take far more of the machine than the user gave it.
_LIMITS: tuple[Setting, ...] = (
    "context", "kv_bytes", "memory_fraction", "cpu_offload", "eager",
    "tp", "pp", "dp", "nodes", "device",
)  # fmt: skip


def in_rehearsal(planner: Planner) -> bool:
    """Adds a repair to the proposal, if leaving settings out gets the rehearsal past its error."""
    facts = planner.facts

    def helps(fix: Fix) -> bool:
        return facts.rehearse(fix.changes).improves_on(facts.rehearsal)

    def passes_without(names: Sequence[str]) -> bool:
        return bool(names) and helps(culprits.leave_out(facts, names))

    optional, lossy = _settings(planner)
    flags = [name for name in optional if name.startswith("-")]
    # Other variables need another worker, which takes seconds, so they are first tried together.
    variables = [name for name in optional if name not in flags]
    trials = [*([flag] for flag in (*flags, *lossy)), flags, variables]
    found = next(filter(passes_without, trials), [])
    for name in list(found):
        if passes_without(rest := [other for other in found if other != name]):
            found = rest
    if not found:
        return False
    mended = filter(helps, culprits.mend(facts, found[0])) if len(found) == 1 else ()
    finding = _finding(facts, found, [*mended, culprits.leave_out(facts, found)], known=True)
    return planner.guess([finding.model_copy(update={"origin": "rehearsal"})])


def by_launch(state: State, planner: Planner) -> None:
    """Proposes the next group to leave out, if one is left. A refuted group is cleared."""
    assert state.report
    facts, left, error = planner.facts, _launches_left(state), signature_of(state.report)
    if state.bisection is None or state.bisection.error != error:
        optional, lossy = _settings(planner)
        limits = {argument.name for argument in map(facts.call.argument, _LIMITS) if argument}
        groups = [[name for name in optional if name not in limits], *([name] for name in lossy)]
        state.bisection = Bisection(error=error, groups=[*filter(None, groups)])
    groups, verified = state.bisection.groups, state.bisection.verified
    while groups:
        group = groups[0]
        without = culprits.leave_out(facts, group)
        # The culprit is in the last part of a verified group, so no launch is spent to show that.
        certain = bool(verified) and len(groups) == 1
        if planner.has_tried(without.changes):
            del groups[0]
        elif certain and len(group) > 1 and left > 1:
            groups[:1] = _halves(group)
        else:
            mended = [*culprits.mend(facts, group[0])][:1] if len(group) == 1 and left > 1 else []
            if planner.guess([_finding(facts, group, [*mended, without], bool(verified))]):
                return
            groups[:1] = _halves(group)
    # Neither half was enough by itself.
    if verified:
        planner.guess([_finding(facts, verified, [culprits.leave_out(facts, verified)], True)])


def splits(state: State, step: Step) -> bool:
    """A new error with several settings left out proves nothing: one may just have been needed."""
    if not (state.bisection and _is_group(state.bisection, step)):
        return False
    state.bisection.groups[:1] = _halves(state.bisection.groups[0])
    return True


def narrows(state: State) -> bool:
    """After a verified launch with several settings left out: takes that back, to try half."""
    bisection = state.bisection
    fresh = [step for step in state.steps if step.finding.code == CODE][-1:]
    if not (bisection and fresh and _is_group(bisection, fresh[0])):
        return False
    if _launches_left(state) < 2:
        state.notes.append("A higher --max-attempts would tell which of the settings is at fault.")
        return False
    bisection.verified, bisection.groups = bisection.groups[0], _halves(bisection.groups[0])
    state.steps = state.steps[: state.steps.index(fresh[0])]
    state.launched = list(state.steps)
    return True


def _is_group(bisection: Bisection, step: Step) -> bool:
    return step.finding.code == CODE and bool(bisection.groups) and len(bisection.groups[0]) > 1


def _launches_left(state: State) -> int:
    return state.options.max_attempts - len(state.attempts)


def _halves(group: list[str]) -> list[list[str]]:
    middle = len(group) // 2
    return [group[:middle], group[middle:]] if middle else []


def _settings(planner: Planner) -> tuple[list[str], list[str]]:
    """The user's settings that the policy lets go: freely, and at the loss of a feature."""
    facts, given = planner.facts, planner.inspector.original
    optional, lossy = list[str](), list[str]()
    for name in culprits.settings_of(facts):
        if not is_essential(name) and (given.named(name) or name in given.command.environ()):
            with suppress(DoctorError):
                fix, _ = planner.vetted(culprits.leave_out(facts, [name]))
                (lossy if fix.loses else optional).append(name)
    return optional, lossy


def _finding(facts: Facts, names: list[str], fixes: list[Fix], known: bool = False) -> Finding:
    shown = ", ".join(culprits.shown(facts, name) for name in names)
    which = shown if len(names) == 1 else f"one of {shown}"
    return Finding(
        code=CODE,
        family="arguments",
        confidence="likely" if known else "possible",
        cause=f"The launch {'fails' if known else 'may fail'} because of {which}",
        evidence=[f"log: {str(facts.report.error)[:200]}"] if facts.report else [],
        fixes=fixes,
    )
