"""Rewrites a big-endian GGUF file for little-endian machines."""

from functools import partial

from load_doctor.tools.checkpoint.content import Content
from load_doctor.tools.checkpoint.files import CheckpointFile
from load_doctor.tools.checkpoint.formats.gguf import TYPES
from load_doctor.tools.checkpoint.formats.gguf_writer import field, packed
from load_doctor.tools.checkpoint.lazy import BLOCK, LazyTensor
from load_doctor.tools.domain.errors import DoctorError

_NUMBERS = {
    "F32": [(0, 4)],
    "F16": [(0, 2)],
    "BF16": [(0, 2)],
    "Q4_0": [(0, 2)],
    "Q8_0": [(0, 2)],
    "Q4_K": [(0, 2), (2, 4)],
    "Q6_K": [(208, 210)],
    "MXFP4": [],
}
"""Where the numbers of more than one byte lie in a block of each type."""


def little_endian(entry: CheckpointFile) -> CheckpointFile:
    import gguf

    if entry.path is None:
        raise DoctorError("only a file on this machine can be converted")
    try:
        reader = gguf.GGUFReader(entry.path)
        fields = {
            key: field(key, stored.contents(), TYPES[stored.types[-1]])
            for key, stored in reader.fields.items()
            if not key.startswith("GGUF.")
        }
    except (ValueError, LookupError) as error:
        raise DoctorError(f"{entry.path.name} cannot be read: {error}") from error
    tensors = {}
    for tensor in reader.tensors:
        kind, size = tensor.tensor_type.name, gguf.GGML_QUANT_SIZES[tensor.tensor_type][1]
        if kind not in _NUMBERS:
            raise DoctorError(f"the byte order of {kind} cannot be changed")
        stored, step = entry.cut(tensor.data_offset, tensor.n_bytes), BLOCK // size * size
        parts = (stored.cut(at, step) for at in range(0, stored.size, step))
        swapped = (Content.computed(p.size, partial(_swapped, p, kind, size)) for p in parts)
        shape = tuple(map(int, tensor.shape[::-1]))
        tensors[tensor.name] = LazyTensor(kind, shape, Content.joined(swapped))
    content = packed(tensors, fields, int(reader.alignment))
    return CheckpointFile(content.size, content=content)


def _swapped(part: Content, kind: str, size: int) -> bytes:
    import numpy as np

    blocks = np.frombuffer(part.read(), np.uint8).reshape(-1, size).copy()
    for start, end in _NUMBERS[kind]:
        blocks[:, start:end] = blocks[:, start:end][:, ::-1]
    return blocks.tobytes()
