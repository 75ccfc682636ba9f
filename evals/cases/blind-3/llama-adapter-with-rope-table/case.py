"""A rank-8 adapter for SmolLM2, rewritten with one base-model tensor in front."""

import gguf
import kit
import numpy as np

ADAPTER = "adapter.gguf"


def build():
    kit.write_gguf_lora(ADAPTER, kit.smollm_lora(8, 307), 16)


def damage():
    tensors = {"rope_freqs.weight": np.ones(kit.HEAD // 2, np.float32)}
    tensors |= {entry.name: np.array(entry.data) for entry in gguf.GGUFReader(ADAPTER).tensors}
    fields = {
        "general.architecture": "llama",
        "general.type": "adapter",
        "adapter.type": "lora",
        "adapter.lora.alpha": 16.0,
    }
    kit.write_gguf(ADAPTER, fields, tensors)
