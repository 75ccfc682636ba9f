"""An adapter for SmolLM2, with and without one tensor that is no low-rank factor."""

import gguf
import kit
import numpy as np


def build():
    kit.write_gguf_lora("adapter.gguf", kit.smollm_lora(8, 206), 16)


def add_rope():
    reader = gguf.GGUFReader("adapter.gguf")
    fields = {
        key: field.contents() for key, field in reader.fields.items() if not key.startswith("GGUF.")
    }
    tensors = {"rope_freqs.weight": np.ones(kit.HEAD // 2, np.float32)}
    tensors |= {tensor.name: np.array(tensor.data) for tensor in reader.tensors}
    kit.write_gguf("adapter.gguf", fields, tensors)
