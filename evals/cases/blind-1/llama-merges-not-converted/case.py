"""The converter wrote no BPE merges; the source tokenizer is still in the folder."""

import kit


def build():
    kit.copy_from_smollm("config.json", *kit.TOKENIZER_FILES)


def damage():
    kit.edit_gguf_field("tokenizer.ggml.merges")
