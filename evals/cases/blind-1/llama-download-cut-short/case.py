"""A GGUF download stopped at two thirds."""

import kit


def build():
    kit.write_gguf(kit.GGUF, *kit.tiny_gguf("phi3", 12))


def damage():
    data = kit.GGUF.read_bytes()
    kit.GGUF.write_bytes(data[: len(data) * 2 // 3])
