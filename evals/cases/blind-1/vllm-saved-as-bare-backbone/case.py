"""A chat model with tied embeddings was saved through AutoModel."""

import kit


def damage():
    kit.save({name.removeprefix("model."): array for name, array in kit.load().items()})
    kit.edit_config(architectures=["LlamaModel"])
    (kit.MODEL / "generation_config.json").unlink()
