"""What a log, an issue or an environment dump says."""

from typing import Literal

from pydantic import BaseModel

Kind = Literal["failure", "wrapper-only", "no-failure"]
Stage = Literal["start", "request", "serving", "training"]
Topic = Literal["speed", "quality", "request", "crash", "training", "question", "healthy"]
Platform = Literal["cuda", "rocm", "other"]


class Frame(BaseModel, frozen=True):
    path: str
    line: int | None = None
    function: str | None = None


class RootError(BaseModel, frozen=True):
    type: str | None = None
    message: str
    frames: list[Frame] = []
    """Outermost first."""
    source: str = ""
    """The line of code in the innermost frame, if the traceback shows it."""

    def __str__(self) -> str:
        return ": ".join(part for part in (self.type, self.message) if part)


class Report(BaseModel, frozen=True):
    engine: str | None = None
    """vllm, sglang, llama.cpp, ollama, tgi or tensorrt-llm."""
    version: str | None = None
    command: list[str] = []
    model: str | None = None
    gpus: list[str] = []
    packages: dict[str, str] = {}
    error: RootError | None = None
    kind: Kind = "failure"
    text: str = ""
    """The log without prefixes, escapes and secrets, cut to a bounded size."""
    chained: list[RootError] = []
    """Errors raised while the root error was handled, or the one that it restates."""
    others: list[RootError] = []
    """Further errors that name a cause of their own, in the order of the log."""
    echoes: list[RootError] = []
    """Wrappers and follow-on errors, which only say that something else failed."""
    warnings: list[str] = []
    """The lines of `text` that the program itself went on from."""
    stage: Stage = "start"
    """`request`: the engine had started. `serving`: it had also answered requests.
    `training`: the error is a training run's."""
    topic: Topic | None = None
    """What a report is about when it is no load failure."""
    options: dict[str, str] | None = None
    """The engine's flags, with "" as the value of a switch. None if no launch is shown."""
    variables: dict[str, str] = {}
    platform: Platform | None = None
    prose: str = ""
    """The reporter's own sentences."""
    worked_in: str | None = None
    """A release of the engine with which the reporter says that it works."""
    works_without: list[str] = []
    """The reporter's words for what the launch works without."""
    tried: list[str] = []
    """Flags and variables that the reporter has tried, to no effect."""
    claims_newest: bool = False
    """The reporter says that they run, or have tried, the newest release."""

    @property
    def settings(self) -> dict[str, str]:
        return {**(self.options or {}), **self.variables}

    @property
    def is_script(self) -> bool:
        """Whether it comes from code that uses Transformers with no inference engine."""
        signs = ("from_pretrained(", "transformers/", "transformers\\")
        return self.engine is None and any(sign in self.text for sign in signs)
