"""What a folder of the doctor's holds, so that the user's own files in it can be told apart."""

import hashlib
import os
from collections.abc import Collection, Iterator
from contextlib import suppress
from pathlib import Path

HASHED_BYTES = 16 << 20
"""A larger file is compared by its size and modification time."""


def files_in(folder: Path, without: Collection[Path] = ()) -> Iterator[Path]:
    """Files and symlinks, at any depth. No symlink is followed."""
    if folder.is_symlink() or not folder.is_dir():
        return
    for path in sorted(set(folder.iterdir()).difference(without)):
        if path.is_dir() and not path.is_symlink():
            yield from files_in(path, without)
        else:
            yield path


def stamp(path: Path) -> str:
    if path.is_symlink():
        return f"link to {path.readlink()}"
    status = path.stat()
    if status.st_size > HASHED_BYTES or not path.is_file():
        return f"{status.st_size} bytes at {status.st_mtime_ns}"
    return hashlib.sha256(path.read_bytes()).hexdigest()


def contents(folder: Path) -> dict[str, str]:
    return {str(path.relative_to(folder)): stamp(path) for path in files_in(folder)}


def remove_empty(folder: Path) -> None:
    for parent, _, _ in os.walk(folder, topdown=False):
        with suppress(OSError):
            Path(parent).rmdir()


def space(path: Path) -> int:
    """The bytes that a file or folder takes, without the targets of its symlinks."""
    total = 0
    for file in [path] if path.is_file() else files_in(path):
        with suppress(FileNotFoundError):
            total += file.lstat().st_size
    return total
