"""Put the adapted matrices on a grid, so that a merge is exact even in bfloat16."""

from safetensors.torch import load_file, save_file

tensors = load_file("model.safetensors")
for name, weight in tensors.items():
    if name.endswith(("q_proj.weight", "v_proj.weight")):
        tensors[name] = (weight * 128).round().clamp(-127, 127) / 128
save_file(tensors, "model.safetensors", {"format": "pt"})
