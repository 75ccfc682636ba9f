"""A Granite whose vectors are exact in both float widths."""

import builders
import kit
import numpy as np


def write(dtype):
    fields, tensors = builders.tiny_gguf("granite", 210)
    rng = np.random.default_rng(210)
    for name, array in tensors.items():
        if array.ndim == 1:
            tensors[name] = (array + kit.noise(rng, array.size)).astype(dtype)
    kit.write_gguf(kit.GGUF, fields, tensors)


def build():
    write(np.float32)


def halve():
    write(np.float16)
