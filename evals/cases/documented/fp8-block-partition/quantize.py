"""Quantizes the projections to FP8 in blocks of 128 by 128, as DeepSeek-V3 is."""

import json
from pathlib import Path

import torch
from safetensors.torch import load_file, save_file

tensors = load_file("model.safetensors")
for name in [name for name in tensors if name.endswith("_proj.weight")]:
    rows, columns = tensors[name].shape
    blocks = tensors[name].float().view(rows // 128, 128, columns // 128, 128)
    scales = blocks.abs().amax((1, 3), keepdim=True) / 448
    tensors[name] = (blocks / scales).view(rows, columns).to(torch.float8_e4m3fn)
    tensors[f"{name}_scale_inv"] = scales.view(rows // 128, columns // 128)
save_file(tensors, "quantized", {"format": "pt"})
Path("quantized").replace("model.safetensors")

config = json.loads(Path("config.json").read_text())
config["quantization_config"] = {
    "quant_method": "fp8",
    "activation_scheme": "dynamic",
    "weight_block_size": [128, 128],
}
Path("config.json").write_text(json.dumps(config))
