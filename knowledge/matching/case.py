"""The schema of a file in `cases/FAMILY/CODE.yaml`. The file's name is the finding's code."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

from load_doctor.tools.domain.findings import Family, FixKind, Keep, OperatorCall, Safety

EngineName = Literal["vllm", "sglang", "llama.cpp", "ollama", "tgi", "tensorrt-llm"]


class CaseFix(BaseModel):
    """Every text here is a Jinja template over the signature's named groups."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    summary: str
    kind: FixKind
    safety: Safety
    command: str | None = None
    engines: list[EngineName] = []
    """Offer it for these engines only, or when the engine is unknown."""
    versions: str | None = None
    """Offer it for these engine versions only, or when the version is unknown."""
    when: str | None = None
    """A Jinja expression; offer it only when that is true."""
    args: dict[str, str | bool] = {}
    """Flags that `doctor fix` may try: a value, true for a bare flag, false to remove it."""
    env: dict[str, str | None] = {}
    packages: list[str] = []
    operator: OperatorCall | None = None
    """For a repair that depends on the checkpoint or the host. Its arguments may be templates."""
    gives_up: Keep | None = None


class Case(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    format: Literal[1] = 1
    """The version of this schema, recorded in a team's own case files."""
    title: str
    family: Family
    engines: list[EngineName] = []
    """Empty when it can occur in any engine, as torch and NCCL errors do."""
    affected: str
    """The affected versions, as `vllm>=0.4.0,<0.6.6` or `transformers<4.51`, or `any`."""
    signatures: list[str] = Field(min_length=1)
    """Case-insensitive patterns, of which one must match. A space matches any white space."""
    context: list[str] = []
    """Patterns that must all match somewhere in the report. Their named groups count too."""
    unless: list[str] = []
    """Patterns that rule the case out."""
    captures: list[str] = []
    """Patterns that need not match, searched in the whole report for their named groups."""
    when: str | None = None
    """A Jinja expression over the named groups, which must be true as well."""
    confidence: Literal["likely", "possible"] = "likely"
    """`possible` when the signature has several causes and this is only the commonest."""
    generic: bool = False
    """A catch-all for its kind of error, ranked below any other matching case."""
    cause: str
    fixes: list[CaseFix] = Field(min_length=1)
    sources: list[str] = []
    """Threads or source files that show the message."""
    example: str
    """A short log, written for this case, on which it must come first among all cases."""
