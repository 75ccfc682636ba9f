"""A Mistral with 64 spare rows, which are zero and so never win."""

import kit
import numpy as np


def build():
    kit.tiny_hf("Mistral", 230)
    tensors = kit.load()
    for name in ("model.embed_tokens.weight", "lm_head.weight"):
        tensors[name] = np.pad(tensors[name], ((0, 64), (0, 0)))
    kit.save(tensors)
    kit.edit_config(vocab_size=kit.VOCAB + 64)


def old_size():
    kit.edit_config(vocab_size=kit.VOCAB)
