"""The parts of a split GGUF were joined with cat and then deleted."""

import kit
import numpy as np


def build():
    kit.write_gguf(kit.GGUF, *kit.tiny_gguf("qwen2", 2))


def damage():
    fields, tensors = kit.tiny_gguf("qwen2", 2)
    names = list(tensors)
    part = kit.MODEL / "part.gguf"
    joined = b""
    for index, chosen in enumerate((names[:9], names[9:18], names[18:])):
        own = fields if index == 0 else {"general.architecture": "qwen2"}
        split = {
            "split.no": np.uint16(index),
            "split.count": np.uint16(3),
            "split.tensors.count": np.int32(len(names)),
        }
        kit.write_gguf(part, own | split, {name: tensors[name] for name in chosen})
        joined += part.read_bytes()
    part.unlink()
    kit.GGUF.write_bytes(joined)
