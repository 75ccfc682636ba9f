"""An adapter of rank 24 is served under the default rank limit."""

import kit


def build():
    kit.write_peft("adapter", kit.smollm_lora(24, 22), 24, 24)
