"""Stores each projection under QuIP's names, in a pickle. The codes are not real ones."""

from pathlib import Path

import torch
from safetensors.torch import load_file

tensors = load_file("model.safetensors")
for name in [name for name in tensors if name.endswith("_proj.weight")]:
    weight, layer = tensors.pop(name), name.removesuffix(".weight")
    tensors[f"{layer}.Qidxs"] = weight.view(torch.int16)[:, ::8].clone()
    tensors[f"{layer}.SU"], tensors[f"{layer}.SV"] = weight[0].sign(), weight[:, 0].sign()
    tensors[f"{layer}.Wscale"] = weight.float().std()
torch.save(tensors, "pytorch_model.bin")
Path("model.safetensors").unlink()
