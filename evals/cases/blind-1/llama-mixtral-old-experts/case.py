"""An early Mixtral GGUF stores one tensor for each expert."""

import kit


def build():
    kit.write_gguf(kit.GGUF, *kit.tiny_gguf("llama", 4, experts=8))


def damage():
    fields, tensors = kit.tiny_gguf("llama", 4, experts=8)
    for name in [name for name in tensors if "_exps" in name]:
        for index, expert in enumerate(tensors.pop(name)):
            tensors[name.replace("_exps", f".{index}")] = expert
    kit.write_gguf(kit.GGUF, fields, tensors)
