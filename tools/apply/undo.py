"""Undo actions for changes on disk. Each also works if its change was interrupted."""

import hashlib
import shutil
from pathlib import Path
from typing import Annotated, Literal

from pydantic import BaseModel, Field, JsonValue

from load_doctor.tools import home
from load_doctor.tools.checkpoint.records import digest_of
from load_doctor.tools.domain.errors import DoctorError


class RemoveFolder(BaseModel, frozen=True):
    """Removes a folder that the doctor created. Symlinks in it are not followed."""

    op: Literal["remove"] = "remove"
    path: str

    def run(self, journal: Path) -> str:
        if Path(self.path).is_dir():
            shutil.rmtree(self.path)
        return f"removed {self.path}"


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

    def run(self, journal: Path) -> str:
        path, aside = Path(self.path), Path(self.aside)
        self.incoming.unlink(missing_ok=True)
        if not aside.exists():
            return f"left {path} as it is: the damaged file is no longer there"
        if path.exists() and digest_of(path, self.digest) != self.digest:
            raise DoctorError(f"{path} has changed since; the damaged file is still at {aside}")
        aside.replace(path)
        return f"put the damaged {path} back"


class RestoreFile(BaseModel, frozen=True):
    op: Literal["restore"] = "restore"
    path: str
    saved: str
    """The path of the old content inside the journal."""
    written: str
    """The SHA-256 of the new content."""

    def run(self, journal: Path) -> str:
        path, saved = Path(self.path), journal / self.saved
        now = path.read_bytes() if path.exists() else b""
        if now != saved.read_bytes():
            if hashlib.sha256(now).hexdigest() != self.written:
                raise DoctorError(f"{path} has changed since; its old content is in {saved}")
            rewrite(path, saved.read_bytes())
        return f"restored {path}"


class RestorePackages(BaseModel, frozen=True):
    op: Literal["packages"] = "packages"
    plan: dict[str, JsonValue]

    def run(self, journal: Path) -> str:
        from load_doctor.tools.apply import packages

        packages.restore(packages.PackagePlan.model_validate(self.plan))
        return "restored the packages"


Undo = Annotated[RemoveFolder | PutBack | RestoreFile | RestorePackages, Field(discriminator="op")]


def rewrite(path: Path, content: bytes) -> None:
    """Write a new file and rename it, since installers hard-link files between environments."""
    with home.replacing(path) as scratch:
        scratch.write_bytes(content)
        shutil.copymode(path, scratch)
    # Python validates a .pyc by size and mtime in seconds, which a quick patch may not change.
    for compiled in path.parent.glob(f"__pycache__/{path.stem}.*.pyc"):
        compiled.unlink()
