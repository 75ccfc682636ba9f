"""The converter missed the rope_theta of the config beside the GGUF."""

import kit


def build():
    kit.copy_from_smollm("config.json", *kit.TOKENIZER_FILES)


def damage():
    kit.edit_gguf_field("llama.rope.freq_base")
