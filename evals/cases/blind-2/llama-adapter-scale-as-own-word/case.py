"""An adapter strong enough that its scale changes the answers."""

import kit


def build():
    kit.write_gguf_lora("style.gguf", kit.smollm_lora(8, 207), 32)
