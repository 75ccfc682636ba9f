"""Changes only the class name; tokenizer.json stays right."""

import kit


def damage():
    path = kit.MODEL / "tokenizer_config.json"
    kit.write_json(path, kit.read_json(path) | {"tokenizer_class": "LlamaTokenizerFast"})
