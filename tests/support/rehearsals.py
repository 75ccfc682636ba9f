"""Checkpoints that have only headers, and what a real engine's loader makes of them."""

import json
import shlex
from pathlib import Path

from load_doctor.tools.domain.command import Command
from load_doctor.tools.inspector import Inspector
from tests.support.launches import write_tensors

ENGINES = Path(__file__).parents[2] / ".engines"
LAUNCHERS = {
    "vllm": f"{ENGINES}/vllm/bin/vllm serve MODEL --enforce-eager --max-model-len 128 "
    "--kv-cache-memory-bytes 50000000",
    "sglang": f"{ENGINES}/sglang/bin/python -m sglang.launch_server --model-path MODEL "
    "--device cpu --attention-backend torch_native",
}
HIDDEN, KV, WIDE, VOCAB = 256, 128, 512, 320
ATTENTION = {
    "self_attn.q_proj": (HIDDEN, HIDDEN),
    "self_attn.k_proj": (KV, HIDDEN),
    "self_attn.v_proj": (KV, HIDDEN),
    "self_attn.o_proj": (HIDDEN, HIDDEN),
    "input_layernorm": (HIDDEN,),
    "post_attention_layernorm": (HIDDEN,),
}
MLP = {"gate_proj": (WIDE, HIDDEN), "up_proj": (WIDE, HIDDEN), "down_proj": (HIDDEN, WIDE)}


def decoder(kind, architecture, layer, **settings):
    """A config, and tensors as `write_tensors` takes them."""
    config = {
        "model_type": kind,
        "architectures": [architecture],
        "hidden_size": HIDDEN,
        "intermediate_size": WIDE,
        "vocab_size": VOCAB,
        "num_hidden_layers": 2,
        "num_attention_heads": 4,
        "num_key_value_heads": 2,
        "head_dim": 64,
        "max_position_embeddings": 256,
        "tie_word_embeddings": False,
        "dtype": "bfloat16",
        **dict.fromkeys(("bos_token_id", "eos_token_id", "pad_token_id"), 1),
    }
    shapes = {f"model.layers.{n}.{name}": s for n in (0, 1) for name, s in layer.items()}
    shapes |= dict.fromkeys(("model.embed_tokens", "lm_head"), (VOCAB, HIDDEN))
    shapes["model.norm"] = (HIDDEN,)
    return config | settings, {f"{name}.weight": ("BF16", s) for name, s in shapes.items()}


def dense(kind="granite", architecture="GraniteForCausalLM", **settings):
    layer = ATTENTION | {f"mlp.{name}": shape for name, shape in MLP.items()}
    return decoder(kind, architecture, layer, **settings)


def mixture():
    experts = {f"mlp.experts.{e}.{name}": s for e in range(4) for name, s in MLP.items()}
    layer = ATTENTION | experts | {"mlp.gate": (4, HIDDEN)}
    layer |= dict.fromkeys(("self_attn.q_norm", "self_attn.k_norm"), (HIDDEN,))
    layer |= dict.fromkeys(("self_attn.k_proj", "self_attn.v_proj"), (HIDDEN, HIDDEN))
    counts = {"num_experts": 4, "num_experts_per_tok": 2, "num_key_value_heads": 4}
    return decoder("olmoe", "OlmoeForCausalLM", layer, **counts)


def glm():
    """vLLM serves it through its Transformers backend."""
    layer = ATTENTION | {"mlp.gate_up_proj": (2 * WIDE, HIDDEN), "mlp.down_proj": (HIDDEN, WIDE)}
    return decoder("glm", "GlmForCausalLM", layer, attention_bias=False)


def quantized(method):
    """A Llama whose projections are stored as GPTQ, or as FP8 in blocks of 128 by 128."""
    settings = {
        "gptq": {"bits": 4, "group_size": 128, "desc_act": False, "sym": True},
        "fp8": {"activation_scheme": "dynamic", "weight_block_size": [128, 128]},
    }[method]
    quantization = {"quant_method": method, **settings}
    config, tensors = dense("llama", "LlamaForCausalLM", quantization_config=quantization)
    for name in [name for name in tensors if "_proj" in name]:
        (rows, columns), module = tensors.pop(name)[1], name.removesuffix(".weight")
        if method == "fp8":
            tensors[name] = "F8_E4M3", (rows, columns)
            tensors[f"{name}_scale_inv"] = "F32", (rows // 128, columns // 128)
        else:
            tensors[f"{module}.qweight"] = "I32", (columns // 8, rows)
            tensors[f"{module}.qzeros"] = "I32", (columns // 128, rows // 8)
            tensors[f"{module}.scales"] = "F16", (columns // 128, rows)
            tensors[f"{module}.g_idx"] = "I32", (columns,)
    return config, tensors


def edited(model, *, drop=None, rename=("", ""), shapes=(), **settings):
    config, tensors = model
    tensors = tensors | {name: ("BF16", shape) for name, shape in dict(shapes).items()}
    kept = {n.replace(*rename, 1): t for n, t in tensors.items() if not (drop and drop in n)}
    return config | settings, kept


def inspector_of(folder, model, flags="--skip-tokenizer-init", engine="vllm", rehearser=None):
    folder.mkdir(exist_ok=True)
    (folder / "config.json").write_text(json.dumps(model[0]))
    write_tensors(folder / "model.safetensors", model[1])
    argv = [str(folder) if word == "MODEL" else word for word in LAUNCHERS[engine].split()]
    inspector = Inspector(Command(argv=[*argv, *shlex.split(flags)]), "headers")
    if rehearser:
        inspector.rehearser = rehearser
    return inspector
