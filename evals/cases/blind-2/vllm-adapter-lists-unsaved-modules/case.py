"""A plain adapter with a setting left over from training."""

import kit


def build():
    kit.write_peft("adapter", kit.smollm_lora(8, 224), 8, 32)


def list_modules():
    path = "adapter/adapter_config.json"
    kit.write_json(path, kit.read_json(path) | {"modules_to_save": ["embed_tokens", "lm_head"]})
