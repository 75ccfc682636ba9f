"""Saves a tiny random model for each architecture that both vLLM and Transformers have.

Runs in vLLM's interpreter: `python build_tiny.py FOLDER`. Architectures that are already in the
folder are skipped, and so are those whose default config does not survive being shrunk.
"""

import os
import shutil
import signal
import sys
from pathlib import Path

import torch
import transformers
from vllm.model_executor.models.registry import ModelRegistry

MOST_PARAMETERS = 30_000_000
SECONDS = 60
SIZES = {
    256: "hidden_size n_embd d_model embed_dim dim word_embed_proj_dim embedding_size "
    "out_hidden_size projection_dim projector_hidden_size text_hidden_size",
    384: "intermediate_size ffn_dim n_inner ffn_hidden_size encoder_ffn_dim decoder_ffn_dim "
    "intermediate_size_mlp dense_intermediate_size hidden_dim",
    128: "moe_intermediate_size shared_expert_intermediate_size shared_intermediate_size "
    "expert_ffn_hidden_size moe_shared_expert_intermediate_size q_lora_rank",
    4: "num_attention_heads n_head n_heads num_heads encoder_attention_heads num_experts "
    "decoder_attention_heads num_local_experts n_routed_experts moe_num_experts zero_expert_num "
    "linear_num_key_heads linear_num_value_heads",
    2: "num_key_value_heads num_experts_per_tok moe_k moe_topk top_k_experts depth "
    "encoder_layers decoder_layers",
    1: "n_group topk_group first_k_dense_replace",
    64: "head_dim hidden_size_per_layer_input",
    512: "vocab_size vocab_size_per_layer_input max_position_embeddings n_positions",
}
PUBLISHED = {
    "afmoe": {"score_func": "sigmoid", "route_norm": True, "route_scale": 1.0, "n_group": 1}
    | {"topk_group": 1},
    "deepseek_v3": {"topk_method": "noaux_tc"},
    "falcon": {"ffn_hidden_size": 1024},
    "glm4_moe": {"head_dim": 64},
    "glm4v_moe_text": {"head_dim": 64},
    "glm4_moe_lite": {"first_k_dense_replace": 1, "topk_method": "noaux_tc"},
    "hy_v3": {"first_k_dense_replace": 1},
}
"""Keys that vLLM reads and that Transformers' default configs lack."""
LAYER_COUNTS = ("num_hidden_layers", "n_layer", "num_layers", "n_layers")


def shrunk(config):
    """The config's settings with small sizes, and with one layer of each kind that it has."""
    settings = config.to_dict()
    settings.pop("per_layer_config", None)
    # Some defaults leave these for a published config to give.
    unset = {"head_dim": 64, "num_key_value_heads": 2}
    settings |= {key: size for key, size in unset.items() if settings.get(key, 0) is None}
    for size, keys in SIZES.items():
        settings |= {key: size for key in keys.split() if type(settings.get(key)) is int}
    if "kv_lora_rank" in settings:
        settings |= {"num_key_value_heads": 4} | {
            k: v for k, v in config.to_dict().items() if k == "head_dim"
        }
    key = next((key for key in LAYER_COUNTS if type(settings.get(key)) is int), None)
    if key:
        lists = {k: v for k, v in settings.items() if type(v) is list and len(v) == settings[key]}
        kinds = [repr([value[layer] for value in lists.values()]) for layer in range(settings[key])]
        kept = sorted({kinds.index(kind) for kind in kinds} | {0, min(1, len(kinds) - 1)})[:4]
        settings |= {name: [value[layer] for layer in kept] for name, value in lists.items()}
        settings[key] = len(kept)
    for name, value in settings.items():
        if name.endswith(("_token_id", "_token_index")) and value is not None:
            settings[name] = 1
        elif isinstance(getattr(config, "__dict__", {}).get(name), transformers.PreTrainedConfig):
            settings[name] = shrunk(getattr(config, name))
    return settings | PUBLISHED.get(config.model_type, {})


def save(architecture, folder):
    model_class = getattr(transformers, architecture)
    config_class = model_class.config_class
    settings = shrunk(config_class())
    with torch.device("meta"):
        count = model_class(config_class.from_dict(dict(settings))).num_parameters()
    if count > MOST_PARAMETERS:
        raise ValueError(f"{count:,} parameters")
    model = model_class(config_class.from_dict(dict(settings))).to(torch.bfloat16)
    for parameter in model.parameters():
        parameter.data.normal_(0, 0.02)
    model.generation_config = None if not model.can_generate() else transformers.GenerationConfig()
    model.save_pretrained(folder)


def main(root):
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    transformers.LlamaForCausalLM  # noqa: B018 - imports what all models share, before forking
    for architecture in sorted(set(ModelRegistry.get_supported_archs()) & set(dir(transformers))):
        folder = root / architecture
        if (folder / "model.safetensors").exists():
            continue
        if not (child := os.fork()):
            signal.alarm(SECONDS)
            try:
                save(architecture, folder)
            except Exception as error:
                print(
                    f"{architecture}: not built: {' '.join(repr(error).split())[:120]}", flush=True
                )
                os._exit(1)
            os._exit(0)
        if os.waitpid(child, 0)[1]:
            shutil.rmtree(folder, ignore_errors=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
