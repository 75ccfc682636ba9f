"""Reads each 4-bit weight with bitsandbytes. The result is a hash of the weights, unpacked."""

import hashlib
from pathlib import Path

from bitsandbytes.functional import QuantState, dequantize_4bit
from safetensors.torch import load_file


def load(options):
    tensors, digest = load_file(Path(options.model, "model.safetensors")), hashlib.sha256()
    for name in sorted(name for name in tensors if name.endswith("_proj.weight")):
        parts = {key: part for key, part in tensors.items() if key.startswith(f"{name}.")}
        state = QuantState.from_dict(parts, device="cpu")
        digest.update(dequantize_4bit(tensors[name], state).float().numpy().tobytes())
    return lambda request: digest.hexdigest()
