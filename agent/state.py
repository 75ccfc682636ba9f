"""What passes between the graph's nodes. It is stored as plain JSON, so fields only ever grow."""

from typing import Literal

from pydantic import BaseModel, JsonValue

from load_doctor.agent.result import Attempt, EngineId, ErrorLine, Status
from load_doctor.tools.changes.kinds import Change, ChangePackages, EditArgs, PatchSource
from load_doctor.tools.command import Command
from load_doctor.tools.findings import Allow, Finding, Fix, Keep, Similar
from load_doctor.tools.report.model import Report


class Options(BaseModel, frozen=True):
    """What the user asks of a check or a repair."""

    gpus: str | None = None
    """Another machine to ask about, as in `8xH100`."""
    engine_version: str | None = None
    deep: bool = False
    """Hash whole files. A repair always does."""
    origin: str | None = None
    """The Hub repository that a folder was downloaded from. Its hashes must bear that out."""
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


class Step(BaseModel, frozen=True):
    """A finding with the fix that was chosen for it."""

    finding: Finding
    fix: Fix

    @property
    def needs(self) -> set[Allow]:
        """The permissions that stand in for approval. They follow from the changes alone."""
        needed: set[Allow] = set()
        for change in self.fix.changes:
            if isinstance(change, ChangePackages):
                needed.add("packages")
            elif isinstance(change, PatchSource):
                needed.add("source")
            elif isinstance(change, EditArgs) and any(map(_trusts_code, change.add)):
                needed.add("remote-code")
        return needed


def _trusts_code(word: str) -> bool:
    return word.replace("_", "-").startswith("--trust-rem")


def changes_of(steps: list[Step]) -> list[Change]:
    return [change for step in steps for change in step.fix.changes]


class State(BaseModel):
    format: Literal[1] = 1
    run: str | None = None
    command: Command | None = None
    options: Options = Options()
    engine: EngineId | None = None
    report: Report | None = None
    """The latest failure."""
    error: ErrorLine | None = None
    """The first failure's root error."""
    findings: list[Finding] = []
    """What no step answers."""
    similar: list[Similar] = []
    recalled: str = ""
    """The text that `similar` resembles."""
    steps: list[Step] = []
    """Applied, in order."""
    proposal: list[Step] = []
    """Awaiting approval."""
    refuted: list[Step] = []
    """Tried in vain or refused, and never proposed again."""
    launched: list[Step] | None = None
    """The steps with which the engine is known to fail, or None before the first launch."""
    attempts: list[Attempt] = []
    symptom: Finding | None = None
    """Why the last launch was not accepted although the engine started."""
    final: Command | None = None
    """The command with the steps made."""
    edits: str = ""
    """Of the user's own launch files, as a diff."""
    unlaunchable: bool = False
    """The launch runs elsewhere, so a repair is written and cannot be verified."""
    status: Status | None = None
    needs: list[str] = []
    notes: list[str] = []
