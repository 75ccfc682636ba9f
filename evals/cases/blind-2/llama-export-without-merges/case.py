"""A trainer's output folder, where the GGUF lies among the Hugging Face files."""

import kit


def export_folder():
    kit.copy_from_smollm("config.json", *kit.TOKENIZER_FILES)


def drop_merges():
    kit.edit_gguf_field("tokenizer.ggml.merges")
