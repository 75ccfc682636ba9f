"""Replaces a file's content durably, and keeps its owner, mode and extended attributes."""

import os
import shutil
from contextlib import suppress
from pathlib import Path

from load_doctor.tools import home


def sync(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def write(path: Path, content: bytes, like: Path | None = None) -> None:
    """Once this returns, the file survives a power cut. Until then, the old one does."""
    with home.replacing(path) as scratch:
        scratch.touch(0o600)
        scratch.write_bytes(content)
        sync(scratch)
        if like:
            copy_attributes(like, scratch)
    # Some network file systems cannot sync a folder.
    with suppress(OSError):
        sync(path.parent)


def copy_attributes(source: Path, target: Path) -> None:
    status = source.stat()
    with suppress(PermissionError):
        os.chown(target, status.st_uid, status.st_gid)
    shutil.copystat(source, target)
    os.utime(target)


def rewrite(path: Path, content: bytes, keep_links: bool) -> None:
    """Installers hard-link files between environments, so their links must not be kept."""
    if keep_links and not _is_replaceable(path):
        with path.open("r+b") as file:
            file.write(content)
            file.truncate()
        sync(path)
    else:
        write(path, content, like=path)
    # Python validates a .pyc by size and mtime in seconds, which a quick patch may not change.
    for compiled in path.parent.glob(f"__pycache__/{path.stem}.*.pyc"):
        compiled.unlink()


def _is_replaceable(path: Path) -> bool:
    """Whether a new file could take its place with the same links, owner and group."""
    status, user = path.stat(), os.geteuid()
    mine = status.st_uid == user and status.st_gid in (os.getegid(), *os.getgroups())
    return status.st_nlink == 1 and (mine or user == 0) and os.access(path.parent, os.W_OK)


def is_torn(now: bytes, old: bytes, new: bytes) -> bool:
    """Whether `rewrite` was stopped, in either direction, between writing and truncating."""
    return now in (new + old[len(new) :], old + new[len(old) :])
