"""A tiny Qwen3 next to a tokenizer.json that holds its merges as pairs."""

import kit


def build():
    kit.write_gguf(kit.GGUF, *kit.tiny_gguf("qwen3", 305))
    kit.copy_from_smollm(*kit.TOKENIZER_FILES)
    tokenizer = kit.read_json(kit.MODEL / "tokenizer.json")
    merges = kit.gguf_tokenizer()["tokenizer.ggml.merges"]
    tokenizer["model"]["merges"] = [merge.split(" ") for merge in merges]
    kit.write_json(kit.MODEL / "tokenizer.json", tokenizer)


def damage():
    kit.edit_gguf_field("tokenizer.ggml.merges")
