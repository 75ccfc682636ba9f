"""The format-independent description of a weight file: tensor names, shapes and offsets."""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from load_doctor.tools.checkpoint.files import CheckpointFile
from load_doctor.tools.checkpoint.hub import Record

INDEXES = {"safetensors": "model.safetensors.index.json", "pickle": "pytorch_model.bin.index.json"}
SHARD = re.compile(r"(?P<stem>.+)-(?P<number>\d+)-of-(?P<count>\d{1,6})(?P<suffix>\.\w+)")
BITS = {
    **dict.fromkeys(("F64", "I64", "U64", "C64"), 64),
    **dict.fromkeys(("F32", "I32", "U32"), 32),
    **dict.fromkeys(("F16", "BF16", "I16", "U16"), 16),
    **dict.fromkeys(("I8", "U8", "BOOL", "F8_E4M3", "F8_E5M2", "F8_E8M0"), 8),
}
FLOATS = ("BF16", "F16", "F32")
_POINTER = re.compile(rb"version https://git-lfs\S+\s+oid sha256:([0-9a-f]{64})\s+size (\d+)")
_TRAINER_STATE = re.compile(r"(training_args|optimizer|scheduler|scaler|rng_state|adapter_model)")


class Tensor(NamedTuple):
    dtype: str
    """The safetensors name (BF16, F8_E4M3, U8), or the name of a GGUF block type (Q4_K)."""
    shape: tuple[int, ...]
    """Outermost dimension first, as in torch."""
    file: str
    start: int
    """Byte offset in the file."""
    end: int


@dataclass(frozen=True)
class Damage:
    kind: Literal[
        "missing", "unreadable", "lfs-pointer", "truncated", "malformed", "wrong-bytes", "zeroed"
    ]
    detail: str
    """Follows the file's name in a sentence, as in "is empty"."""


@dataclass(frozen=True)
class WeightFile:
    format: Literal["safetensors", "pickle", "gguf"]
    tensors: Mapping[str, Tensor] = field(default_factory=dict)
    metadata: Mapping[str, Any] = field(default_factory=dict)
    damage: Damage | None = None
    known: bool = True
    """False when its tensors could not be listed although the file may be valid."""
    metadata_types: Mapping[str, str] = field(default_factory=dict)
    """GGUF only: the type of each metadata key, as llama.cpp names it (u32, f32, str)."""
    extent: int = 0
    """GGUF only: the bytes that its header and tensors take, with their padding."""


def format_of(name: str) -> Literal["safetensors", "pickle", "gguf"] | None:
    if name.startswith(".") or _TRAINER_STATE.match(name):
        return None
    if name.endswith(".safetensors"):
        return "safetensors"
    if name.endswith(".gguf"):
        return "gguf"
    return "pickle" if name.endswith((".bin", ".pt", ".pth")) else None


def is_gguf(entry: CheckpointFile) -> bool:
    """llama.cpp checks the magic bytes, not the suffix; Ollama's blobs have none."""
    with suppress(OSError):
        return not entry.remote and entry.read(0, 4) == b"GGUF"
    return False


def lfs_pointer(entry: CheckpointFile) -> Record | None:
    match = _POINTER.match(entry.read()) if entry.size < 1024 and not entry.remote else None
    return Record(match[1].decode(), "its Git LFS pointer", int(match[2])) if match else None


def placeholder(entry: CheckpointFile) -> Damage | None:
    """Detect a failed download: an empty file, a Git LFS pointer or an HTML error page."""
    if entry.size == 0:
        return Damage("truncated", "is empty")
    if lfs_pointer(entry):
        return Damage("lfs-pointer", "is a Git LFS pointer, not the file that it stands for")
    if not entry.remote and entry.read(0, 64).lstrip().lower().startswith((b"<!doc", b"<html")):
        return Damage("malformed", "is a web page that was saved in the file's place")
    if not entry.remote and entry.read(0, 3) == b"\x1f\x8b\x08" and entry.read(8, 1) != b"{":
        return Damage("malformed", "is compressed with gzip, and must be unpacked")
    return None
