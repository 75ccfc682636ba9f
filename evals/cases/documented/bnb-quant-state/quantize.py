"""Quantizes the projections to NF4 with bitsandbytes, and saves them as Transformers does."""

import json
from pathlib import Path

from bitsandbytes.functional import quantize_4bit
from safetensors.torch import load_file, save_file

tensors = load_file("model.safetensors")
for name in [name for name in tensors if name.endswith("_proj.weight")]:
    tensors[name], state = quantize_4bit(tensors[name], quant_type="nf4", compress_statistics=True)
    tensors |= {f"{name}.{key}": part.clone() for key, part in state.as_dict(packed=True).items()}
save_file(tensors, "quantized", {"format": "pt"})
Path("quantized").replace("model.safetensors")

config = json.loads(Path("config.json").read_text())
config["quantization_config"] = {
    "quant_method": "bitsandbytes",
    "load_in_4bit": True,
    "bnb_4bit_quant_type": "nf4",
    "bnb_4bit_use_double_quant": True,
}
Path("config.json").write_text(json.dumps(config))
