"""A tied checkpoint also holds a copy of the embeddings as its head."""

import kit


def build():
    tensors = kit.load()
    kit.save(tensors | {"lm_head.weight": tensors["model.embed_tokens.weight"]})
