"""A split Phi-3 that loses a third of its tensors."""

import builders
import kit


def build():
    fields, tensors = kit.tiny_gguf("phi3", 214)
    builders.write_splits(fields, tensors, builders.thirds(tensors))


def empty():
    (kit.MODEL / "model-00002-of-00003.gguf").write_bytes(b"")
