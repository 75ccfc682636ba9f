"""A tiny Qwen2 from a converter that wrote no rotary base."""

import kit


def build():
    fields, tensors = kit.tiny_gguf("qwen2", 316)
    del fields["qwen2.rope.freq_base"]
    kit.write_gguf(kit.GGUF, fields, tensors)
