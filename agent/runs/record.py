"""Past and present runs of `fix`: one folder each, with its record, journal, state and logs."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from itertools import count
from pathlib import Path
from typing import Literal

from filelock import FileLock, Timeout
from pydantic import BaseModel, ValidationError

from load_doctor.agent.result import Result
from load_doctor.tools.apply.journal import Journal
from load_doctor.tools.domain.command import Command
from load_doctor.tools.domain.errors import DoctorError
from load_doctor.tools.home import home

RECORD = "run.json"
_NAME = re.compile(r"(\d{8})-(\d+)")


class Record(BaseModel):
    format: Literal[1] = 1
    started: datetime
    command: Command
    """With its secrets masked."""
    result: Result | None = None
    """None while it runs, and after an interruption."""
    patch: str = ""
    """Its changes to source files, as a unified diff."""
    undone: bool = False

    @property
    def status(self) -> str:
        return "undone" if self.undone else self.result.status if self.result else "unfinished"


@dataclass(frozen=True)
class Run:
    folder: Path

    @property
    def name(self) -> str:
        return self.folder.name

    @property
    def journal(self) -> Journal:
        return Journal(self.folder)

    @property
    def record(self) -> Record:
        try:
            return Record.model_validate_json((self.folder / RECORD).read_bytes())
        except (OSError, ValidationError) as error:
            raise DoctorError(f"run {self.name} is damaged, or from a newer load-doctor") from error

    def save(self, record: Record) -> None:
        content = record.model_dump_json(indent=2).encode()
        self.journal.commit(f"Record the run as {record.status}", {RECORD: content})

    def log(self, launch: int) -> Path:
        return self.folder / f"launch-{launch}.log"

    @contextmanager
    def locked(self) -> Iterator[None]:
        lock = FileLock(self.folder / "lock", timeout=0)
        try:
            lock.acquire()
        except Timeout:
            raise DoctorError(f"run {self.name} is still going on") from None
        try:
            yield
        finally:
            lock.release()

    def undo(self) -> list[str]:
        with self.locked():
            done = self.journal.undo()
            if done or self.record.status == "fixed":
                self.save(self.record.model_copy(update={"undone": True}))
        return done


def new_run(command: Command) -> Run:
    root, now = home() / "runs", datetime.now().astimezone()
    root.mkdir(parents=True, exist_ok=True)
    for number in count(1):
        run = Run(root / f"{now:%Y%m%d}-{number}")
        try:
            run.folder.mkdir(mode=0o700)
        except FileExistsError:
            continue
        break
    run.save(Record(started=now, command=command))
    return run


def all_runs() -> list[Run]:
    """Newest first."""
    folders = [record.parent for record in (home() / "runs").glob(f"*/{RECORD}")]
    named = [(m[1], int(m[2]), f) for f in folders if (m := _NAME.fullmatch(f.name))]
    return [Run(folder) for *_, folder in sorted(named, reverse=True)]


def find_run(name: str | None) -> Run:
    """With no name, the latest."""
    run = next((run for run in all_runs() if name in (None, run.name)), None)
    if run is None:
        raise DoctorError(f"there is no run {name}; see `doctor runs`" if name else "no runs yet")
    return run


def latest_in_effect() -> Run:
    for run in all_runs():
        if run.journal.entries or run.record.status == "fixed":
            return run
    raise DoctorError("no run has left anything to undo")
