"""The files of `torch.save`, zipped or as before torch 1.6, read without running them."""

import io
import struct
import zipfile
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from load_doctor.tools import units
from load_doctor.tools.checkpoint.files import CheckpointFile
from load_doctor.tools.checkpoint.formats.opcodes import Unsupported, trace
from load_doctor.tools.checkpoint.formats.state_dict import Storage, view_of, views_of
from load_doctor.tools.checkpoint.lazy import LazyTensor
from load_doctor.tools.checkpoint.weights import Damage, WeightFile

HEADER_LIMIT = 16 << 20
"""Applies to the pickle and to the zip's central directory."""
ALIGNMENT = 64
MALFORMED = (ValueError, KeyError, struct.error, zipfile.BadZipFile, EOFError)
LEGACY_MAGIC = 0x1950A86A20F9469CFC6C.to_bytes(10, "little")


@dataclass(frozen=True)
class Saved:
    """What `torch.load` would return, as plain data."""

    entry: CheckpointFile
    root: Any
    start_of: Callable[[Storage], int]

    def tensor(self, value: Any) -> LazyTensor:
        """Raises `Unsupported` if the value is no plain tensor."""
        view = view_of(value)
        return view.lazy(self.entry, self.start_of(view.storage))


class Cut(Exception):
    """The file is truncated."""


def read(name: str, entry: CheckpointFile) -> WeightFile:
    try:
        saved = load(entry)
        views = views_of(saved.root).items()
        tensors = {key: view.placed(name, saved.start_of(view.storage)) for key, view in views}
    except (Unsupported, NotImplementedError):
        return WeightFile("pickle", known=False)
    except Cut as cut:
        return WeightFile("pickle", damage=Damage("truncated", f"is cut short: {cut}"))
    except MALFORMED:
        return WeightFile("pickle", damage=Damage("malformed", "is not a valid PyTorch file"))
    return WeightFile("pickle", tensors)


def load(entry: CheckpointFile) -> Saved:
    return _zipped(entry) if entry.read(0, 4) == b"PK\x03\x04" else _legacy(entry)


class _Seekable(io.RawIOBase):
    """An entry as the file that `zipfile` wants."""

    def __init__(self, entry: CheckpointFile) -> None:
        self.entry, self.at = entry, 0

    def seek(self, offset: int, whence: int = 0, /) -> int:
        self.at = max(0, offset + (0, self.at, self.entry.size)[whence])
        return self.at

    def read(self, size: int = -1, /) -> bytes:
        if size > HEADER_LIMIT:
            raise Unsupported
        data = self.entry.read(min(self.at, self.entry.size), HEADER_LIMIT if size < 0 else size)
        self.at += len(data)
        return data


def _zipped(entry: CheckpointFile) -> Saved:
    if b"PK\x05\x06" not in entry.read(max(0, entry.size - (1 << 16) - 22)):
        raise Cut(f"at {units.size(entry.size)}, it lacks the directory that ends a zip archive")
    with zipfile.ZipFile(_Seekable(entry)) as archive:
        listed = sorted(archive.infolist(), key=lambda member: member.header_offset)
        ends = [*(member.header_offset for member in listed[1:]), archive.start_dir]
    if any(member.compress_type or member.header_offset < 0 for member in listed):
        raise Unsupported
    members = {m.filename.partition("/")[2]: (m, end) for m, end in zip(listed, ends, strict=True)}

    def start_of(name: str, size: int) -> int:
        member, end = members[name]
        if not size <= member.file_size <= end - member.header_offset <= entry.size:
            raise ValueError(name)
        if entry.remote:
            # One request per tensor is too slow, and torch starts every member on a boundary.
            return (end - member.file_size) // ALIGNMENT * ALIGNMENT
        magic, *lengths = struct.unpack("<4s22xHH", entry.read(member.header_offset, 30))
        if magic != b"PK\x03\x04":
            raise ValueError(name)
        return member.header_offset + 30 + int(sum(lengths))

    length = members["data.pkl"][0].file_size
    big_endian = "byteorder" in members and members["byteorder"][0].file_size == len("big")
    if length > HEADER_LIMIT or big_endian:
        raise Unsupported
    root = trace(io.BytesIO(entry.read(start_of("data.pkl", length), length)))
    return Saved(entry, root, lambda storage: start_of(f"data/{storage.key}", storage.size))


def _legacy(entry: CheckpointFile) -> Saved:
    if LEGACY_MAGIC not in entry.read(0, 32):
        raise ValueError("no magic number")
    stream = io.BytesIO(entry.read(0, HEADER_LIMIT))
    try:
        _magic, _version, _system, saved, keys = (trace(stream) for _ in range(5))
    except ValueError:
        if stream.tell() < min(entry.size, HEADER_LIMIT):
            raise
        if entry.size > HEADER_LIMIT:
            raise Unsupported from None
        raise Cut(f"it ends inside its header, at {units.size(entry.size)}") from None
    sizes = {view.storage.key: view.storage.size for view in views_of(saved).values()}
    if not isinstance(keys, list) or not all(isinstance(k, str) and k in sizes for k in keys):
        raise Unsupported
    places, at = {}, stream.tell()
    for key in keys:
        places[key] = at + 8  # After its length.
        at += 8 + sizes[key]
    if at > entry.size:
        raise Cut(f"it has {entry.size:,} of {at:,} bytes")
    return Saved(entry, saved, lambda storage: places[storage.key])
