"""Save what one rank sees of parameters that were never gathered: only the small ones are whole."""

from safetensors.torch import load_file, save_file

tensors = {
    name: weight.new_empty(0) if weight.ndim > 1 else weight
    for name, weight in load_file("model.safetensors").items()
}
save_file(tensors, "model.safetensors", {"format": "pt"})
