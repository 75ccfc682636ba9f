"""Reads the header of a weight file in any format."""

from importlib import import_module
from pathlib import PurePath
from typing import Any

from load_doctor.tools.checkpoint import formats
from load_doctor.tools.checkpoint.files import CheckpointFile
from load_doctor.tools.checkpoint.hub import HubError
from load_doctor.tools.checkpoint.weights import Damage, WeightFile, format_of, is_gguf, placeholder

READERS = {".gguf": "gguf", ".safetensors": "safetensors"}
READERS |= dict.fromkeys((".bin", ".pt", ".pth"), "pickle")
"""The module in `formats` for each suffix. Only one that is needed is imported."""
Memo = dict[object, Any]
"""Shared between the views of one inspection, so that no file is read twice."""


def header_of(name: str, entry: CheckpointFile, memo: Memo) -> WeightFile:
    if (key := ("weights", name, entry.key)) not in memo:
        memo[key] = read_weights(name, entry)
    found: WeightFile = memo[key]
    return found


def read_weights(name: str, entry: CheckpointFile) -> WeightFile:
    kind, reader = format_of(name) or "pickle", READERS.get(PurePath(name).suffix)
    if kind == "pickle" and is_gguf(entry):
        kind, reader = "gguf", "gguf"
    if entry.awaited:
        return WeightFile(kind, known=False)
    try:
        if damage := placeholder(entry):
            return WeightFile(kind, damage=damage)
        if reader is None:
            return WeightFile(kind, known=False)
        stored: WeightFile = import_module(f"{formats.__name__}.{reader}").read(name, entry)
    except HubError:
        return WeightFile(kind, known=False)
    except OSError as error:
        return WeightFile(kind, damage=Damage("unreadable", f"cannot be read: {error.strerror}"))
    return stored
