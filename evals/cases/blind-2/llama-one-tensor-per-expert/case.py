"""A four-expert model in the stacked layout and in the layout of December 2023."""

import kit


def build():
    kit.write_gguf(kit.GGUF, *kit.tiny_gguf("llama", 203, experts=4))


def unstack():
    fields, tensors = kit.tiny_gguf("llama", 203, experts=4)
    for name in [name for name in tensors if "_exps" in name]:
        for number, expert in enumerate(tensors.pop(name)):
            tensors[name.replace("_exps", f".{number}")] = expert
    kit.write_gguf(kit.GGUF, fields, tensors)
