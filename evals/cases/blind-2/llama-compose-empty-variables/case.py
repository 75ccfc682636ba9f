"""A sound Phi-3."""

import kit


def build():
    kit.write_gguf(kit.GGUF, *kit.tiny_gguf("phi3", 208))
