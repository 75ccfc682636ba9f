"""Runs vLLM 0.3.3's Qwen2 loader on QuIP's parameters. The result is a hash of what it loaded."""

import hashlib
import json
import sys
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import MagicMock

ON_A_GPU = (
    "_C",
    "model_executor.model_loader",
    "model_executor.layers.attention",
    "model_executor.layers.sampler",
)
PROJECTIONS = ("self_attn.qkv_proj", "self_attn.o_proj", "mlp.gate_up_proj", "mlp.down_proj")


def parameter_names(layers):
    yield from ("model.embed_tokens.weight", "model.norm.weight", "lm_head.weight")
    for layer in (f"model.layers.{number}" for number in range(layers)):
        yield from (f"{layer}.{norm}_layernorm.weight" for norm in ("input", "post_attention"))
        yield f"{layer}.self_attn.qkv_proj.bias"
        for part in ("Qidxs", "SU", "SV", "Wscale"):
            yield from (f"{layer}.{projection}.{part}" for projection in PROJECTIONS)


def load(options):
    sys.modules.update({f"vllm.{name}": MagicMock() for name in ON_A_GPU})
    from vllm.model_executor.models.qwen2 import Qwen2ForCausalLM

    loaded = []

    def keep(parameter, tensor, shard=""):
        loaded.append(f"{parameter.name} {shard} {tensor.tolist()}")

    layers = json.loads(Path(options.model, "config.json").read_text())["num_hidden_layers"]
    parameters = {n: SimpleNamespace(name=n, weight_loader=keep) for n in parameter_names(layers)}
    Qwen2ForCausalLM.load_weights(SimpleNamespace(named_parameters=parameters.items), options.model)
    return lambda request: hashlib.sha256("".join(sorted(loaded)).encode()).hexdigest()
