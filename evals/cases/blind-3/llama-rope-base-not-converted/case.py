"""Drops one field, so that the engine silently falls back to 10000."""

import kit


def build():
    kit.copy_from_smollm("config.json", *kit.TOKENIZER_FILES)


def damage():
    kit.edit_gguf_field("llama.rope.freq_base")
