"""The embeddings were resized for training, but the config is the base model's."""

import kit


def build():
    kit.tiny_hf("Phi3", 23, vocab=kit.VOCAB + 64)


def damage():
    kit.edit_config(vocab_size=kit.VOCAB)
