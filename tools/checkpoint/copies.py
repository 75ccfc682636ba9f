"""Intact copies of a checkpoint's files on this machine, each with the proof that it belongs."""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from load_doctor.tools.checkpoint import neighbours
from load_doctor.tools.checkpoint.checkpoint import Checkpoint
from load_doctor.tools.checkpoint.documents import read_document
from load_doctor.tools.checkpoint.files import CheckpointFile
from load_doctor.tools.checkpoint.reader import header_of
from load_doctor.tools.checkpoint.records import digest_of
from load_doctor.tools.checkpoint.weights import format_of, placeholder

_MANGLED = re.compile(
    r"(?i)(\?.*|(?<=[a-z])\.(\d|bak|backup|orig|old|txt|tmp|part|partial|incomplete|crdownload|download)|~)$"
    r"| ?\(\d+\)(?=\.\w+$)|( - | |_)copy(?=\.\w+$)"
)


class Copy(NamedTuple):
    path: Path
    why: str
    certain: bool = True


def intended_name(name: str) -> str:
    """Without what browsers, wget and editors add, as in `config (1).json` or `?download=true`."""
    plain = _MANGLED.sub("", name)
    return plain if "." in plain else name


def find_copy(checkpoint: Checkpoint, name: str) -> Copy | None:
    def search() -> Copy | None:
        found = (_judged(checkpoint, name, entry) for entry in _candidates(checkpoint, name))
        return min(filter(None, found), key=lambda copy: not copy.certain, default=None)

    stored = checkpoint.files.get(name)
    return checkpoint.once(("copy", checkpoint.source.root, name, stored and stored.key), search)


def _candidates(checkpoint: Checkpoint, name: str) -> Iterator[CheckpointFile]:
    root, stored = checkpoint.source.root, checkpoint.files.get(name)
    for folder in (root, *neighbours.around(root, checkpoint.source.hub)) if root else ():
        for other, entry in neighbours.listed(folder).items():
            if intended_name(other).lower() == name.lower() and entry.path != (
                stored and stored.path
            ):
                yield entry


def _judged(checkpoint: Checkpoint, name: str, entry: CheckpointFile) -> Copy | None:
    path, root, stored = entry.path, checkpoint.source.root, checkpoint.files.get(name)
    with suppress(OSError):
        if not path or not root or not _is_intact(checkpoint, name, entry):
            return None
        if record := checkpoint.provenance.records.get(name):
            same = (
                record.size in (None, entry.size)
                and digest_of(path, record.digest) == record.digest
            )
            return Copy(path, "which has the recorded hash") if same else None
        if stored and format_of(name) and not placeholder(stored):
            # A fine-tune that left these very layers frozen would pass this test too.
            if not neighbours.continues(stored, entry):
                return None
            return Copy(
                path, "which agrees with what is left of it", path.parent in checkpoint.twins
            )
        if path.parent == root:
            return Copy(path, "which has nearly its name", certain=stored is None)
        if path.parent in checkpoint.twins:
            return Copy(path, "whose folder holds the same weights")
        listed = not format_of(name) or checkpoint.index or path.parent.parent == root
        if listed and path.parent in checkpoint.annexes:
            return Copy(path, "which lies close by and belongs to no other checkpoint", False)
    return None


def _is_intact(checkpoint: Checkpoint, name: str, entry: CheckpointFile) -> bool:
    if not format_of(name):
        return not (read_document(entry).damage if name.endswith(".json") else placeholder(entry))
    header = header_of(name, entry, checkpoint.memo)
    listed = {tensor for tensor, file in checkpoint.index.items() if file == name}
    return header.known and not header.damage and listed <= header.tensors.keys()
