"""A tiny Qwen2 renamed the way a wrapped state dict names it."""

import kit


def build():
    kit.tiny_hf("Qwen2", 321)


def damage():
    tensors = {}
    for name, array in kit.load().items():
        for target in ("q_proj", "v_proj"):
            name = name.replace(f"{target}.", f"{target}.base_layer.")
        tensors[f"base_model.model.{name}"] = array
    kit.save(tensors)
