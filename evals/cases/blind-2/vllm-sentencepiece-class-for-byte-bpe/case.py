"""Changes the declared class only; tokenizer.json stays right."""

import kit


def rename_class():
    path = kit.MODEL / "tokenizer_config.json"
    kit.write_json(path, kit.read_json(path) | {"tokenizer_class": "LlamaTokenizerFast"})
