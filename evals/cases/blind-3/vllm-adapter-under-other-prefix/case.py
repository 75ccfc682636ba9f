"""A SmolLM2 adapter whose keys gain one more level of nesting."""

from pathlib import Path

import kit

RANK, ALPHA, SEED = 8, 32, 322


def build():
    kit.write_peft("adapter", kit.smollm_lora(RANK, SEED), RANK, ALPHA)


def damage():
    tensors = {}
    for (layer, part), (down, up) in kit.smollm_lora(RANK, SEED).items():
        at = f"base_model.model.model.language_model.layers.{layer}.self_attn.{part}_proj"
        tensors |= {f"{at}.lora_A.weight": down, f"{at}.lora_B.weight": up}
    kit.save(tensors, Path("adapter/adapter_model.safetensors"))
