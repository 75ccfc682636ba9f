"""Reads the header of a weight file in any format."""

from dataclasses import replace
from pathlib import PurePath

from load_doctor.tools.checkpoint.files import CheckpointFile
from load_doctor.tools.checkpoint.formats import gguf, pickle, safetensors
from load_doctor.tools.checkpoint.hub import HubError
from load_doctor.tools.checkpoint.pieces import pieces_of
from load_doctor.tools.checkpoint.weights import Damage, WeightFile, format_of, is_gguf, placeholder

READERS = {".gguf": gguf, ".safetensors": safetensors}
READERS |= dict.fromkeys((".bin", ".pt", ".pth"), pickle)


def read_weights(name: str, entry: CheckpointFile) -> WeightFile:
    kind, reader = format_of(name) or "pickle", READERS.get(PurePath(name).suffix)
    if kind == "pickle" and is_gguf(entry):
        kind, reader = "gguf", gguf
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
