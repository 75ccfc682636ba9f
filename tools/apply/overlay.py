"""A repaired checkpoint in its own folder: the changed files, and links to the rest."""

import hashlib
import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

from load_doctor.tools import home
from load_doctor.tools.apply import folders
from load_doctor.tools.apply.fetch import downloaded
from load_doctor.tools.checkpoint.checkpoint import Checkpoint
from load_doctor.tools.checkpoint.content import DISK_BLOCK
from load_doctor.tools.checkpoint.files import CheckpointFile
from load_doctor.tools.checkpoint.weights import format_of
from load_doctor.tools.domain.change import Change, EditMetadata, GatherWeights, LinkFile
from load_doctor.tools.domain.errors import DoctorError

CHUNK = 8 << 20


def written(checkpoint: Checkpoint) -> dict[str, CheckpointFile]:
    """The files that must be written rather than linked: new, changed, or still on the Hub."""
    return {name: entry for name, entry in _contents(checkpoint).items() if entry.path is None}


def identity(original: Checkpoint, changes: Sequence[Change]) -> str:
    """Equal for the same changes to the same, untouched files. Empty if some are not local."""
    if any(entry.remote for entry in original.files.values()):
        return ""
    named = [c.source for c in changes if isinstance(c, LinkFile | GatherWeights)]
    named += [c.tokenizer for c in changes if isinstance(c, EditMetadata) and c.tokenizer]
    paths = [entry.path for entry in original.files.values() if entry.path]
    for path in (Path(original.source.root or "", name) for name in named):
        paths += folders.files_in(path.resolve()) if path.is_dir() else [path]
    found = [(path, path.resolve(), path.stat()) for path in sorted(paths) if path.exists()]
    stamps = [(path.name, real, s.st_size, s.st_mtime_ns) for path, real, s in found]
    return hashlib.sha256(repr([stamps, [c.model_dump() for c in changes]]).encode()).hexdigest()


def _contents(checkpoint: Checkpoint) -> dict[str, CheckpointFile]:
    """The overlay's files, without remote weights that the engine would not read."""
    return {
        name: entry
        for name, entry in checkpoint.files.items()
        if not entry.remote or name in checkpoint.loaded or not _is_large(name, entry)
    }


def _is_large(name: str, entry: CheckpointFile) -> bool:
    return format_of(name) is not None or entry.size > 64 << 20


def write_overlay(
    checkpoint: Checkpoint, folder: Path, progress: Callable[[int, int], None]
) -> None:
    new = written(checkpoint)
    total, done = sum(entry.size for entry in new.values()), 0
    folder.mkdir(parents=True)
    for name, entry in _contents(checkpoint).items():
        if Path(name).name != name:
            raise DoctorError(f"{name} is no file at the top of the checkpoint")
        if name not in new and entry.path:
            (folder / name).symlink_to(entry.path.resolve())
            continue
        with home.replacing(folder / name) as scratch, scratch.open("wb") as file:
            for count in _write(entry, file):
                done += count
                progress(min(done, total), total)
    # Link subfolders, such as pooling heads. Hidden ones only hold download metadata.
    for child in checkpoint.source.root.iterdir() if checkpoint.source.root else ():
        if child.is_dir() and not child.name.startswith(".") and not folder.is_relative_to(child):
            (folder / child.name).symlink_to(child.resolve())


def _write(entry: CheckpointFile, file: BinaryIO) -> Iterator[int]:
    """Yields the number of bytes after each step."""
    if entry.remote:
        yield from map(file.write, downloaded(entry.remote))
        return
    for source, start, size in entry.cut(0, entry.size).spans:
        end = start + size
        if isinstance(source, CheckpointFile) and source.path and size >= 16 * DISK_BLOCK:
            for count in _copy(source.path, file, start, end):
                start += count
                yield count
        for at in range(start, end, CHUNK):
            if len(data := source.read(at, min(CHUNK, end - at))) != min(CHUNK, end - at):
                raise DoctorError("a file of the checkpoint changed while it was being copied")
            yield file.write(data)


def _copy(path: Path, file: BinaryIO, start: int, end: int) -> Iterator[int]:
    """Copies in the kernel, where XFS, Btrfs, ZFS and NFS 4.2 can share the blocks.

    It stops early after an error, or in a Python built without the call, such as conda-forge's.
    The caller writes the rest in the usual way.
    """
    file.flush()
    with path.open("rb") as source, suppress(OSError):
        while start < end and hasattr(os, "copy_file_range"):
            # Blocks are shared only by a call that begins and ends on a block boundary.
            whole = min(end - start, 16 * CHUNK) // DISK_BLOCK * DISK_BLOCK
            wanted = min(-start % DISK_BLOCK or whole or DISK_BLOCK, end - start)
            if not (count := os.copy_file_range(source.fileno(), file.fileno(), wanted, start)):
                return
            start += count
            yield count
