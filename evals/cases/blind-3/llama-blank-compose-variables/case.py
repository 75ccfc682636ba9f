"""A tiny Phi-3 that needs none of the optional settings."""

import kit


def build():
    kit.write_gguf(kit.GGUF, *kit.tiny_gguf("phi3", 310))
