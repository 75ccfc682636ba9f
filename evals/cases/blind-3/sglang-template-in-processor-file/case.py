"""Moves SmolLM2's template to the file that multimodal processors use."""

import kit


def damage():
    path = kit.MODEL / "tokenizer_config.json"
    config = kit.read_json(path)
    template = config.pop("chat_template")
    kit.write_json(path, config)
    kit.write_json(kit.MODEL / "chat_template.json", {"chat_template": template})
