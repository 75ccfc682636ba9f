"""The schema of `cases/SUITE/ID/case.yaml`."""

from fnmatch import fnmatchcase
from pathlib import Path
from typing import Literal

import yaml
from pydantic import BaseModel, ConfigDict, JsonValue, ValidationError

from load_doctor.tools.domain.errors import DoctorError
from load_doctor.tools.domain.findings import Family

FOLDER = Path(__file__).resolve().parent / "cases"
EngineName = Literal["vllm", "sglang", "llama.cpp"]
RunsOn = Literal["original", "current", "component"]
Kind = Literal["repairable", "unknown-defect", "no-repair", "healthy"]
Step = dict[str, JsonValue]
"""The name of one of `faults.steps.STEPS`, with its keywords or its single argument."""


class Case(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    id: str
    folder: Path
    title: str
    source: str
    """The public report that the case is based on."""
    family: Family | None = None
    kind: Kind = "repairable"
    engine: EngineName
    installation: EngineName | None = None
    """The engine environment to start from, if not that of `engine`."""
    runs_on: RunsOn = "current"
    model: str
    """One of `models.catalog.MODELS`."""
    setup: list[Step] = []
    """Steps applied to both the healthy launch and the failing one."""
    faults: list[Step] = []
    command: str = "{serve}"
    """`{serve}` is the engine's default command, and `{cpu}` only its flags for a small CPU."""
    healthy: str = "{serve}"
    """A repair must give the answers that this command gives without the faults."""
    request: dict[str, JsonValue] | None = None
    """A request that must also get the healthy answer. The doctor gets it as `--request`."""
    damaged: list[str] = []
    """Downloads that fail their recorded hash. A repair may replace these in place."""
    allow: list[Literal["packages", "source", "loss"]] = []
    """The first two are given only when the case has its own copy of the environment."""

    @property
    def untrained(self) -> bool:
        return self.model.startswith("tiny") or self.runs_on == "component"


def suites() -> list[str]:
    return sorted({path.parents[1].name for path in FOLDER.glob("*/*/case.yaml")})


def load_suite(suite: str) -> list[Case]:
    return [read_case(path) for path in sorted((FOLDER / suite).glob("*/case.yaml"))]


def select(cases: list[Case], patterns: list[str], shard: int = 1, shards: int = 1) -> list[Case]:
    for pattern in patterns:
        if not any(fnmatchcase(case.id, pattern) for case in cases):
            raise DoctorError(
                f"no case is called {pattern!r}; see the folders in {cases[0].folder.parent}"
            )
    chosen = [case for case in cases if any(fnmatchcase(case.id, p) for p in patterns)]
    return chosen[shard - 1 :: shards]


def read_case(path: Path) -> Case:
    try:
        fields = yaml.safe_load(path.read_bytes())
        return Case(id=path.parent.name, folder=path.parent, **fields)
    except (yaml.YAMLError, ValidationError, TypeError) as error:
        raise DoctorError(f"{path} is no valid case: {error}") from error
