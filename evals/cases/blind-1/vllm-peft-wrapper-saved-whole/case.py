"""The whole PEFT wrapper was saved, with its adapter not merged."""

import kit
import numpy as np

RANK, ALPHA = 4, 8


def build():
    kit.tiny_hf("Qwen2", 29)


def damage():
    """Split each target into a base and a low-rank pair whose sum is exact in bfloat16."""
    rng = np.random.default_rng(129)
    wrapped = {}
    for name, bits in kit.load().items():
        module, leaf = f"base_model.model.{name}".rsplit(".", 1)
        if not module.endswith(("q_proj", "v_proj")):
            wrapped[f"{module}.{leaf}"] = bits
        elif leaf == "bias":
            wrapped[f"{module}.base_layer.bias"] = bits
        else:
            down = rng.integers(-2, 3, (RANK, bits.shape[1])) / 16
            up = rng.integers(-2, 3, (bits.shape[0], RANK)) / 16
            base = kit.from_bf16(bits) - ALPHA / RANK * up @ down
            wrapped[f"{module}.base_layer.weight"] = kit.to_bf16(base)
            wrapped[f"{module}.lora_A.default.weight"] = kit.to_bf16(down)
            wrapped[f"{module}.lora_B.default.weight"] = kit.to_bf16(up)
    kit.save(wrapped)
    config = kit.adapter_config(RANK, ALPHA, base="example/qwen2-base")
    kit.write_json(kit.MODEL / "adapter_config.json", config)
