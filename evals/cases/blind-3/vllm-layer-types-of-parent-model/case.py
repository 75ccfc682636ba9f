"""A two-layer Qwen3 whose config comes to describe 28 layer types."""

import kit


def build():
    kit.tiny_hf("Qwen3", 323, layer_types=["full_attention"] * kit.LAYERS)


def damage():
    kit.edit_config(layer_types=["full_attention"] * 28, max_window_layers=28)
