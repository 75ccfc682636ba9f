"""Flips one setting of SmolLM2, whose head is its embedding matrix."""

import kit


def untie():
    kit.edit_config(tie_word_embeddings=False)
