"""A converted adapter is launched as the model, and its base is not there."""

import kit
import numpy as np


def build():
    kit.write_gguf(kit.GGUF, *kit.tiny_gguf("llama", 13))


def damage():
    rng = np.random.default_rng(13)
    pairs = {
        (layer, part): (kit.noise(rng, 8, kit.HIDDEN), kit.noise(rng, rows, 8))
        for layer in range(kit.LAYERS)
        for part, rows in (("q", kit.HIDDEN), ("v", kit.HEAD))
    }
    kit.write_gguf_lora(kit.GGUF, pairs, 16)
