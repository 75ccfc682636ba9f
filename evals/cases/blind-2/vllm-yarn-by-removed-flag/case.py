"""A sound Qwen2 with no scaling in its config."""

import kit


def build():
    kit.tiny_hf("Qwen2", 226)
