"""The answer of `explain`, `check` and `fix`: the object that `--json` prints."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

from load_doctor.tools.domain.coverage import Coverage
from load_doctor.tools.domain.findings import Finding, Location, Similar
from load_doctor.tools.domain.memory import MemoryReport

Status = Literal[
    "explained", "unknown", "out-of-scope", "ok", "will-fail", "healthy", "fixed", "not-fixed"
]
Outcome = Literal["verified", "failed", "same-error", "new-error", "unverified", "timed-out"]
_STRICT = ("flags", "architecture", "tensors", "memory")


class EngineId(BaseModel, frozen=True):
    name: str
    version: str | None = None


class ErrorLine(BaseModel, frozen=True):
    type: str | None = None
    message: str


class Attempt(BaseModel, frozen=True):
    """One launch."""

    changes: list[str]
    outcome: Outcome
    seconds: float
    detail: str = ""
    """What was verified, or what went wrong."""


class Usage(BaseModel):
    """What was asked of a language model. Tokens are estimated where its server counts none."""

    model: str
    steps: int = 0
    input_tokens: int = 0
    output_tokens: int = 0

    @property
    def tokens(self) -> int:
        return self.input_tokens + self.output_tokens


class Result(BaseModel):
    model_config = ConfigDict(serialize_by_alias=True, populate_by_name=True)

    schema_version: int = Field(default=1, alias="schema")
    status: Status
    run: str | None = None
    location: Location | None = None
    """Where the launch is written, when files are checked."""
    engine: EngineId | None = None
    error: ErrorLine | None = None
    findings: list[Finding] = []
    coverage: list[Coverage] = []
    """What was checked, what was not, and why."""
    memory: MemoryReport | None = None
    similar: list[Similar] = []
    attempts: list[Attempt] = []
    command: list[str] = []
    env: dict[str, str | None] = {}
    diff: str = ""
    """The changes that were made, or that are proposed."""
    edits: str = ""
    """How they read in the user's own script or manifest."""
    needs: list[str] = []
    """What the user should send or do so that the doctor can tell more."""
    notes: list[str] = []
    usage: Usage | None = None

    @property
    def exit_code(self) -> int:
        return 0 if self.status in ("explained", "ok", "healthy", "fixed") else 1

    @property
    def gaps(self) -> list[Coverage]:
        """What `check --strict` insists on, and was not checked."""
        return [part for part in self.coverage if part.aspect in _STRICT and not part.checked]
