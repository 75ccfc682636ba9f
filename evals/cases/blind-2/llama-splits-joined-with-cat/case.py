"""A split Qwen3, and the one file that holds its splits end to end."""

import builders
import kit


def build():
    fields, tensors = kit.tiny_gguf("qwen3", 201)
    builders.write_splits(fields, tensors, builders.thirds(tensors))


def join():
    paths = sorted(kit.MODEL.glob("model-*.gguf"))
    kit.GGUF.write_bytes(b"".join(path.read_bytes() for path in paths))
    for path in paths:
        path.unlink()
