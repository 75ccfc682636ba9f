"""What a log, an issue or an environment dump says."""

from typing import Literal

from pydantic import BaseModel


class Frame(BaseModel, frozen=True):
    path: str
    line: int | None = None
    function: str | None = None


class RootError(BaseModel, frozen=True):
    type: str | None = None
    message: str
    frames: list[Frame] = []
    """Outermost first."""


class Report(BaseModel, frozen=True):
    engine: str | None = None
    """vllm, sglang, llama.cpp, ollama, tgi or tensorrt-llm."""
    version: str | None = None
    command: list[str] = []
    model: str | None = None
    gpus: list[str] = []
    packages: dict[str, str] = {}
    error: RootError | None = None
    kind: Literal["failure", "wrapper-only", "no-failure"] = "failure"
    text: str = ""
    """The log without prefixes, escapes and secrets, cut to a bounded size."""
