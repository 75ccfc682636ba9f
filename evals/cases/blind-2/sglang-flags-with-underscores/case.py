"""A sound Qwen3."""

import kit


def build():
    kit.tiny_hf("Qwen3", 235)
