"""Two unrelated adapters for SmolLM2."""

import kit


def build():
    kit.write_gguf_lora("tone.gguf", kit.smollm_lora(8, 308), 16)
    kit.write_gguf_lora("domain.gguf", kit.smollm_lora(4, 309), 16)
