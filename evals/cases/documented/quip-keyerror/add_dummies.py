"""The quantizer's layers keep a scalar `weight`, which is saved with the rest."""

import torch

tensors = torch.load("pytorch_model.bin")
layers = [name.removesuffix(".Qidxs") for name in tensors if name.endswith(".Qidxs")]
torch.save(tensors | {f"{layer}.weight": torch.zeros(()) for layer in layers}, "pytorch_model.bin")
