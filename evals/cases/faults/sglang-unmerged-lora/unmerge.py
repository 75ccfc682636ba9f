"""Split each adapted matrix into a base and two LoRA factors, under PEFT's names."""

import torch
from safetensors.torch import load_file, save_file

RANK, ALPHA = 4, 8

torch.manual_seed(0)
tensors = load_file("model.safetensors")
for name in sorted(tensors):
    if name.endswith(("q_proj.weight", "v_proj.weight")):
        merged, stem = tensors.pop(name), name.removesuffix(".weight")
        rows, columns = merged.shape
        a = (torch.randint(-1, 2, (RANK, columns)) / 4).to(merged.dtype)
        b = (torch.randint(-1, 2, (rows, RANK)) / 8).to(merged.dtype)
        update = b @ a * (ALPHA / RANK)
        base = merged - update
        if not torch.equal(base + update, merged):
            raise SystemExit(f"{name} would not merge back exactly")
        tensors[f"{stem}.base_layer.weight"] = base
        tensors[f"{stem}.lora_A.default.weight"] = a
        tensors[f"{stem}.lora_B.default.weight"] = b
save_file(tensors, "model.safetensors", {"format": "pt"})
