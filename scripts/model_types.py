"""Writes knowledge/data/model-types.json from the Transformers that is installed beside vLLM.

    .engines/vllm/bin/python scripts/model_types.py > knowledge/data/model-types.json

For each model type it holds the defaults of the keys that decide memory, since a config.json may
omit them, and the number of parameters of the default model, built on the meta device.
"""

import dataclasses
import json
import re
import sys

import torch
import transformers
from transformers import CONFIG_MAPPING, AutoModel, AutoModelForCausalLM
from transformers.models.auto import modeling_auto

SIZING = re.compile(
    r"_size(_mlp)?$|_dim$|^dim$|heads?$|layers?$|experts?(_per_tok(en)?)?$|sliding_window$"
    r"|^(n_embd|n_inner|n_positions|d_model|depth|n_groups|expand|conv_kernel|conv_L_cache|moe_k)$"
    r"|^(mamba|linear)_(d|n|expand)|_rank$|_(period|offset|step)$|^first_k|^moe_layer_start"
    r"|^max_position_embeddings$|^tie_word_embeddings$|^multi_query$|^hidden_act$"
)


def period_of(kinds):
    """The shortest start of the list that repeats throughout, if the layers differ."""
    for length in range(2, len(kinds) // 2 + 1) if len(set(kinds)) > 1 else ():
        if all(kind == kinds[index % length] for index, kind in enumerate(kinds)):
            return kinds[:length]
    return None


def parameters_of(config):
    with torch.device("meta"):
        if config.model_type in modeling_auto.MODEL_FOR_CAUSAL_LM_MAPPING_NAMES:
            return AutoModelForCausalLM.from_config(config).num_parameters()
        tied = getattr(config, "tie_word_embeddings", False)
        head = 0 if tied else config.vocab_size * config.hidden_size
        return AutoModel.from_config(config).num_parameters() + head


def describe(kind):
    # The declared defaults: an instance also holds values that follow from the others.
    declared = {field.name: field.default for field in dataclasses.fields(kind)}
    defaults = {k: v for k, v in declared.items() if SIZING.search(k) and isinstance(v, int | str)}
    entry = {"defaults": defaults}
    try:
        config = kind()
        if period := period_of(getattr(config, "layer_types", None) or []):
            entry["layer_period"] = period
        if "vocab_size" in defaults:
            entry["parameters"] = parameters_of(config)
    except Exception as error:  # Some types have no complete default model.
        print(f"{kind.model_type}: {error!r}"[:120], file=sys.stderr)
    return entry


def main():
    transformers.logging.set_verbosity_error()
    names = [
        *modeling_auto.MODEL_FOR_CAUSAL_LM_MAPPING_NAMES,
        *modeling_auto.MODEL_FOR_IMAGE_TEXT_TO_TEXT_MAPPING_NAMES,
        "siglip_vision_model",
        "clip_vision_model",
        "pixtral",
    ]
    kinds = [CONFIG_MAPPING[name] for name in names if name in CONFIG_MAPPING]
    texts = [kind.sub_configs.get("text_config") for kind in kinds]
    kinds = [kind for kind in (*kinds, *texts) if getattr(kind, "model_type", "")]
    own = {kind.model_type: kind for kind in kinds if "text_config" not in kind.sub_configs}
    lines = [f"{json.dumps(name)}: {json.dumps(describe(own[name]))}" for name in sorted(own)]
    print(f'{{"transformers": "{transformers.__version__}", "types": {{')
    print(",\n".join(lines) + "\n}}")


if __name__ == "__main__":
    main()
