"""A trainer added a pad token for which the embedding has no row."""

import kit


def build():
    kit.write_gguf(kit.GGUF, *kit.tiny_gguf("llama", 3))


def damage():
    fields, tensors = kit.tiny_gguf("llama", 3)
    fields["tokenizer.ggml.tokens"].append("<|pad|>")
    fields["tokenizer.ggml.token_type"].append(3)
    fields["tokenizer.ggml.padding_token_id"] = kit.VOCAB
    kit.write_gguf(kit.GGUF, fields, tensors)
