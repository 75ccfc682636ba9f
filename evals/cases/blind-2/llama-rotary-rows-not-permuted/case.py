"""Reorders whole rows of SmolLM2's GGUF; the checkpoint it came from lies beside it."""

import shutil

import gguf
import kit
import numpy as np


def keep_source():
    kit.copy_from_smollm("config.json", "model.safetensors", *kit.TOKENIZER_FILES)


def unpermute():
    copy = kit.MODEL / "copy.gguf"
    shutil.copyfile(kit.GGUF, copy)
    reader = gguf.GGUFReader(copy, "r+")
    for tensor in reader.tensors:
        if tensor.name.endswith(("attn_q.weight", "attn_k.weight")):
            rows = np.array(tensor.data)
            pairs = rows.reshape(-1, kit.HEAD // 2, 2, rows.shape[1])
            tensor.data[:] = pairs.swapaxes(1, 2).reshape(rows.shape)
    reader.data.flush()
    copy.replace(kit.GGUF)
