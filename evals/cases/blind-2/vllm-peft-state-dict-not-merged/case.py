"""A tuned Phi-3, merged and unmerged; the sums are exact in bfloat16."""

import kit
import numpy as np

RANK, ALPHA = 4, 8


def base_and_pairs():
    kit.tiny_hf("Phi3", 228)
    tensors = kit.load()
    rng = np.random.default_rng(228)

    def factor(*shape):
        return rng.integers(-1, 2, shape).astype(np.float32) / 8

    targets = [name for name in tensors if name.endswith("qkv_proj.weight")]
    return tensors, {
        name: (factor(RANK, kit.HIDDEN), factor(len(tensors[name]), RANK)) for name in targets
    }


def build():
    tensors, pairs = base_and_pairs()
    for name, (down, up) in pairs.items():
        tensors[name] = kit.to_bf16(kit.from_bf16(tensors[name]) + ALPHA / RANK * up @ down)
    kit.save(tensors)


def unmerge():
    tensors, pairs = base_and_pairs()
    for name, (down, up) in pairs.items():
        at = name.removesuffix(".weight")
        tensors[f"{at}.base_layer.weight"] = tensors.pop(name)
        tensors[f"{at}.lora_A.default.weight"] = kit.to_bf16(down)
        tensors[f"{at}.lora_B.default.weight"] = kit.to_bf16(up)
    kit.save({f"base_model.model.{name}": array for name, array in tensors.items()})
    config = kit.adapter_config(RANK, ALPHA, "example/tiny-phi3") | {"target_modules": ["qkv_proj"]}
    kit.write_json(kit.MODEL / "adapter_config.json", config)
