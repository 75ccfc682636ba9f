"""Builders that several cases of this set share."""

import kit
import numpy as np


def tiny_gguf(arch, seed):
    """The kit's tiny GGUF models, and Granite and OLMo 2 derived from its Llama."""
    if arch not in ("granite", "olmo2"):
        return kit.tiny_gguf(arch, seed)
    fields, tensors = kit.tiny_gguf("llama", seed)
    fields = {key.replace("llama.", f"{arch}."): value for key, value in fields.items()}
    fields["general.architecture"] = arch
    if arch == "granite":
        scales = {"logit_scale": 2.0, "residual_scale": 0.5, "embedding_scale": 4.0}
        fields |= {f"granite.{key}": value for key, value in scales.items()}
        fields["granite.attention.scale"] = 0.125
    if arch == "olmo2":
        for layer in range(kit.LAYERS):
            at = f"blk.{layer}"
            tensors[f"{at}.post_attention_norm.weight"] = tensors.pop(f"{at}.attn_norm.weight")
            tensors[f"{at}.post_ffw_norm.weight"] = tensors.pop(f"{at}.ffn_norm.weight")
            tensors[f"{at}.attn_q_norm.weight"] = np.ones(kit.HIDDEN, np.float32)
            tensors[f"{at}.attn_k_norm.weight"] = np.ones(kit.HEAD, np.float32)
    return fields, tensors


def write_splits(fields, tensors, groups):
    """Write one GGUF split for each group of tensor names, and return the paths."""
    paths = []
    for number, names in enumerate(groups):
        head = fields if number == 0 else {"general.architecture": fields["general.architecture"]}
        split = {
            "split.no": np.uint16(number),
            "split.count": np.uint16(len(groups)),
            "split.tensors.count": np.int32(len(tensors)),
        }
        paths.append(kit.MODEL / f"model-{number + 1:05}-of-{len(groups):05}.gguf")
        kit.write_gguf(paths[-1], head | split, {name: tensors[name] for name in names})
    return paths


def thirds(names):
    names = list(names)
    size = -(-len(names) // 3)
    return [names[start : start + size] for start in range(0, len(names), size)]


def write_shards(tensors):
    """Replace the single safetensors file by three shards and their index."""
    kit.WEIGHTS.unlink()
    weight_map = {}
    for number, names in enumerate(thirds(tensors), 1):
        file = f"model-{number:05}-of-00003.safetensors"
        kit.save({name: tensors[name] for name in names}, kit.MODEL / file)
        weight_map |= dict.fromkeys(names, file)
    size = sum(array.nbytes for array in tensors.values())
    index = {"metadata": {"total_size": size}, "weight_map": weight_map}
    kit.write_json(kit.MODEL / "model.safetensors.index.json", index)
