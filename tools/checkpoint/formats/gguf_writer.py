"""A GGUF file from encoded metadata and lazy tensors. The library's writer needs them in memory."""

import struct
from collections.abc import Mapping
from typing import Any

from load_doctor.tools.checkpoint.content import Content
from load_doctor.tools.checkpoint.formats.gguf import CODES, MAGIC, TYPES
from load_doctor.tools.checkpoint.lazy import LazyTensor
from load_doctor.tools.domain.errors import DoctorError

PADDING = "load_doctor.padding"
"""The format has no padding of its own, and llama.cpp ignores keys that it does not know."""
_WORTH_SHARING = 64 << 20
_USUAL = {bool: "bool", int: "u32", float: "f32", str: "str"}


def field(key: str, value: Any, kind: str | None = None) -> bytes:
    """`kind` is the type of a value, or of the items of a list."""
    try:
        if not isinstance(value, list):
            kind = kind or _USUAL[type(value)]
            return _text(key) + struct.pack("<I", TYPES.index(kind)) + _value(value, kind)
        kind = kind or _USUAL[type(value[0])]
        lead = struct.pack("<IIQ", TYPES.index("arr"), TYPES.index(kind), len(value))
        return _text(key) + lead + b"".join(_value(item, kind) for item in value)
    except (struct.error, LookupError, AttributeError, OverflowError) as error:
        raise DoctorError(f"{key} cannot hold {str(value)[:80]}") from error


def extended(encoded: bytes, items: list[Any]) -> bytes:
    """An array field with more items."""
    at = 8 + struct.unpack_from("<Q", encoded)[0] + 4
    try:
        kind, length = struct.unpack_from("<IQ", encoded, at)
        more = b"".join(_value(item, TYPES[kind]) for item in items)
    except (struct.error, LookupError, AttributeError) as error:
        raise DoctorError("an array of the vocabulary has an unusual type") from error
    return encoded[:at] + struct.pack("<IQ", kind, length + len(items)) + encoded[at + 12 :] + more


def shortened(encoded: bytes, length: int) -> bytes:
    """An array field of strings or of 32-bit numbers, with only its first items."""
    at = 8 + struct.unpack_from("<Q", encoded)[0] + 4
    (kind,), end = struct.unpack_from("<I", encoded, at), at + 12
    if TYPES[kind] not in ("str", "i32", "u32", "f32"):
        raise DoctorError("an array of the vocabulary has an unusual type")
    for _ in range(length):
        end += 8 + struct.unpack_from("<Q", encoded, end)[0] if TYPES[kind] == "str" else 4
    return encoded[:at] + struct.pack("<IQ", kind, length) + encoded[at + 12 : end]


def _text(text: str) -> bytes:
    return struct.pack("<Q", len(data := text.encode())) + data


def _value(value: Any, kind: str) -> bytes:
    return _text(value) if kind == "str" else struct.pack(f"<{CODES[kind]}", value)


def packed(
    tensors: Mapping[str, LazyTensor], fields: Mapping[str, bytes], alignment: int
) -> Content:
    from gguf.constants import GGMLQuantizationType

    table, parts, offset = [], [], 0
    for name, tensor in tensors.items():
        unknown = tensor.dtype.startswith("type ")
        kind = int(tensor.dtype[5:]) if unknown else GGMLQuantizationType[tensor.dtype]
        rank, gap = len(tensor.shape), -tensor.content.size % alignment
        table.append(
            _text(name) + struct.pack(f"<I{rank}QIQ", rank, *tensor.shape[::-1], kind, offset)
        )
        parts += [tensor.content, Content.of(bytes(gap))]
        offset += tensor.content.size + gap
    data, kept = Content.joined(parts), [raw for key, raw in fields.items() if key != PADDING]
    if data.size >= _WORTH_SHARING:
        size = 24 + sum(map(len, [*kept, field(PADDING, ""), *table]))
        kept.append(field(PADDING, " " * data.padding_after(size, alignment)))
    header = b"".join([struct.pack("<4sIQQ", MAGIC, 3, len(tensors), len(kept)), *kept, *table])
    return Content.joined([Content.of(header + bytes(-len(header) % alignment)), data])
