"""A tiny Granite; the fault is all in the environment."""

import kit


def build():
    kit.tiny_hf("Granite", 324, attention_multiplier=0.125)
