"""A sound rank-8 adapter for SmolLM2."""

import kit


def build():
    kit.write_peft("adapters/support", kit.smollm_lora(8, 330), 8, 32)
