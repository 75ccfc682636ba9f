"""From findings to a list of steps that leaves no proven fault, worked out before any is made."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from load_doctor.agent.ablation import is_off
from load_doctor.agent.state import Options, Step, changes_of
from load_doctor.knowledge.rules import run_rules
from load_doctor.tools.apply.diff import describe
from load_doctor.tools.domain.change import CommandChange, EditArgs, InstallChange, SetEnv, SetModel
from load_doctor.tools.domain.errors import DoctorError
from load_doctor.tools.domain.findings import Finding
from load_doctor.tools.domain.report import Report
from load_doctor.tools.engines.base import KEPT
from load_doctor.tools.facts import Facts
from load_doctor.tools.inspector import Inspector

MAX_STEPS = 40


@dataclass
class Planner:
    """Tries each fix on a view of the facts, so that it sees the faults that lie behind a fault."""

    inspector: Inspector
    options: Options
    made: list[Step]
    refuted: list[Step]
    report: Report | None = None
    proposal: list[Step] = field(default_factory=list)
    facts: Facts = field(init=False)
    """As they would be with the proposal made."""
    findings: list[Finding] = field(init=False)
    """What the rules would still find then."""

    def __post_init__(self) -> None:
        self._look()

    @property
    def blockers(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.blocks_launch]

    def judge(self, facts: Facts) -> list[Finding]:
        return [] if is_off("rules") or is_off("inspection") else run_rules(facts)

    def repair_proven(self) -> None:
        while len(self.proposal) < MAX_STEPS and any(map(self.adopt, self.blockers)):
            pass

    def adopt(self, finding: Finding) -> bool:
        """Add the best usable fix of a finding to the proposal, if it has one."""
        for step in self._usable(finding):
            try:
                after = self.inspector.facts(changes_of([*self.made, *self.proposal, step]))
                diff = describe(self.facts, after, step.fix.changes)
            except (DoctorError, OSError):
                continue
            installs = any(isinstance(change, InstallChange) for change in step.fix.changes)
            found = self.judge(after)
            if not diff or (not installs and any(_same(finding, other) for other in found)):
                continue
            shown: dict[str, object] = {"diff": diff}
            if not after.form and all(isinstance(c, CommandChange) for c in step.fix.changes):
                shown["command"] = after.call.command.shell()
            self.proposal.append(Step(finding=finding, fix=step.fix.model_copy(update=shown)))
            if self.report is None:
                self._settle(after, found)
            else:
                self._look()
            return True
        return False

    def guess(self, findings: list[Finding]) -> bool:
        """Try one unproven fix, unless it leads to a fault that cannot be repaired."""
        before = list(self.proposal)
        for finding in findings:
            while self.adopt(finding):
                step = self.proposal[-1]
                self.repair_proven()
                if not self.blockers and self._survives_repairs(step):
                    return True
                self.proposal, self.refuted = list(before), [*self.refuted, step]
                self._look()
        return False

    def _survives_repairs(self, step: Step) -> bool:
        """False if the rules only took the guess back again, or it alters what is to be kept."""
        if not all(isinstance(c, EditArgs | SetModel | SetEnv) for c in step.fix.changes):
            return True
        earlier = [*self.made, *self.proposal[: self.proposal.index(step)]]
        before, after = self.inspector.facts(changes_of(earlier)).call, self.facts.call
        kept = [setting for keep in self.options.keep for setting in KEPT[keep]]
        return before.command != after.command and all(before.get(s) == after.get(s) for s in kept)

    def _usable(self, finding: Finding) -> Iterator[Step]:
        used = [step.fix.changes for step in (*self.made, *self.proposal, *self.refuted)]
        steps = [
            Step(finding=finding, fix=fix)
            for fix in finding.fixes
            if fix.changes and fix.changes not in used
        ]
        steps = [step for step in steps if step.suits(self.options)]
        yield from sorted(steps, key=lambda step: bool(step.needs - set(self.options.allow)))

    def _look(self) -> None:
        facts = self.inspector.facts(changes_of([*self.made, *self.proposal]), self.report)
        self._settle(facts, self.judge(facts))

    def _settle(self, facts: Facts, found: list[Finding]) -> None:
        # A view shows neither a changed package nor the log of the next launch.
        answered = [step.finding for step in (*self.made, *self.proposal)]
        self.facts = facts
        self.findings = [f for f in found if not any(_same(f, other) for other in answered)]


def _same(one: Finding, other: Finding) -> bool:
    return (one.code, one.cause) == (other.code, other.cause)
