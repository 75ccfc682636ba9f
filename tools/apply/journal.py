"""A run's journal: each change is written to it, and synced to disk, before it is made."""

import hashlib
import json
import re
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Literal, TypeVar

from pydantic import BaseModel, ValidationError

from load_doctor.tools.apply import files, folders, history
from load_doctor.tools.apply.undo import (
    Force,
    RemoveFolder,
    RestoreFile,
    Step,
    Undo,
    Undoing,
    copy_name,
)
from load_doctor.tools.domain.errors import DoctorError

LEDGER = "journal.json"
Stored = TypeVar("Stored", bound=BaseModel)


class Lost(DoctorError):
    """A record is damaged, and git has no copy of it."""


def place_of(folder: Path) -> str:
    """The part of an overlay's path that is named after its run.

    Quoting or a container's mount may change how the rest of the path is written.
    """
    named = (part for part in reversed(folder.parts) if re.fullmatch(r"\d{8}-\d+-\d{6}", part))
    return next(named, str(folder))


class JournalEntry(BaseModel, frozen=True):
    key: str
    """Identifies the change that this entry belongs to."""
    summary: str
    undo: Undo
    patch: str = ""


class Ledger(BaseModel):
    format: Literal[1] = 1
    entries: list[JournalEntry] = []
    """The entries that have not been undone, oldest first."""
    edited: list[str] = []
    """Every file that the run has edited. One may still name an overlay after an undo."""

    @property
    def folders(self) -> list[RemoveFolder]:
        return [entry.undo for entry in self.entries if isinstance(entry.undo, RemoveFolder)]

    @property
    def edits(self) -> list[RestoreFile]:
        return [entry.undo for entry in self.entries if isinstance(entry.undo, RestoreFile)]


def _later_edits(own: Ledger, others: dict[Path, Ledger | None]) -> Iterator[str]:
    """A later run's saved copy holds this repair, so undoing that run would bring it back."""
    made = {edit.path: edit.at for edit in own.edits}
    for run, other in others.items():
        for edit in other.edits if other else []:
            if edit.at > made.get(edit.path, edit.at):
                yield f"run {run.name} has edited {edit.path} since; undo that run first"


class Journal:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def load(self, name: str, model: type[Stored]) -> Stored:
        """A record from its file, or from git if the file is no longer JSON."""
        try:
            content = (self.folder / name).read_bytes()
            json.loads(content)
        except (OSError, ValueError):
            if not (content := history.committed(self.folder, name) or b""):
                raise Lost(f"{self.folder / name} is damaged") from None
        try:
            return model.model_validate_json(content)
        except ValidationError as error:
            problem = f"{self.folder / name} is damaged, or is from a newer load-doctor"
            raise DoctorError(problem) from error

    @property
    def ledger(self) -> Ledger:
        return self.load(LEDGER, Ledger) if (self.folder / LEDGER).exists() else Ledger()

    @property
    def entries(self) -> list[JournalEntry]:
        return self.ledger.entries

    def has(self, key: str) -> bool:
        return any(entry.key == key for entry in self.entries)

    def record(self, entry: JournalEntry) -> None:
        self._store(entry.summary, [*self.entries, entry])

    def seal(self, key: str) -> None:
        """List what the folder of an entry holds, now that it is complete."""
        entries = self.entries
        for at, entry in enumerate(entries):
            if entry.key == key and isinstance(undo := entry.undo, RemoveFolder):
                sealed = undo.model_copy(update={"contents": folders.contents(Path(undo.path))})
                entries[at] = entry.model_copy(update={"undo": sealed})
                self._store(f"List {undo.path}", entries)

    def _store(self, message: str, entries: list[JournalEntry]) -> None:
        ledger, earlier = Ledger(entries=entries), self.ledger
        ledger.edited = sorted({*earlier.edited, *(e.path for e in earlier.edits + ledger.edits)})
        self.commit(message, {LEDGER: ledger.model_dump_json(indent=2).encode()})

    def rewrite(
        self, key: str, path: Path, content: bytes, patch: str = "", keep_links: bool = False
    ) -> None:
        """Replace a file's content, saving the old and the new content for undo."""
        path, old = path.resolve(), path.read_bytes()
        undo = RestoreFile(
            path=str(path),
            saved=copy_name("before", path, old),
            written=hashlib.sha256(content).hexdigest(),
            repaired=copy_name("after", path, content),
            keep_links=keep_links,
            at=time.time_ns(),
        )
        self.commit(f"Keep {path}", {undo.saved: old, undo.repaired: content})
        self.record(JournalEntry(key=key, summary=f"Edit {path}", undo=undo, patch=patch))
        files.rewrite(path, content, keep_links)

    def undo(
        self,
        wanted: Callable[[JournalEntry], bool] = lambda entry: True,
        force: Force = "folders",
    ) -> list[str]:
        """Undo all of these entries, newest first, or none of them.

        By default, files that a trial launch left in an overlay do not stop a rollback.
        """
        chosen = [entry for entry in reversed(self.entries) if wanted(entry)]
        done = []
        for entry, step in zip(chosen, self._plan(chosen, force), strict=True):
            try:
                done.append(step())
            except OSError as error:
                raise DoctorError(f"the undo stopped, and can be repeated: {error}") from error
            self._store(f"Undo: {entry.summary}", [e for e in self.entries if e != entry])
        return list(filter(None, done))

    def _plan(self, entries: list[JournalEntry], force: Force) -> list[Step]:
        others = dict(self._others()) if entries else {}
        held = {
            Path(folder.path): run.name
            for run, ledger in others.items()
            for folder in (ledger.folders if ledger else [])
            if folder.identity
        }
        undoing, steps = Undoing(self.folder, force, held.get), []
        problems = list(_later_edits(Ledger(entries=entries), others))
        for entry in [] if problems else entries:
            try:
                steps.append(entry.undo.plan(undoing))
            except (DoctorError, OSError) as error:
                problems.append(str(error))
        removed = [e.undo for e in entries if isinstance(e.undo, RemoveFolder)]
        for folder in [] if problems else (Path(undo.path) for undo in removed):
            if not any(path.is_relative_to(folder) for path in held) and folder.exists():
                problems += self._uses(folder, undoing, others)
        if problems:
            raise DoctorError(f"nothing was undone: {'. Also, '.join(dict.fromkeys(problems))}")
        return steps

    def _others(self) -> Iterator[tuple[Path, Ledger | None]]:
        """The ledgers of the other runs. None stands for one that cannot be read."""
        for run in sorted({path.parent for path in self.folder.parent.glob(f"*/{LEDGER}")}):
            if run != self.folder:
                try:
                    yield run, Journal(run).ledger
                except DoctorError:
                    yield run, None

    def _uses(
        self, folder: Path, undoing: Undoing, others: dict[Path, Ledger | None]
    ) -> Iterator[str]:
        """What would break if the folder were removed."""
        place = place_of(folder)
        for ledger in filter(None, (self.ledger, *others.values())):
            for path in map(Path, {*ledger.edited, *(edit.path for edit in ledger.edits)}):
                with suppress(OSError):
                    if place.encode() in undoing.read(path):
                        yield f"{path} would still name the overlay {place}; take that out first"
        for run, other in others.items():
            if other:
                copies = [replace(undoing, journal=run).copy(edit.saved) for edit in other.edits]
            else:
                copies = [path.read_bytes() for path in run.glob("after/*")]
            made = [Path(undo.path) for undo in other.folders] if other else []
            links = (path for one in made for path in folders.files_in(one) if path.is_symlink())
            if any(link.readlink().is_relative_to(folder.resolve()) for link in links) or any(
                copy and place.encode() in copy for copy in copies
            ):
                yield f"run {run.name} builds on the overlay {place}; undo that run first"

    def commit(self, message: str, contents: dict[str, bytes]) -> None:
        for name, content in contents.items():
            files.write(self.folder / name, content)
        history.commit(self.folder, message, list(contents))
