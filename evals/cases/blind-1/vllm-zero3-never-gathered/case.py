"""A ZeRO-3 save wrote empty placeholders for the large tensors."""

import kit
import numpy as np


def build():
    kit.tiny_hf("Qwen2", 32)


def damage():
    empty = np.zeros(0, np.uint16)
    kit.save({name: array if array.ndim == 1 else empty for name, array in kit.load().items()})
