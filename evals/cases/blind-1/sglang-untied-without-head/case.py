"""The config says the embeddings are untied, but the checkpoint has no head."""

import kit


def damage():
    kit.edit_config(tie_word_embeddings=False)
