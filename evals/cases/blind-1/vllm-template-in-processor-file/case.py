"""The chat template is only in the legacy chat_template.json."""

import kit


def damage():
    path = kit.MODEL / "tokenizer_config.json"
    config = kit.read_json(path)
    template = config.pop("chat_template")
    kit.write_json(kit.MODEL / "chat_template.json", {"chat_template": template})
    kit.write_json(path, config)
