"""Past and present runs of `fix`: one folder each, with its record, journal, state and logs."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import datetime
from itertools import count
from pathlib import Path
from typing import Literal

from filelock import FileLock, Timeout
from pydantic import BaseModel

from load_doctor.agent.result import Result
from load_doctor.tools.apply.journal import LEDGER, Journal, Lost
from load_doctor.tools.apply.undo import RemoveFolder
from load_doctor.tools.domain.command import Command
from load_doctor.tools.domain.errors import DoctorError
from load_doctor.tools.home import home
from load_doctor.tools.host.processes import naming

RECORD = "run.json"
STATE = "state.sqlite"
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
        return self.journal.load(RECORD, Record)

    @property
    def status(self) -> str:
        try:
            return self.record.status
        except DoctorError:
            return "damaged"

    def save(self, record: Record) -> None:
        content = record.model_dump_json(indent=2).encode()
        self.journal.commit(f"Record the run as {record.status}", {RECORD: content})

    def log(self, launch: int) -> Path:
        return self.folder / f"launch-{launch}.log"

    @property
    def last_log(self) -> Path | None:
        found = (re.fullmatch(r"launch-(\d+)\.log", path.name) for path in self.folder.iterdir())
        numbers = [int(match[1]) for match in found if match]
        return self.log(max(numbers)) if numbers else None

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

    def undo(self, force: bool = False) -> list[str]:
        """All of it or nothing. With `force`, the user's later work is moved out of the way."""
        with self.locked():
            # A lost record does not stop the undo, but one from a newer release does.
            record = None
            with suppress(Lost):
                record = self.record
            shared = {one.path for one in overlays_in_effect(without=self)}
            overlays = [one.path for one in self.journal.ledger.folders if one.contents != {}]
            if process := naming(set(overlays) - shared):
                raise DoctorError(f"nothing was undone: {process} uses the overlay; stop it first")
            done = self.journal.undo(force="everything" if force else "nothing")
            if record and (done or record.status == "fixed"):
                self.save(record.model_copy(update={"undone": True}))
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
    root = home() / "runs"
    folders = {path.parent for name in (RECORD, LEDGER) for path in root.glob(f"*/{name}")}
    named = [(m[1], int(m[2]), f) for f in folders if (m := _NAME.fullmatch(f.name))]
    return [Run(folder) for *_, folder in sorted(named, reverse=True)]


def find_run(name: str | None) -> Run:
    """With no name, the latest."""
    run = next((run for run in all_runs() if name in (None, run.name)), None)
    if run is None:
        raise DoctorError(f"there is no run {name}; see `doctor runs`" if name else "no runs yet")
    return run


def latest_in_effect(notice: Callable[[str], None] = lambda text: None) -> Run:
    for run in all_runs():
        try:
            if run.journal.entries or run.record.status == "fixed":
                return run
        except DoctorError as error:
            notice(f"Skipped run {run.name}: {error}.")
    raise DoctorError("no run has left anything to undo")


def overlays_in_effect(without: Run | None = None) -> Iterator[RemoveFolder]:
    """The complete overlays of verified repairs."""
    for run in all_runs():
        with suppress(DoctorError):
            overlays = [one for one in run.journal.ledger.folders if one.identity and one.contents]
            if overlays and run != without and run.status == "fixed":
                yield from overlays
