"""From findings to a list of steps that leaves no proven fault, worked out before any is made."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import product

from load_doctor.agent.ablation import is_off
from load_doctor.agent.merge import rank
from load_doctor.agent.state import Options, Step, changes_of
from load_doctor.knowledge.operators import expand
from load_doctor.knowledge.policy import Refusal
from load_doctor.knowledge.policy.permissions import needs_of
from load_doctor.knowledge.rules import run_rules
from load_doctor.tools.apply.diff import describe
from load_doctor.tools.domain.change import (
    Change,
    CommandChange,
    EditArgs,
    InstallChange,
    SetEnv,
    SetModel,
)
from load_doctor.tools.domain.errors import DoctorError
from load_doctor.tools.domain.findings import Finding, Fix
from load_doctor.tools.domain.rehearsal import Rehearsal
from load_doctor.tools.domain.report import Report
from load_doctor.tools.facts import Facts
from load_doctor.tools.inspector import Inspector

MAX_STEPS = 40


@dataclass(eq=False, repr=False)
class Planner:
    """Tries each fix on a view of the facts, so that it sees the faults that lie behind a fault."""

    inspector: Inspector
    options: Options
    made: list[Step]
    refuted: list[Step]
    report: Report | None = None
    keeps: Callable[[Finding], bool] | None = None
    proposal: list[Step] = field(default_factory=list)
    refusals: list[str] = field(default_factory=list)
    """The policy's reasons, for the user."""
    facts: Facts = field(init=False)
    """As they would be with the proposal made."""
    findings: list[Finding] = field(init=False)
    """What the rules would still find then."""

    _deferred: list[Finding] = field(default_factory=list, init=False)
    """Findings whose only repair so far is a loss."""

    def __post_init__(self) -> None:
        self._look()

    @property
    def blockers(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.blocks_launch]

    def examine(self, facts: Facts) -> list[Finding]:
        found = [] if is_off("rules") or is_off("inspection") else run_rules(facts)
        return rank(filter(self.keeps, found))

    def repair_proven(self) -> None:
        """A loss is the last resort: another fault's repair may make it needless."""
        while len(self.proposal) < MAX_STEPS and (
            any(self.adopt(finding, lossless=True) for finding in self.blockers)
            or any(map(self.adopt, [found for found in self.blockers if found in self._deferred]))
        ):
            pass

    @property
    def model(self) -> str:
        source = self.facts.checkpoint.source
        return source.repo or str(source.root or source.reference)

    @property
    def obstacle(self) -> str:
        """What stands in the way now: a proven fault, or else the last launch's error."""
        error = self.report and self.report.error
        return self.blockers[0].cause if self.blockers else str(error or "")

    def has_tried(self, changes: list[Change]) -> bool:
        return any(s.fix.changes == changes for s in (*self.made, *self.proposal, *self.refuted))

    def view(self, more: Sequence[Change] = (), report: Report | None = None) -> Facts:
        """The facts after the proposal and some more changes."""
        pending = [*changes_of(self.proposal), *more]
        facts = self.inspector.facts([*changes_of(self.made), *pending], report)
        if "remote-code" in needs_of(pending) - set(self.options.allow):
            unapproved = Rehearsal(why_not="it would run code that the user has not approved")
            return replace(facts, rehearse=lambda _: unapproved)
        return facts

    def vetted(self, fix: Fix) -> tuple[Fix, Facts]:
        """The fix as the policy grades it, with its diff, and the facts after it."""
        from load_doctor.knowledge.policy.judge import judge

        view = partial(self.view, fix.changes)
        fix, after = judge(fix, self.facts, view, self.options.keep, self.options.forbid)
        shown = {"diff": describe(self.facts, after, fix.changes)}
        if not after.form and all(isinstance(change, CommandChange) for change in fix.changes):
            shown["command"] = after.call.command.shell()
        return fix.model_copy(update=shown), after

    def adopt(self, finding: Finding, lossless: bool = False) -> bool:
        """Add the best fix that the policy accepts and that removes the fault, if there is one."""
        for fix, after in self._acceptable(finding):
            if fix.loses and lossless:
                self._deferred.append(finding)
                break
            installs = any(isinstance(change, InstallChange) for change in fix.changes)
            found = self.examine(after)
            if not fix.diff or (not installs and any(_same(finding, other) for other in found)):
                continue
            self.proposal.append(Step(finding=finding, fix=fix, answers=self.obstacle))
            if self.report is None:
                self._settle(after, found)
            else:
                self._look()
            return True
        return False

    def guess(self, findings: list[Finding]) -> bool:
        """Try one unproven fix, unless it leads to a fault that cannot be repaired."""
        before, refused = list(self.proposal), self.facts if self.blockers else None
        for lossless, finding in product((True, False), findings):
            while (lossless or finding in self._deferred) and self.adopt(finding, lossless):
                step = self.proposal[-1]
                self.repair_proven()
                if (not self.blockers or self._got_past(refused)) and self._survives_repairs(step):
                    return True
                self.proposal, self.refuted = list(before), [*self.refuted, step]
                self._look()
        return False

    def learn_of(self, report: Report | None) -> None:
        self.report = report
        self._look()

    def _got_past(self, refused: Facts | None) -> bool:
        """Whether the rehearsal's error has given way to another one, at no earlier stage."""
        if refused is None or any(found.origin != "rehearsal" for found in self.blockers):
            return False
        old, new = refused.rehearsal, self.facts.rehearsal
        return bool(old.refusal and new.refusal != old.refusal) and not old.improves_on(new)

    def _survives_repairs(self, step: Step) -> bool:
        """False if the repairs that followed a guess only took it back."""
        if not all(isinstance(c, EditArgs | SetModel | SetEnv) for c in step.fix.changes):
            return True
        earlier = [*self.made, *self.proposal[: self.proposal.index(step)]]
        return self.inspector.facts(changes_of(earlier)).call.command != self.facts.call.command

    def _acceptable(self, finding: Finding) -> Iterator[tuple[Fix, Facts]]:
        """The candidates that the policy accepts. Those that lose part of the service are last."""
        lossy = []
        for candidate in self._candidates(finding):
            try:
                fix, after = self.vetted(candidate)
            except Refusal as why:
                self.refusals.append(f"Refused: {candidate.summary.rstrip('.')}: {why}.")
            except (DoctorError, OSError):
                pass
            else:
                if fix.loses:
                    lossy.append((fix, after))
                else:
                    yield fix, after
        yield from sorted(lossy, key=lambda pair: len(pair[0].loses))

    def _candidates(self, finding: Finding) -> list[Fix]:
        """Those that need no further permission come first."""
        fixes: list[Fix] = []
        for fix in finding.fixes:
            with suppress(DoctorError):
                fixes += expand(fix.operator, self.facts) if fix.operator else [fix]
        fresh = [fix for fix in fixes if fix.changes and not self.has_tried(fix.changes)]
        return sorted(fresh, key=lambda fix: bool(needs_of(fix.changes) - set(self.options.allow)))

    def _look(self) -> None:
        facts = self.view(report=self.report)
        self._settle(facts, self.examine(facts))

    def _settle(self, facts: Facts, found: list[Finding]) -> None:
        # A view shows neither a changed package nor the log of the next launch.
        answered = [step.finding for step in (*self.made, *self.proposal)]
        self.facts = facts
        self.findings = [f for f in found if not any(_same(f, other) for other in answered)]


def _same(one: Finding, other: Finding) -> bool:
    return (one.code, one.cause) == (other.code, other.cause)
