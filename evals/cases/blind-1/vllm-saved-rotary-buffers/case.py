"""A trainer saved the rotary caches along with the weights."""

import kit
import numpy as np


def build():
    tensors = kit.load()
    frequencies = (100000.0 ** (-np.arange(0, kit.HEAD, 2) / kit.HEAD)).astype(np.float32)
    angles = np.tile(np.outer(np.arange(128), frequencies), 2)
    for layer in range(30):
        at = f"model.layers.{layer}.self_attn.rotary_emb"
        tensors[f"{at}.inv_freq"] = frequencies
        tensors[f"{at}.cos_cached"] = kit.to_bf16(np.cos(angles))
        tensors[f"{at}.sin_cached"] = kit.to_bf16(np.sin(angles))
    kit.save(tensors)
