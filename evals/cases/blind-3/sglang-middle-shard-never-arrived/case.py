"""A tiny random Qwen2, so that no cache holds the missing weights."""

import builders
import kit


def build():
    kit.tiny_hf("Qwen2", 344)
    builders.shard(3)


def damage():
    (kit.MODEL / "model-00002-of-00003.safetensors").unlink()
