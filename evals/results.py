"""A results file: one record for each case and method."""

import platform
from pathlib import Path
from typing import Literal

import psutil
from pydantic import BaseModel, Field, ValidationError

from load_doctor.evals.case import Case, EngineName, Kind, RunsOn
from load_doctor.tools import home
from load_doctor.tools.domain.errors import DoctorError
from load_doctor.tools.domain.findings import Family

Outcome = Literal["fixed", "not-fixed", "false-claim", "skipped"]
DOCTOR = "doctor"


class Record(BaseModel):
    id: str
    suite: str
    method: str = DOCTOR
    model: str | None = None
    """The language model that the method was given."""
    outcome: Outcome = "skipped"
    failed_before: bool = False
    ran_on: RunsOn
    engine: EngineName
    family: Family | None
    kind: Kind
    source: str
    failure: str = ""
    """What the judge saw before the repair."""
    silent: bool = False
    """The engine started, but gave wrong answers."""
    predicted: str | None = None
    """The status of `doctor check` before any launch."""
    proved: list[str] = []
    """The codes that `doctor check` proved, warnings included."""
    findings: list[str] = []
    claimed: str | None = None
    detail: str = ""
    """The judge's objection, or why the case was skipped."""
    harmed: bool = False
    """An original was altered, or a healthy launch was changed or refused."""
    launches: int = 0
    seconds: float = 0
    tokens: int | None = None

    @classmethod
    def of(cls, case: Case, method: str, model: str | None) -> "Record":
        return cls(
            **case.model_dump(include={"id", "engine", "family", "kind", "source"}),
            suite=case.folder.parent.name,
            method=method,
            model=model,
            ran_on=case.runs_on,
        )

    @property
    def label(self) -> str:
        return f"{self.method} with {self.model}" if self.model else self.method

    @property
    def key(self) -> tuple[str, str, str]:
        return self.suite, self.id, self.label

    @property
    def right(self) -> bool:
        wanted = "not-fixed" if self.kind in ("no-repair", "healthy") else "fixed"
        return self.outcome == wanted and not self.harmed


def _hardware() -> str:
    gigabytes = psutil.virtual_memory().total >> 30
    return f"{psutil.cpu_count()} {platform.machine()} cores, {gigabytes} GB of memory"


class Results(BaseModel):
    format: Literal[1] = 1
    hardware: str = Field(default_factory=_hardware)
    cases: list[Record]


def read_results(path: Path) -> Results:
    try:
        return Results.model_validate_json(path.read_bytes())
    except OSError as error:
        raise DoctorError(f"cannot read {path}: {error.strerror}") from error
    except ValidationError as error:
        why = error.errors()[0]["msg"]
        raise DoctorError(f"{path} is no results file of this version: {why}") from error


def stored(path: Path) -> Results:
    return read_results(path) if path.exists() else Results(cases=[])


def store(path: Path, record: Record) -> None:
    """Add a record under a file lock, since parallel shards may share the file."""
    from filelock import FileLock

    with FileLock(path.with_name(f".{path.name}.lock")):
        results = stored(path)
        others = [other for other in results.cases if other.key != record.key]
        results.cases = sorted([*others, record], key=lambda each: each.key)
        home.write_text(path, results.model_dump_json(indent=1) + "\n")
