"""Writing GGUF files with faults in their metadata or tensors."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import gguf
import numpy as np


def rewrite(
    path: Path,
    metadata: Mapping[str, Any] = {},
    tensors: Mapping[str, list[int] | None] = {},
    per_part: int = 0,
    unstack: bool = False,
) -> None:
    """None removes a metadata key, or all tensors with that prefix. `{int64: 5}` sets a type."""
    reader = gguf.GGUFReader(path)
    # The reader's memory map keeps the old content readable after the file is replaced.
    path.unlink()
    writer = gguf.GGUFWriter(path, "", split_max_tensors=per_part)
    writer.kv_data[0].clear()
    for key, field in reader.fields.items():
        if key not in metadata and not key.startswith("GGUF."):
            element = field.types[-1] if len(field.types) > 1 else None
            writer.add_key_value(key, field.contents(), field.types[0], element)
    for key, value in metadata.items():
        if isinstance(value, dict):
            ((kind, number),) = value.items()
            writer.add_key_value(key, number, gguf.GGUFValueType[kind.upper()])
        elif type(value) is int:
            writer.add_uint32(key, value)
        elif value is not None:
            writer.add_key_value(key, value, gguf.GGUFValueType.get_type(value))
    for tensor in reader.tensors:
        if unstack and "_exps" in tensor.name:
            for number, data in enumerate(tensor.data):
                name = tensor.name.replace("_exps", f".{number}")
                writer.add_tensor(name, data, raw_dtype=tensor.tensor_type)
        elif not tensor.name.startswith(tuple(tensors)):
            writer.add_tensor(tensor.name, tensor.data, raw_dtype=tensor.tensor_type)
    for name, shape in tensors.items():
        if shape:
            writer.add_tensor(name, np.ones(shape, np.float32))
    finish(writer)


def write_projector(path: Path, kind: str) -> None:
    """Write a vision projector (mmproj) that has too few tensors to load."""
    writer = gguf.GGUFWriter(path, "clip")
    writer.add_type("mmproj")
    writer.add_bool("clip.has_vision_encoder", True)
    writer.add_string("clip.projector_type", kind)
    writer.add_tensor("mm.0.weight", np.ones((128, 64), np.float16))
    finish(writer)


def finish(writer: gguf.GGUFWriter) -> None:
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
