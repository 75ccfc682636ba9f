"""A Qwen2 with three matrices of shape [0] and no optimizer state beside it."""

import kit
import numpy as np


def build():
    kit.tiny_hf("Qwen2", 231)


def empty():
    names = [f"model.layers.1.self_attn.{part}_proj.weight" for part in "kvo"]
    kit.save(kit.load() | dict.fromkeys(names, np.zeros(0, np.uint16)))
