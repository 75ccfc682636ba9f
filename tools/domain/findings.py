"""What rules, cases and the investigator all yield."""

from typing import Literal

from pydantic import BaseModel, JsonValue

from load_doctor.tools.domain.change import Change

Family = Literal[
    "checkpoint-corrupt",
    "checkpoint-mismatch",
    "quantization",
    "parallelism",
    "memory",
    "model-config",
    "architecture",
    "tokenizer",
    "dependency",
    "device",
    "distributed",
    "access",
    "arguments",
    "engine-bug",
]
Confidence = Literal["proven", "likely", "possible"]
Severity = Literal["error", "warning"]
Safety = Literal["safe", "tradeoff", "risky", "manual"]
FixKind = Literal[
    "args", "env", "config", "checkpoint", "package", "source", "hardware", "other-model", "other"
]
Keep = Literal["context", "port", "gpus", "dtype"]
Allow = Literal["packages", "source", "remote-code", "loss"]
Origin = Literal["rule", "rehearsal", "case", "recall", "model"]


class OperatorCall(BaseModel, frozen=True):
    """An operator and its target, named by someone who does not have the facts at hand."""

    name: str
    arguments: dict[str, JsonValue] = {}


class Fix(BaseModel, frozen=True):
    kind: FixKind
    safety: Safety
    summary: str
    """What to do, and for a trade-off what it costs."""
    command: str | None = None
    """For a person to read or copy. The doctor never runs it."""
    changes: list[Change] = []
    """What the doctor applies. A fix with neither changes nor an operator is advice."""
    operator: OperatorCall | None = None
    """Where the changes depend on the facts: the planner works them out from this."""
    gives_up: Keep | None = None
    loses: list[str] = []
    """The parts of the service that it takes away, such as `tool calls`. The policy fills it in."""
    diff: str = ""
    """The changes as a person reviews them. The planner fills it in."""


class Location(BaseModel, frozen=True):
    """The place in a file that a finding is about, for editors."""

    path: str
    line: int = 1


class Finding(BaseModel, frozen=True):
    code: str
    family: Family
    confidence: Confidence
    severity: Severity = "error"
    origin: Origin = "rule"
    cause: str
    evidence: list[str] = []
    """Each reads `where: what`, as in `config.json: num_attention_heads = 9`."""
    fixes: list[Fix] = []
    links: list[str] = []
    location: Location | None = None

    @property
    def blocks_launch(self) -> bool:
        return self.severity == "error" and self.confidence == "proven"


class Similar(BaseModel, frozen=True):
    """A past case, solved issue or local repair that resembles the failure."""

    title: str
    url: str | None = None
    source: Literal["case", "issue", "repair"] = "case"
    summary: str = ""
    score: float = 0.0
