"""Finds zeroed or garbage tensor data, which no header shows and engines load silently."""

import errno
import os
import struct
from bisect import bisect_right
from collections.abc import Mapping
from pathlib import Path

from load_doctor.tools import units
from load_doctor.tools.checkpoint.weights import Damage, Tensor

PROBE = 4096
MIN_STRIDE = 32 << 10
MAX_HOLE = 64 << 20
"""A run of zeros is followed this far in each direction; a longer one is not legitimate."""
SLACK = 8
"""Bytes next to a run of zeros may be zero by chance."""
# By dtype: its size in bytes, and the high bytes that mean infinite, NaN or above a billion.
_ABSURD = {
    "BF16": (2, bytes(b for b in range(256) if b & 0x7F >= 0x4F)),
    "F32": (4, bytes(b for b in range(256) if b & 0x7F >= 0x4F)),
    "F16": (2, bytes(b for b in range(256) if b & 0x7C == 0x7C)),
}


def floats(dtype: str, raw: bytes) -> list[float]:
    """Decode F32, F16 or BF16 values. Any other dtype gives an empty list."""
    raw = raw[: len(raw) // 4 * 4]
    if dtype == "BF16":
        dtype, raw = "F32", b"".join(b"\0\0" + raw[at : at + 2] for at in range(0, len(raw), 2))
    layout = {"F32": "<f", "F16": "<e"}.get(dtype)
    return [value for (value,) in struct.iter_unpack(layout, raw)] if layout else []


def _is_dense_matrix(name: str, tensor: Tensor) -> bool:
    return name.endswith("weight") and len(tensor.shape) >= 2 and tensor.shape[-1] > 1


def sample_payload(path: Path, tensors: Mapping[str, Tensor], stride: int) -> Damage | None:
    """Look at a few kilobytes after every `stride` bytes."""
    placed = sorted((t.start, name) for name, t in tensors.items() if t.end - t.start >= PROBE)
    if not placed:
        return None
    starts = [start for start, _ in placed]
    at, stride = starts[0], max(stride, MIN_STRIDE) // 8 * 8
    with path.open("rb", buffering=0) as file:
        size = os.fstat(file.fileno()).st_size
        while at < size:
            name = placed[bisect_right(starts, at) - 1][1]
            tensor = tensors[name]
            at += (tensor.start - at) % 4
            if at + PROBE <= tensor.end and _is_dense_matrix(name, tensor):
                block = os.pread(file.fileno(), PROBE, at)
                if block == bytes(PROBE):
                    first, last = _extent(file.fileno(), at, size)
                    if _is_hole(first, last, tensors):
                        long = "over " if last - first >= MAX_HOLE else ""
                        where = f"{units.size(last - first)} of zeros from byte {first:,}"
                        return Damage("zeroed", f"has {long}{where}, in {name}")
                    at = last
                elif _is_garbage(block, at, name, tensor):
                    return Damage("wrong-bytes", f"has infinite or absurd values in {name}")
            at += stride
    return None


def _is_garbage(block: bytes, at: int, name: str, tensor: Tensor) -> bool:
    # Rows that pad a vocabulary are never read, and some exporters leave them uninitialized.
    padding = at > tensor.end - (tensor.end - tensor.start) // 50
    if tensor.dtype not in _ABSURD or (padding and ("embed" in name or "head" in name)):
        return False
    width, absurd = _ABSURD[tensor.dtype]
    tops = block[width - 1 :: width]
    return len(tops) - len(tops.translate(None, absurd)) >= 4


def _extent(descriptor: int, inside: int, size: int) -> tuple[int, int]:
    step, first, last = 1 << 16, inside, inside
    zeros = bytes(step)
    if _next_data(descriptor, max(0, inside - MAX_HOLE), size) >= inside:
        first = max(0, inside - MAX_HOLE)
    while first > max(0, inside - MAX_HOLE):
        chunk = os.pread(descriptor, min(step, first), max(0, first - step))
        if chunk != zeros:
            first -= len(chunk) - len(chunk.rstrip(b"\0"))
            break
        first -= step
    while last < min(size, inside + MAX_HOLE):
        chunk = os.pread(descriptor, step, last)
        if chunk != zeros:
            last += len(chunk) - len(chunk.lstrip(b"\0"))
            break
        last = min(_next_data(descriptor, last + step, size), inside + MAX_HOLE)
    return first, last


def _next_data(descriptor: int, at: int, size: int) -> int:
    """Skip the holes of a sparse file, which an interrupted download leaves."""
    try:
        return os.lseek(descriptor, at, os.SEEK_DATA)
    except OSError as error:
        return size if error.errno == errno.ENXIO else at


def _is_hole(first: int, last: int, tensors: Mapping[str, Tensor]) -> bool:
    """Whether a run of zeros is damage. Intended zeros (padding, pruning) fill whole rows."""
    touched = {n: t for n, t in tensors.items() if t.start < last - SLACK and t.end > first + SLACK}
    whole = [n for n, t in touched.items() if first <= t.start and t.end <= last]
    if len(whole) > 2 and any(n.endswith("norm.weight") for n in whole):
        return True
    if last - first >= MAX_HOLE:
        return len(touched) > 2
    if last - first < MIN_STRIDE:
        return False

    def on_row_edge(at: int, toward: int) -> bool:
        inner = at + toward * SLACK
        for tensor in touched.values():
            if tensor.start <= inner < tensor.end and tensor.shape:
                row = (tensor.end - tensor.start) // tensor.shape[0]
                return (tensor.start - at) * toward % row <= SLACK
        return True

    ragged = not (on_row_edge(first, 1) and on_row_edge(last, -1))
    # Pruned matrices have ragged runs too, but they are shorter than a few rows.
    widest = max(
        ((t.end - t.start) // t.shape[0] for t in touched.values() if len(t.shape) == 2), default=0
    )
    return ragged and last - first > 4 * widest
