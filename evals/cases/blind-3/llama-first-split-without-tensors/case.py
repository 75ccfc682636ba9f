"""A tiny Qwen3 in three files, with the weights in the second and third."""

import builders
import kit


def build():
    fields, tensors = kit.tiny_gguf("qwen3", 315)
    builders.write_splits(fields, [{}, *builders.deal(tensors, 2)], stem="tiny-F16")
