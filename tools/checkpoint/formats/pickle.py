"""The files of `torch.save`, zipped or as before torch 1.6, read without running them."""

import io
import struct
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from load_doctor.tools import units
from load_doctor.tools.checkpoint.files import CheckpointFile
from load_doctor.tools.checkpoint.formats.opcodes import Unsupported, trace
from load_doctor.tools.checkpoint.formats.state_dict import Storage, View, pickled, views_of
from load_doctor.tools.checkpoint.pieces import CHUNK
from load_doctor.tools.checkpoint.weights import Damage, WeightFile
from load_doctor.tools.domain.errors import DoctorError

HEADER_LIMIT = 16 << 20
"""Applies to the pickle and to the zip's central directory."""
ALIGNMENT = 64
_ZIP64_FIELD = 20
LEGACY_MAGIC = 0x1950A86A20F9469CFC6C.to_bytes(10, "little")


@dataclass(frozen=True)
class _Contents:
    views: dict[str, View]
    places: dict[str, int]
    """Where each storage's bytes begin."""


class _Cut(Exception):
    """The file is truncated."""


def read(name: str, entry: CheckpointFile) -> WeightFile:
    try:
        contents = _contents(entry)
        tensors = {
            key: view.placed(name, contents.places[view.storage.key])
            for key, view in contents.views.items()
        }
    except (Unsupported, NotImplementedError):
        return WeightFile("pickle", known=False)
    except _Cut as cut:
        return WeightFile("pickle", damage=Damage("truncated", f"is cut short: {cut}"))
    except (ValueError, KeyError, struct.error, zipfile.BadZipFile, EOFError):
        return WeightFile("pickle", damage=Damage("malformed", "is not a valid PyTorch file"))
    return WeightFile("pickle", tensors)


def _contents(entry: CheckpointFile) -> _Contents:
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


def _zipped(entry: CheckpointFile) -> _Contents:
    if b"PK\x05\x06" not in entry.read(max(0, entry.size - (1 << 16) - 22)):
        raise _Cut(f"at {units.size(entry.size)}, it lacks the directory that ends a zip archive")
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
    views = views_of(trace(io.BytesIO(entry.read(start_of("data.pkl", length), length))))
    storages = {view.storage for view in views.values()}
    return _Contents(views, {s.key: start_of(f"data/{s.key}", s.size) for s in storages})


def _legacy(entry: CheckpointFile) -> _Contents:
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
        raise _Cut(f"it ends inside its header, at {units.size(entry.size)}") from None
    views = views_of(saved)
    sizes = {view.storage.key: view.storage.size for view in views.values()}
    if not isinstance(keys, list) or not all(isinstance(k, str) and k in sizes for k in keys):
        raise Unsupported
    places, at = {}, stream.tell()
    for key in keys:
        places[key] = at + 8  # After its length.
        at += 8 + sizes[key]
    if at > entry.size:
        raise _Cut(f"it has {entry.size:,} of {at:,} bytes")
    return _Contents(views, places)


def rewritten(name: str, entry: CheckpointFile) -> Iterator[bytes]:
    """The file with the entry's edits made, as a stream, always in the zipped layout."""
    stored = read(name, entry)
    if stored.damage or not stored.known:
        reason = stored.damage.detail if stored.damage else "holds more than plain tensors"
        raise DoctorError(f"{name} cannot be edited: it {reason}")
    contents = _contents(entry)
    renamed = ((entry.final_name(old), view) for old, view in contents.views.items())
    kept = {new: view for new, view in renamed if new is not None}
    keys: dict[Storage, str] = {}
    for view in kept.values():
        keys.setdefault(view.storage, str(len(keys)))
    sink = _Sink()
    with zipfile.ZipFile(sink, "w") as archive:
        for member, data in (("data.pkl", pickled(kept, keys)), ("byteorder", b"little")):
            archive.writestr(_aligned(member, sink.written), data)
        for storage, key in keys.items():
            start = contents.places[storage.key]
            described = _aligned(f"data/{key}", sink.written + _ZIP64_FIELD)
            with archive.open(described, "w", force_zip64=True) as file:
                for done in range(0, storage.size, CHUNK):
                    file.write(entry.read(start + done, min(CHUNK, storage.size - done)))
                    yield sink.drain()
        archive.writestr(_aligned("version", sink.written), b"3\n")
    yield sink.drain()


class _Sink(io.RawIOBase):
    """Holds what `zipfile` writes until it is passed on."""

    def __init__(self) -> None:
        self.pending, self.written = bytearray(), 0

    def write(self, data: Any, /) -> int:
        self.pending += data
        self.written += len(data)
        return len(data)

    def drain(self) -> bytes:
        data, self.pending = bytes(self.pending), bytearray()
        return data


def _aligned(name: str, at: int) -> zipfile.ZipInfo:
    """A member padded as torch pads it, so that its tensors can be mapped into memory."""
    member = zipfile.ZipInfo(f"archive/{name}")
    padding = -(at + 30 + len(member.filename) + 4) % ALIGNMENT
    member.extra = b"FB" + struct.pack("<H", padding) + bytes(padding)
    return member
