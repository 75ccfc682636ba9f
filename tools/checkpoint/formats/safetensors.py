"""Safetensors headers. The library is not used because it cannot read damaged or remote files."""

import json
import math
from collections.abc import Mapping
from typing import Any

from load_doctor.tools import units
from load_doctor.tools.checkpoint.content import Content
from load_doctor.tools.checkpoint.files import CheckpointFile
from load_doctor.tools.checkpoint.lazy import LazyTensor
from load_doctor.tools.checkpoint.weights import BITS, Damage, Tensor, WeightFile

HEADER_LIMIT = 100_000_000  # The library's own.
MAX_RANK = 32


def read(name: str, entry: CheckpointFile) -> WeightFile:
    def damaged(damage: Damage) -> WeightFile:
        return WeightFile("safetensors", damage=damage)

    lead = entry.read(0, 9)
    length = int.from_bytes(lead[:8], "little")
    if len(lead) == 9 and (not 2 <= length <= HEADER_LIMIT or lead[8:] not in b"{ \t\r\n"):
        return damaged(Damage("malformed", "does not begin with a safetensors header"))
    if 8 + length > entry.size or len(lead) < 9:
        return damaged(Damage("truncated", f"ends inside its header, at {units.size(entry.size)}"))
    try:
        header = json.loads(entry.read(8, length).decode())
        metadata = dict(header.pop("__metadata__", None) or {})
        tensors = {key: _tensor(name, 8 + length, value) for key, value in header.items()}
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        return damaged(Damage("malformed", "has a header that does not describe its tensors"))
    return WeightFile("safetensors", tensors, metadata, _bounds(tensors, 8 + length, entry.size))


def _tensor(file: str, base: int, described: Any) -> Tensor:
    dtype, shape = described["dtype"], tuple(described["shape"])
    start, end = described["data_offsets"]
    if len(shape) > MAX_RANK:
        raise ValueError(len(shape))
    for number in (*shape, start, end):
        if type(number) is not int or not 0 <= number < 1 << 64:
            raise ValueError(number)
    if end < start or (dtype in BITS and math.prod(shape) * BITS[dtype] != (end - start) * 8):
        raise ValueError(shape)
    return Tensor(str(dtype), shape, file, base + start, base + end)


def _bounds(tensors: dict[str, Tensor], base: int, size: int) -> Damage | None:
    reached = base
    for start, end in sorted((tensor.start, tensor.end) for tensor in tensors.values()):
        if start != reached:
            return Damage("malformed", f"has tensors that overlap or leave a gap at byte {reached}")
        reached = end
    if reached > size:
        return Damage("truncated", f"is cut short: it has {size:,} of {reached:,} bytes")
    if reached < size:
        return Damage("malformed", f"has {size - reached:,} stray bytes after its last tensor")
    return None


def packed(tensors: Mapping[str, LazyTensor], metadata: Mapping[str, Any]) -> Content:
    """A file that holds the tensors, in their order."""
    header: dict[str, object] = {"__metadata__": metadata} if metadata else {}
    offset = 0
    for name, tensor in tensors.items():
        place, offset = [offset, offset + tensor.content.size], offset + tensor.content.size
        header[name] = {"dtype": tensor.dtype, "shape": tensor.shape, "data_offsets": place}
    text = json.dumps(header, separators=(",", ":")).encode()
    data = Content.joined(tensor.content for tensor in tensors.values())
    text += b" " * data.padding_after(8 + len(text), 8)
    return Content.joined([Content.of(len(text).to_bytes(8, "little") + text), data])
