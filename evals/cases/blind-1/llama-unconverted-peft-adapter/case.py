"""A PEFT adapter is given to --lora without conversion."""

from pathlib import Path

import kit


def build():
    pairs = kit.smollm_lora(8, 11)
    kit.write_peft("adapter", pairs, 8, 16)
    kit.write_gguf_lora("adapter.gguf", pairs, 16)


def damage():
    Path("adapter.gguf").unlink()
