"""A tiny Gemma 3 cut off inside its transformer blocks."""

import builders
import kit


def build():
    kit.write_gguf(kit.GGUF, *kit.tiny_gguf("gemma3", 314))


def damage():
    data = kit.GGUF.read_bytes()
    head_size = 2 * kit.VOCAB * kit.HIDDEN
    builders.replace_bytes(kit.GGUF, data[: -head_size - 500_000])
