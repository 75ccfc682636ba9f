"""A tiny Qwen2 whose context length is rewritten as a float."""

import kit


def build():
    kit.tiny_hf("Qwen2", 343)


def damage():
    kit.edit_config(max_position_embeddings=4096.0)
