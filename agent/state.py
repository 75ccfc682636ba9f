"""What passes between the graph's nodes. It is stored as plain JSON, so fields only ever grow."""

from typing import Literal

from pydantic import BaseModel, JsonValue

from load_doctor.agent.model_settings import ModelSettings
from load_doctor.agent.result import Attempt, EngineId, ErrorLine, Status, Usage
from load_doctor.knowledge.policy.permissions import permissions_for
from load_doctor.tools.domain.change import Change
from load_doctor.tools.domain.command import Command
from load_doctor.tools.domain.coverage import Coverage
from load_doctor.tools.domain.findings import Allow, Finding, Fix, Keep, Similar
from load_doctor.tools.domain.memory import MemoryReport
from load_doctor.tools.domain.report import Report

Phase = Literal[
    "intake", "inspect", "recall", "diagnose", "investigate", "approve", "apply", "relaunch",
    "verify", "learn", "conclude", "done",
]  # fmt: skip


class Options(BaseModel, frozen=True):
    """What the user asks of a check or a repair."""

    gpus: str | None = None
    """Another machine to ask about, as in `8xH100`."""
    described_model: str | None = None
    """The config.json, or its folder, of a model that lies elsewhere."""
    engine_version: str | None = None
    deep: bool = False
    """Hash whole files. A repair always does."""
    origin: str | None = None
    """The Hub repository that a folder was downloaded from. Its hashes must confirm that."""
    ray: str | None = None
    """The address of the engine's Ray cluster, whose nodes are compared."""
    branch: bool = False
    """Commit the edits of the user's files on a new branch."""
    keep: list[Keep] = []
    allow: list[Allow] = []
    max_attempts: int = 5
    request: dict[str, JsonValue] | None = None
    """A request that failed for the user, and must succeed."""
    untrained: bool = False
    overlay_dir: str | None = None
    timeout: float = 600
    """The seconds that a launch may go without a sign of progress."""
    model: ModelSettings | None = None
    investigate: bool = False
    """Ask the model although the rules have an answer."""
    forbid: list[Allow] = []
    """Risky kinds that are never proposed."""
    wishes: list[str] = []
    """The user's conditions in their own words, for the model."""
    suggestions: list[Finding] = []
    """Repairs to propose before the rules' own: the user's edits, or what a chat arrived at."""


class Step(BaseModel, frozen=True):
    """A finding with the fix that was chosen for it."""

    finding: Finding
    fix: Fix
    answers: str = ""
    """The error or the proven fault that stood in the way when it was chosen."""

    @property
    def needs(self) -> set[Allow]:
        """The `--allow` permissions that its changes need."""
        return permissions_for(self.fix)

    def confirmed(self) -> "Step":
        """A launch proves a model's repair, and makes its account of the cause likely."""
        if self.finding.origin != "model":
            return self
        likely = self.finding.model_copy(update={"confidence": "likely"})
        return self.model_copy(update={"finding": likely})

    def suits(self, options: Options) -> bool:
        return self.fix.gives_up not in options.keep and not self.needs & set(options.forbid)


class Bisection(BaseModel):
    """How far the search for a setting at fault has come."""

    error: str
    groups: list[list[str]]
    """The flags and variables still to be left out, the current group first."""
    verified: list[str] = []
    """The smallest group without which a launch has passed."""


def changes_of(steps: list[Step]) -> list[Change]:
    return [change for step in steps for change in step.fix.changes]


class State(BaseModel):
    format: Literal[1] = 1
    phase: Phase = "intake"
    """The node that runs next. The graph routes on this field alone."""
    run: str | None = None
    command: Command | None = None
    options: Options = Options()
    engine: EngineId | None = None
    report: Report | None = None
    """The latest failure."""
    error: ErrorLine | None = None
    """The first failure's root error."""
    findings: list[Finding] = []
    """Those for which no fix was chosen."""
    coverage: list[Coverage] = []
    similar: list[Similar] = []
    recalled: str = ""
    """The text that `similar` resembles."""
    steps: list[Step] = []
    """Applied, in order."""
    proposal: list[Step] = []
    """Awaiting approval."""
    refuted: list[Step] = []
    """Tried in vain or refused, and never proposed again."""
    declined: list[Step] = []
    """Risky guesses that were not allowed. They stay in the result as advice."""
    launched: list[Step] | None = None
    """The steps with which the engine is known to fail, or None before the first launch."""
    attempts: list[Attempt] = []
    verified: list[Coverage] = []
    """The verdicts on the parts of the service, from the last launch that became ready."""
    bisection: Bisection | None = None
    symptom: Finding | None = None
    """Why the last launch was not accepted although the engine started."""
    final: Command | None = None
    """The command with the steps made."""
    edits: str = ""
    """The diff of the user's own launch files."""
    unlaunchable: bool = False
    """The launch runs elsewhere, so a repair is written and cannot be verified."""
    usage: Usage | None = None
    memory: MemoryReport | None = None
    investigated: list[int] = []
    """The `progress` when the model was last asked, so that it is not asked the same twice."""
    status: Status | None = None
    needs: list[str] = []
    notes: list[str] = []

    @property
    def progress(self) -> list[int]:
        return [len(self.attempts), len(self.refuted)]

    def take_report(self, report: Report) -> None:
        self.report = report
        if report.engine and not self.engine:
            self.engine = EngineId(name=report.engine, version=report.version)
        if report.error and not self.error:
            self.error = ErrorLine(type=report.error.type, message=report.error.message)


def signature_of(report: Report) -> str:
    """The root error without its numbers, which differ from one launch to the next."""
    return "".join(c for c in str(report.error)[:300] if not c.isdigit())
