"""A four-expert model, written with stacked experts and then in the 2023 layout."""

import kit


def build():
    kit.write_gguf(kit.GGUF, *kit.tiny_gguf("llama", 302, experts=4))


def damage():
    fields, tensors = kit.tiny_gguf("llama", 302, experts=4)
    for name in [name for name in tensors if "_exps" in name]:
        for number, matrix in enumerate(tensors.pop(name)):
            tensors[name.replace("_exps", f".{number}")] = matrix
    kit.write_gguf(kit.GGUF, fields, tensors)
