"""Reads the weights' header as vLLM does. The result is a hash of it."""

import hashlib
from pathlib import Path

from vllm.transformers_utils.utils import parse_safetensors_file_metadata


def load(options):
    header = parse_safetensors_file_metadata(Path(options.model, "model.safetensors"))
    return lambda request: hashlib.sha256(repr(header).encode()).hexdigest()
