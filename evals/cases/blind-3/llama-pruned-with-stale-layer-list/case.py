"""A tiny DeciLM whose two layers differ in width; a third once stood between them."""

import kit


def write(widths):
    fields, tensors = kit.tiny_gguf("llama", 312)
    for name in ("blk.1.ffn_gate.weight", "blk.1.ffn_up.weight"):
        tensors[name] = tensors[name][:192]
    tensors["blk.1.ffn_down.weight"] = tensors["blk.1.ffn_down.weight"][:, :192]
    fields = {key.replace("llama.", "deci."): value for key, value in fields.items()}
    fields |= {"general.architecture": "deci", "deci.feed_forward_length": widths}
    kit.write_gguf(kit.GGUF, fields, tensors)


def build():
    write([256, 192])


def damage():
    write([256, 320, 192])
