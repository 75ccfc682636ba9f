"""A converted adapter that is left alone in the model folder."""

import kit


def build():
    kit.write_gguf_lora(kit.MODEL / "finetuned.gguf", kit.smollm_lora(8, 215), 16)


def drop_base():
    kit.GGUF.unlink()
