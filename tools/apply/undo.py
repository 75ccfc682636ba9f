"""Undo actions for changes on disk. Each also works if its change was interrupted.

`plan` changes nothing. It raises DoctorError with what stands in the way, or returns the step.
"""

import glob
import hashlib
import shutil
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from typing import Annotated, Literal

from pydantic import BaseModel, Field, JsonValue

from load_doctor.tools import units
from load_doctor.tools.apply import files, folders, history
from load_doctor.tools.apply.revert import reverted
from load_doctor.tools.checkpoint.records import digest_of
from load_doctor.tools.checkpoint.weights import format_of
from load_doctor.tools.domain.errors import DoctorError

Step = Callable[[], str]
"""Makes the change, and says what it did, if anything."""
Force = Literal["nothing", "folders", "everything"]
"""Where the user's later work is moved to the run's `kept` folder and does not stop the undo."""
_FORCE = "--force moves yours to the run's `kept` folder"


@dataclass
class Undoing:
    """One undo, with the disk as the steps that are planned so far would leave it."""

    journal: Path
    force: Force
    sharer: Callable[[Path], str | None]
    """Another run that holds this folder too."""
    contents: dict[Path, bytes] = field(default_factory=dict)
    settled: set[Path] = field(default_factory=set)
    """Folders that an earlier step removes, or leaves to another run."""

    def read(self, path: Path) -> bytes:
        return self.contents[path] if path in self.contents else path.read_bytes()

    def copy(self, name: str) -> bytes | None:
        """A saved copy that still has the hash in its name, from its file or else from git."""
        path = self.journal / name
        if path.is_file() and _is_copy(name, content := path.read_bytes()):
            return content
        committed = history.committed(self.journal, name)
        return committed if committed is not None and _is_copy(name, committed) else None

    def place_to_keep(self, name: str) -> Path:
        (folder := self.journal / "kept").mkdir(exist_ok=True)
        paths = (folder / (f"{number}-{name}" if number else name) for number in count())
        return next(path for path in paths if not path.exists() and not path.is_symlink())


def copy_name(folder: str, path: Path, content: bytes) -> str:
    return f"{folder}/{hashlib.sha256(content).hexdigest()[:12]}-{path.name}"


def _is_copy(name: str, content: bytes) -> bool:
    return Path(name).name.startswith(hashlib.sha256(content).hexdigest()[:12])


class RemoveFolder(BaseModel, frozen=True):
    """Removes a folder that the doctor created. Symlinks in it are not followed."""

    op: Literal["remove"] = "remove"
    path: str
    contents: dict[str, str] | None = None
    """What the doctor put there. None while it writes, and in runs of release 0.1.0."""
    identity: str = ""
    """Equal for overlays that were made from the same files by the same changes."""

    def plan(self, undoing: Undoing) -> Step:
        folder = Path(self.path)
        if run := undoing.sharer(folder):
            undoing.settled.add(folder)
            return lambda: f"left {folder}, which run {run} uses too"
        if folder.is_symlink():
            raise DoctorError(f"{folder} has been replaced by a symlink; remove the link first")
        shared = [path for path in folder.glob("*") if undoing.sharer(path)]
        found = list(folders.files_in(folder, {*undoing.settled, *shared}))
        foreign = [path for path in found if not self._is_own(path, undoing.journal)]
        undoing.settled.add(folder)
        if foreign and self.contents is not None and undoing.force == "nothing":
            names = units.some([str(path.relative_to(folder)) for path in foreign], 5)
            raise DoctorError(f"{folder} holds {names}, added or edited since; {_FORCE}")

        def remove() -> str:
            for path in foreign:
                shutil.move(path, undoing.place_to_keep(path.name))
            for path in found:
                path.unlink(missing_ok=True)
            folders.remove_empty(folder)
            if self.identity:
                # The run that made the parent folder may have been undone before this one.
                with suppress(OSError):
                    folder.parent.rmdir()
            kept = f", and moved {units.some([p.name for p in foreign], 5)} to " if foreign else ""
            done = f"removed {folder}" + (kept and f"{kept}{undoing.journal / 'kept'}")
            return "" if shared and not found else done

        return remove

    def _is_own(self, path: Path, journal: Path) -> bool:
        """Whether the doctor wrote this, or it holds nothing that anyone could miss."""
        status = path.lstat()
        if not status.st_size or path.parent.name == "__pycache__":
            return True
        if self.contents is not None:
            return self.contents.get(str(path.relative_to(self.path))) == folders.stamp(path)
        if path.is_symlink() or path.suffix == ".partial":
            return True
        # Without a list, only weights that are no younger than the run's records count as its own.
        ended = max(record.stat().st_mtime for record in journal.glob("*.json"))
        return format_of(path.name) is not None and status.st_mtime <= ended


class PutBack(BaseModel, frozen=True):
    """Moves back a damaged download that a repair had replaced."""

    op: Literal["put-back"] = "put-back"
    path: str
    aside: str
    digest: str
    """The hash of the replacement file."""

    @property
    def incoming(self) -> Path:
        return Path(f"{self.aside}.incoming")

    def plan(self, undoing: Undoing) -> Step:
        path, aside = Path(self.path), Path(self.aside)
        changed = aside.exists() and path.exists() and digest_of(path, self.digest) != self.digest
        if changed and undoing.force != "everything":
            raise DoctorError(
                f"{path} has changed since, and the damaged file is still at {aside}; "
                "`doctor undo --force` leaves both"
            )

        def put_back() -> str:
            for unfinished in path.parent.glob(f"*{glob.escape(self.incoming.name)}*"):
                unfinished.unlink()
            if changed:
                return f"left {path} and {aside} as they are"
            if not aside.exists():
                return f"left {path} as it is: the damaged file is no longer there"
            aside.replace(path)
            return f"put the damaged {path} back"

        return put_back


class RestoreFile(BaseModel, frozen=True):
    op: Literal["restore"] = "restore"
    path: str
    saved: str
    """The path of the old content inside the journal."""
    written: str
    """The SHA-256 of the new content."""
    repaired: str = ""
    """The path of the new content inside the journal. Release 0.1.0 did not save it."""
    keep_links: bool = False
    at: int = 0
    """When the edit was made, in nanoseconds. A resumed run edits after runs of a later name."""

    def plan(self, undoing: Undoing) -> Step:
        path, forced = Path(self.path).resolve(), undoing.force == "everything"
        if not path.is_file():
            if not forced:
                raise DoctorError(f"{path} is gone; put it back, or give --force to go on without")
            return lambda: f"left out {path}, which is gone"
        now = undoing.read(path)
        if _is_copy(self.saved, now):
            return lambda: f"restored {path}"
        if (old := undoing.copy(self.saved)) is None:
            if not forced:
                raise DoctorError(
                    f"the saved copy of {path} is damaged; take the repair out by hand "
                    f"(`doctor show {undoing.journal.name}` has it), then give --force"
                )
            return lambda: f"left {path} as it is: its saved copy is damaged"
        merged = self._without_repair(undoing, old, now)
        if merged is None and not forced:
            raise DoctorError(
                f"{path} has changed since, in lines of the repair; its old content is in "
                f"{undoing.journal / self.saved}, and {_FORCE}"
            )
        content = undoing.contents[path] = old if merged is None else merged

        def restore() -> str:
            if path.read_bytes() != now:
                raise DoctorError(f"{path} changed during the undo; try again")
            done = f"restored {path}" + ", with your later edits" * (content != old)
            if merged is None:
                files.write(kept := undoing.place_to_keep(path.name), now)
                done += f"; your version is {kept}"
            files.rewrite(path, content, self.keep_links)
            return done

        return restore

    def _without_repair(self, undoing: Undoing, old: bytes, now: bytes) -> bytes | None:
        if hashlib.sha256(now).hexdigest() == self.written:
            return old
        if not self.repaired or (repaired := undoing.copy(self.repaired)) is None:
            return None
        return old if files.is_torn(now, old, repaired) else reverted(old, repaired, now)


class RestorePackages(BaseModel, frozen=True, serialize_by_alias=True):
    op: Literal["packages"] = "packages"
    moves: dict[str, JsonValue] = Field(alias="plan")

    def plan(self, undoing: Undoing) -> Step:
        from load_doctor.tools.apply import packages

        plan = packages.PackagePlan.model_validate(self.moves)
        if problem := packages.obstacle(plan):
            if undoing.force != "everything":
                raise DoctorError(f"{problem}; `doctor undo --force` leaves the packages alone")
            return lambda: f"left the packages as they are: {problem}"

        def restore() -> str:
            packages.restore(plan)
            return "restored the packages"

        return restore


Undo = Annotated[RemoveFolder | PutBack | RestoreFile | RestorePackages, Field(discriminator="op")]
