"""An adapter as saved from the plain model and from a wrapper around it."""

from pathlib import Path

import kit


def build():
    kit.write_peft("adapter", kit.smollm_lora(8, 223), 8, 32)


def nest():
    path = Path("adapter/adapter_model.safetensors")
    tensors = {}
    for (layer, part), (down, up) in kit.smollm_lora(8, 223).items():
        at = f"base_model.model.model.language_model.layers.{layer}.self_attn.{part}_proj"
        tensors |= {f"{at}.lora_A.weight": down, f"{at}.lora_B.weight": up}
    kit.save(tensors, path)
