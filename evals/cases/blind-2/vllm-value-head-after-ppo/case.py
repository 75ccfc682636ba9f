"""A Qwen3 policy with two extra tensors that only training uses."""

import kit
import numpy as np


def build():
    kit.tiny_hf("Qwen3", 221)


def add_head():
    rng = np.random.default_rng(221)
    head = {
        "v_head.summary.weight": kit.noise(rng, 1, kit.HIDDEN),
        "v_head.summary.bias": kit.noise(rng, 1),
    }
    kit.save(kit.load() | head)
