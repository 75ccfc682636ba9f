"""A run's journal: a git repository to which each change is committed before it is made."""

import hashlib
from collections.abc import Callable
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ValidationError

from load_doctor.tools import home
from load_doctor.tools.apply.undo import RestoreFile, Undo, rewrite
from load_doctor.tools.domain.errors import DoctorError

LEDGER = "journal.json"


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


class Journal:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    @property
    def entries(self) -> list[JournalEntry]:
        path = self.folder / LEDGER
        try:
            return Ledger.model_validate_json(path.read_bytes()).entries if path.exists() else []
        except ValidationError as error:
            raise DoctorError(f"{path} is damaged, or is from a newer load-doctor") from error

    def has(self, key: str) -> bool:
        return any(entry.key == key for entry in self.entries)

    def record(self, entry: JournalEntry) -> None:
        self._store(entry.summary, [*self.entries, entry])

    def _store(self, message: str, entries: list[JournalEntry]) -> None:
        self.commit(message, {LEDGER: Ledger(entries=entries).model_dump_json(indent=2).encode()})

    def rewrite(self, key: str, path: Path, content: bytes, patch: str = "") -> None:
        """Replace a file's content, saving the old content for undo."""
        path, old = path.resolve(), path.read_bytes()
        saved = f"before/{hashlib.sha256(old).hexdigest()[:12]}-{path.name}"
        self.commit(f"Keep {path}", {saved: old})
        undo = RestoreFile(path=str(path), saved=saved, written=hashlib.sha256(content).hexdigest())
        self.record(JournalEntry(key=key, summary=f"Edit {path}", undo=undo, patch=patch))
        rewrite(path, content)

    def undo(self, wanted: Callable[[JournalEntry], bool] = lambda entry: True) -> list[str]:
        """Undo newest first. An entry that fails stays in the journal, and the others still run."""
        done, problems = [], []
        for entry in filter(wanted, reversed(self.entries)):
            try:
                done.append(entry.undo.run(self.folder))
            except (DoctorError, OSError) as error:
                problems.append(str(error))
                continue
            self._store(f"Undo: {entry.summary}", [e for e in self.entries if e != entry])
        if problems:
            raise DoctorError("; ".join(problems))
        return done

    def commit(self, message: str, files: dict[str, bytes]) -> None:
        """Commit through GitPython's index, so that the user's git hooks and filters never run."""
        try:
            import git
        except ImportError as error:
            raise DoctorError("the journal needs git, which is not installed") from error
        for name, content in files.items():
            with home.replacing(self.folder / name) as scratch:
                scratch.write_bytes(content)
        store = self.folder / ".git"
        if not (store / "HEAD").exists():
            isolated = {"GIT_DIR": str(store), "GIT_CONFIG_GLOBAL": "/dev/null"}
            git.Git(self.folder).init(template="", env={**isolated, "GIT_WORK_TREE": "."})
        # Only the holder of the run's lock writes here, so git lock files are stale after a kill.
        for stale in store.rglob("*.lock"):
            stale.unlink()
        doctor = git.Actor("load-doctor", "load-doctor@localhost")
        with git.Repo(self.folder) as repo:
            index = repo.index
            index.add(list(files))
            index.commit(message, author=doctor, committer=doctor, skip_hooks=True)
