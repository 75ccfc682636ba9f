"""A Gemma 3 GGUF from another runtime has no norm epsilon."""

import kit


def build():
    kit.write_gguf(kit.GGUF, *kit.tiny_gguf("gemma3", 1))


def damage():
    kit.edit_gguf_field("gemma3.attention.layer_norm_rms_epsilon")
