"""Weight files of any format, as names, shapes and places."""

import importlib
import pkgutil
import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache
from types import ModuleType
from typing import Any, Literal, NamedTuple

from load_doctor.tools.checkpoint import formats
from load_doctor.tools.checkpoint.files import CheckpointFile
from load_doctor.tools.checkpoint.hub import HubError, Record
from load_doctor.tools.checkpoint.pieces import pieces_of

_POINTER = re.compile(rb"version https://git-lfs\S+\s+oid sha256:([0-9a-f]{64})\s+size (\d+)")
_TRAINER_STATE = re.compile(r"(training_args|optimizer|scheduler|scaler|rng_state|adapter_model)")


class Tensor(NamedTuple):
    dtype: str
    """In safetensors' words (BF16, F8_E4M3, U8), or for a GGUF block type its own (Q4_K)."""
    shape: tuple[int, ...]
    """Outermost first, as torch has it."""
    file: str
    start: int
    """Where its bytes lie in the file."""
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
    """False when its tensors could not be listed although it may be sound."""
    metadata_types: Mapping[str, str] = field(default_factory=dict)
    """Of a GGUF file, in llama.cpp's words (u32, f32, str)."""


@cache
def readers() -> dict[str, ModuleType]:
    names = (f"{formats.__name__}.{m.name}" for m in pkgutil.iter_modules(formats.__path__))
    modules = [importlib.import_module(name) for name in names]
    return {suffix: module for module in modules for suffix in getattr(module, "SUFFIXES", ())}


def format_of(name: str) -> Literal["safetensors", "pickle", "gguf"] | None:
    if name.startswith(".") or _TRAINER_STATE.match(name):
        return None
    if name.endswith(".safetensors"):
        return "safetensors"
    if name.endswith(".gguf"):
        return "gguf"
    return "pickle" if name.endswith((".bin", ".pt", ".pth")) else None


def is_gguf(entry: CheckpointFile) -> bool:
    """llama.cpp goes by a file's first bytes. Ollama's files, for one, have no suffix."""
    with suppress(OSError):
        return entry.path is not None and entry.read(0, 4) == b"GGUF"
    return False


def lfs_pointer(entry: CheckpointFile) -> Record | None:
    match = _POINTER.match(entry.read()) if entry.size < 1024 and not entry.remote else None
    return Record(match[1].decode(), "its Git LFS pointer", int(match[2])) if match else None


def placeholder(entry: CheckpointFile) -> Damage | None:
    """What a failed download leaves in the place of a file of any kind."""
    if entry.size == 0:
        return Damage("truncated", "is empty")
    if lfs_pointer(entry):
        return Damage("lfs-pointer", "is a Git LFS pointer, not the file that it stands for")
    if not entry.remote and entry.read(0, 64).lstrip().lower().startswith((b"<!doc", b"<html")):
        return Damage("malformed", "is a web page that was saved in the file's place")
    return None


def read_weights(name: str, entry: CheckpointFile) -> WeightFile:
    kind = format_of(name) or "pickle"
    reader = readers().get(f".{name.rpartition('.')[2]}")
    if kind == "pickle" and is_gguf(entry):
        kind, reader = "gguf", readers()[".gguf"]
    if entry.awaited:
        return WeightFile(kind, known=False)
    try:
        if damage := placeholder(entry):
            return WeightFile(kind, damage=damage)
        stored: WeightFile = reader.read(name, entry) if reader else WeightFile(kind, known=False)
    except HubError:
        return WeightFile(kind, known=False)
    except OSError as error:
        return WeightFile(kind, damage=Damage("unreadable", f"cannot be read: {error.strerror}"))
    if not entry.edits:
        return stored
    pieces = pieces_of(stored.tensors, entry)
    return replace(stored, tensors={new: piece.tensor for new, piece in pieces.items()})
