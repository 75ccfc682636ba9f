"""A tiny Qwen2 whose file ends up as three whole GGUFs laid end to end."""

import builders
import kit


def build():
    kit.write_gguf(kit.GGUF, *kit.tiny_gguf("qwen2", 301))


def damage():
    fields, tensors = kit.tiny_gguf("qwen2", 301)
    paths = builders.write_splits(fields, builders.deal(tensors, 3))
    builders.replace_bytes(kit.GGUF, b"".join(path.read_bytes() for path in paths))
    for path in paths:
        path.unlink()
