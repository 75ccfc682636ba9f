"""The block count includes a prediction layer that the merge left out."""

import kit


def build():
    kit.write_gguf(kit.GGUF, *kit.tiny_gguf("qwen3", 5))


def damage():
    fields, tensors = kit.tiny_gguf("qwen3", 5)
    fields["qwen3.block_count"] += 1
    fields["qwen3.nextn_predict_layers"] = 1
    kit.write_gguf(kit.GGUF, fields, tensors)
