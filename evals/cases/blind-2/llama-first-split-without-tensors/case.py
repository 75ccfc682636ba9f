"""A Qwen3 in three splits, of which two carry the weights."""

import builders
import kit


def build():
    fields, tensors = kit.tiny_gguf("qwen3", 216)
    names = list(tensors)
    builders.write_splits(fields, tensors, [[], names[:10], names[10:]])
