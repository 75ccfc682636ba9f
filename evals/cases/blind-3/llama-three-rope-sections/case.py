"""The text half of a tiny Qwen2-VL, with and without the trailing empty section."""

import kit


def write(sections):
    fields, tensors = kit.tiny_gguf("qwen2", 303)
    fields = {key.replace("qwen2.", "qwen2vl."): value for key, value in fields.items()}
    fields |= {"general.architecture": "qwen2vl", "qwen2vl.rope.dimension_sections": sections}
    kit.write_gguf(kit.GGUF, fields, tensors)


def build():
    write([8, 12, 12, 0])


def damage():
    write([8, 12, 12])
