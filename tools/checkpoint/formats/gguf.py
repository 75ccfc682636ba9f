"""GGUF headers, checked as ggml checks them.

The `gguf` library's reader needs a whole local file, trusts every count in it, and takes seconds
over a vocabulary, so only its table of block sizes is used.
"""

import math
import struct
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from load_doctor.tools import units
from load_doctor.tools.checkpoint.files import CheckpointFile
from load_doctor.tools.checkpoint.weights import Damage, Tensor, WeightFile

MAGIC = b"GGUF"
BIG_ENDIAN = "is a GGUF file for big-endian machines"
HEADER_LIMIT = 128 << 20
MAX_KEYS = 20_000
MAX_TENSORS = 100_000
MAX_STRINGS = 2_000_000
"""The limit for all arrays together. The largest vocabularies have 800,000 with their merges."""
MAX_RANK = 4
SHORT_ARRAY = 1024
CHUNK = 8 << 20
TYPES = ("u8", "i8", "u16", "i16", "u32", "i32", "f32", "bool", "str", "arr", "u64", "i64", "f64")
CODES = {name: code for name, code in zip(TYPES, "BbHhIif?--Qqd", strict=True) if code != "-"}
_LENGTH = struct.Struct("<Q")


class Array(NamedTuple):
    """Placeholder in the metadata for a string array, or for a long numeric one."""

    type: str
    length: int


class _Described(NamedTuple):
    dimensions: tuple[int, ...]
    """Innermost first."""
    type: int
    offset: int


class _Refused(Exception):
    def __init__(self, detail: str, *, cut: bool = False) -> None:
        self.damage = Damage("truncated" if cut else "malformed", detail)


@dataclass
class _Header:
    entry: CheckpointFile
    data: bytearray = field(default_factory=bytearray)
    at: int = 0
    strings: int = 0
    metadata: dict[str, Any] = field(default_factory=dict)
    types: dict[str, str] = field(default_factory=dict)
    places: dict[str, slice] = field(default_factory=dict)
    """Where each key lies, with its type and value."""
    tensors: dict[str, _Described] = field(default_factory=dict)

    def parse(self) -> "_Header":
        if not MAGIC.startswith(self.entry.read(0, 4)):
            raise _Refused("does not begin with a GGUF header")
        _, version, tensors, keys = self._unpack("4sIQQ")
        if version and not version & 0xFFFF:
            raise _Refused(BIG_ENDIAN)
        if version not in (2, 3):
            raise _Refused(f"has GGUF version {version}, and llama.cpp reads 2 and 3")
        if tensors > MAX_TENSORS or keys > MAX_KEYS:
            raise _Refused(f"has a header that claims {tensors:,} tensors and {keys:,} keys")
        for _ in range(keys):
            start, key = self.at, self._new_name(self.metadata)
            self.types[key] = self._type()
            self.metadata[key] = self._value(self.types[key])
            self.places[key] = slice(start, self.at)
        for _ in range(tensors):
            name, (rank,) = self._new_name(self.tensors), self._unpack("I")
            if rank > MAX_RANK:
                raise _Refused(f"has a tensor with {rank} dimensions")
            *dimensions, kind, offset = self._unpack(f"{rank}QIQ")
            self.tensors[name] = _Described(tuple(dimensions), kind, offset)
        return self

    @property
    def alignment(self) -> int:
        value = self.metadata.get("general.alignment", 32)
        if type(value) is not int or not 0 < value < 1 << 32 or value & (value - 1):
            raise _Refused("has an alignment that is not a power of 2")
        return value

    def padded(self, count: int) -> int:
        return count + -count % self.alignment

    def _advance(self, count: int) -> int:
        start, self.at = self.at, self.at + count
        if self.at > HEADER_LIMIT:
            raise _Refused(f"has a header that claims over {units.size(HEADER_LIMIT)}")
        if self.at > len(self.data):
            have = len(self.data)
            self.data += self.entry.read(have, max(self.at - have, min(have + 65536, CHUNK)))
            if self.at > len(self.data):
                size = units.size(self.entry.size)
                raise _Refused(f"ends inside its header, at {size}", cut=True)
        return start

    def _unpack(self, layout: str) -> tuple[Any, ...]:
        start = self._advance(struct.calcsize(f"<{layout}"))
        return struct.unpack_from(f"<{layout}", self.data, start)

    def _text(self) -> str:
        start = self._advance(self._unpack("Q")[0])
        return self.data[start : self.at].decode(errors="backslashreplace")

    def _new_name(self, seen: dict[str, Any]) -> str:
        if (name := self._text()) in seen:
            raise _Refused(f"names {name[:80]!r} twice in its header")
        return name

    def _type(self) -> str:
        (number,) = self._unpack("I")
        if number >= len(TYPES):
            raise _Refused(f"has a value of no known type at byte {self.at - 4:,}")
        return TYPES[number]

    def _value(self, kind: str) -> Any:
        if kind != "arr":
            return self._text() if kind == "str" else self._unpack(CODES[kind])[0]
        item, (length,) = self._type(), self._unpack("Q")
        if item == "arr":
            raise _Refused("has an array of arrays")
        if item == "str":
            self._skip_strings(length)
        elif length <= SHORT_ARRAY:
            return list(self._unpack(f"{length}{CODES[item]}"))
        else:
            self._advance(length * struct.calcsize(f"<{CODES[item]}"))
        return Array(item, length)

    def _skip_strings(self, count: int) -> None:
        self.strings += count
        if self.strings > MAX_STRINGS:
            raise _Refused(f"has a header that claims over {MAX_STRINGS:,} strings")
        for _ in range(count):
            self._advance(_LENGTH.unpack_from(self.data, self._advance(8))[0])


def read(name: str, entry: CheckpointFile) -> WeightFile:
    try:
        header = _Header(entry).parse()
        tensors = dict(_placed(name, header))
    except _Refused as refusal:
        return WeightFile("gguf", damage=refusal.damage)
    needed = max((tensor.end for tensor in tensors.values()), default=0)
    cut = Damage("truncated", f"is cut short: it has {entry.size:,} of {needed:,} bytes")
    damage = cut if needed > entry.size else None
    extent = header.padded(max(needed, header.at))
    return WeightFile(
        "gguf", tensors, header.metadata, damage, metadata_types=header.types, extent=extent
    )


def block_of(dtype: str) -> int | None:
    """How many values a ggml type such as `q8_0` stores together."""
    from gguf.constants import GGML_QUANT_SIZES

    blocks = {kind.name: block for kind, (block, _) in GGML_QUANT_SIZES.items()}
    return blocks.get(dtype.upper())


def _placed(file: str, header: _Header) -> Iterator[tuple[str, Tensor]]:
    from gguf.constants import GGML_QUANT_SIZES

    known = {int(kind): (kind.name, *sizes) for kind, sizes in GGML_QUANT_SIZES.items()}
    base, expected = header.padded(header.at), 0
    offsets = [*(t.offset for t in header.tensors.values()), header.entry.size - base]
    for index, (name, (dimensions, kind, offset)) in enumerate(header.tensors.items()):
        if offset != expected:
            raise _Refused(f"places {name[:80]} at offset {offset:,} instead of {expected:,}")
        if kind in known:
            dtype, block, block_bytes = known[kind]
            if dimensions and dimensions[0] % block:
                raise _Refused(f"has rows in {name[:80]} that are no whole {dtype} blocks")
            size = math.prod(dimensions) // block * block_bytes
        else:
            # A newer build or a fork may know the type. Its size follows from the next offset.
            dtype, size = f"type {kind}", max(0, offsets[index + 1] - offset)
        yield name, Tensor(dtype, dimensions[::-1], file, base + offset, base + offset + size)
        expected += header.padded(size)


def encoded_fields(entry: CheckpointFile) -> dict[str, bytes]:
    """Each metadata key of an intact file, with the bytes that hold its name, type and value."""
    header = _Header(entry).parse()
    return {key: bytes(header.data[place]) for key, place in header.places.items()}


def strings(entry: CheckpointFile, key: str) -> list[str]:
    """An array of strings of an intact file. The header gives only its length."""
    data, found = encoded_fields(entry)[key], []
    at = 8 + len(key.encode()) + 4 + 4 + 8
    while at < len(data):
        start, at = at + 8, at + 8 + _LENGTH.unpack_from(data, at)[0]
        found.append(data[start:at].decode(errors="backslashreplace"))
    return found
