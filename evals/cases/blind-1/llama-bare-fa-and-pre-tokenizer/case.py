"""An old script passes -fa bare, and the GGUF names an unknown pre-tokenizer."""

import kit


def build():
    kit.copy_from_smollm(*kit.TOKENIZER_FILES)


def damage():
    kit.edit_gguf_field("tokenizer.ggml.pre", "cosmo2")
