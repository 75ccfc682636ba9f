"""Loads tensors with safetensors. The result is a hash of them."""

import hashlib
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from safetensors.numpy import load_file, save_file


def load(options):
    stored = np.fromfile(Path(options.model, "model.safetensors"), np.uint8)
    with TemporaryDirectory() as folder:
        save_file({"bytes": stored}, f"{folder}/copy.safetensors")
        loaded = load_file(f"{folder}/copy.safetensors")
    return lambda request: hashlib.sha256(loaded["bytes"]).hexdigest()
