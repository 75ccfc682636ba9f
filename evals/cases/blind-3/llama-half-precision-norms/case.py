"""A tiny Gemma 3 whose norm values are exact in both 16 and 32 bits."""

import kit
import numpy as np


def write(norm_type):
    fields, tensors = kit.tiny_gguf("gemma3", 306)
    rng = np.random.default_rng(306)
    for name, array in tensors.items():
        if array.ndim == 1:
            tensors[name] = (array + kit.noise(rng, array.size)).astype(norm_type)
    kit.write_gguf(kit.GGUF, fields, tensors)


def build():
    write(np.float32)


def damage():
    write(np.float16)
