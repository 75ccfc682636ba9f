"""A PPO run left its value head in a pickled checkpoint."""

import kit


def build():
    kit.tiny_hf("Qwen3", 21)


def damage():
    import torch
    from safetensors.torch import load_file

    state = {name: tensor.clone() for name, tensor in load_file(kit.WEIGHTS).items()}
    state["v_head.summary.weight"] = torch.full((1, kit.HIDDEN), 0.02, dtype=torch.bfloat16)
    state["v_head.summary.bias"] = torch.zeros(1, dtype=torch.bfloat16)
    torch.save(state, kit.MODEL / "pytorch_model.bin")
    kit.WEIGHTS.unlink()
