"""A Qwen2 whose token list ends up one entry longer than its matrices."""

import kit


def build():
    kit.write_gguf(kit.GGUF, *kit.tiny_gguf("qwen2", 205))


def add_pad():
    fields, tensors = kit.tiny_gguf("qwen2", 205)
    fields["tokenizer.ggml.tokens"].append("<pad>")
    fields["tokenizer.ggml.token_type"].append(3)
    fields["tokenizer.ggml.padding_token_id"] = kit.VOCAB
    kit.write_gguf(kit.GGUF, fields, tensors)
