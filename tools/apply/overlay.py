"""A repaired checkpoint in its own folder: the changed files, and links to the rest."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path
from types import ModuleType

from load_doctor.tools import home
from load_doctor.tools.apply.fetch import downloaded
from load_doctor.tools.checkpoint.checkpoint import Checkpoint
from load_doctor.tools.checkpoint.files import CheckpointFile
from load_doctor.tools.checkpoint.pieces import CHUNK, pieces_of
from load_doctor.tools.checkpoint.reader import READERS
from load_doctor.tools.checkpoint.weights import format_of
from load_doctor.tools.domain.errors import DoctorError


def written(checkpoint: Checkpoint) -> dict[str, CheckpointFile]:
    """The files that must be written rather than linked: new, changed, or still on the Hub."""
    return {
        name: entry
        for name, entry in _contents(checkpoint).items()
        if entry.path is None or _is_edited(checkpoint, name)
    }


def _contents(checkpoint: Checkpoint) -> dict[str, CheckpointFile]:
    """The overlay's files, without remote weights that the engine would not read."""
    return {
        name: entry
        for name, entry in checkpoint.files.items()
        if not entry.remote or name in checkpoint.loaded or not _is_large(name, entry)
    }


def _is_large(name: str, entry: CheckpointFile) -> bool:
    return format_of(name) is not None or entry.size > 64 << 20


def _is_edited(checkpoint: Checkpoint, name: str) -> bool:
    if not checkpoint.files[name].edits or name not in checkpoint.weights:
        return False
    entry = checkpoint.files[name]
    # The first part of a split GGUF stores the total tensor count, which a drop changes.
    if checkpoint.weights[name].metadata.get("split.no") == 0 and any(e.drop for e in entry.edits):
        return True
    stored = _reader(name).read(name, entry).tensors if not entry.awaited else {}
    return pieces_of(stored, entry) != pieces_of(stored, replace(entry, edits=()))


def _reader(name: str) -> ModuleType:
    reader = READERS.get(Path(name).suffix)
    if reader is None:
        raise DoctorError(f"the tensors of {name} cannot be edited")
    return reader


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
            for chunk in _stream(checkpoint, name, entry):
                file.write(chunk)
                done += len(chunk)
                progress(min(done, total), total)
    # Link subfolders, such as pooling heads. Hidden ones only hold download metadata.
    for child in checkpoint.source.root.iterdir() if checkpoint.source.root else ():
        if child.is_dir() and not child.name.startswith(".") and not folder.is_relative_to(child):
            (folder / child.name).symlink_to(child.resolve())


def _stream(checkpoint: Checkpoint, name: str, entry: CheckpointFile) -> Iterable[bytes]:
    if _is_edited(checkpoint, name):
        rewritten: Iterable[bytes] = _reader(name).rewritten(name, entry)
        return rewritten
    if entry.slices:
        return (entry.read(at, CHUNK) for at in range(0, entry.size, CHUNK))
    return downloaded(entry.remote) if entry.remote else [entry.read()]
