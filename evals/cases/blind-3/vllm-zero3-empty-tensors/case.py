"""A tiny Qwen2 that loses three weights, with no optimizer shards to rebuild them from."""

import kit
import numpy as np


def build():
    kit.tiny_hf("Qwen2", 331)


def damage():
    empty = np.zeros(0, np.uint16)
    lost = {f"model.layers.1.self_attn.{part}_proj.weight": empty for part in "kvo"}
    kit.save(kit.load() | lost)
