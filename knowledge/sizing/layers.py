"""What each decoder layer is made of. Configs state this in many ways."""

import re
from dataclasses import dataclass
from typing import Any, Literal

from load_doctor.knowledge.sizing.model_types import type_of
from load_doctor.knowledge.sizing.recurrent import mixer_of
from load_doctor.tools.checkpoint.shape import Shape

MOST_LAYERS = 10_000
_LETTERS = {"M": "mamba", "*": "attention", "-": "mlp", "E": "moe"}


@dataclass(frozen=True)
class Layer:
    attention: Literal["full", "sliding"] | None
    recurrent: bool
    """Whether it has a Mamba, linear-attention or convolution mixer, with a fixed-size state."""
    mlp: Literal["dense", "experts"] | None
    shares_cache: bool = False


def window_of(shape: Shape) -> int:
    """The tokens that a sliding or chunked attention layer looks back; 0 if there is none."""
    config = shape.config
    on = config.get("use_sliding_window", not str(config.get("model_type")).startswith("qwen"))
    return shape.first("sliding_window", "attention_chunk_size") if on else 0


def layers_of(shape: Shape) -> tuple[Layer, ...]:
    count = shape.layers if shape.layers < MOST_LAYERS else 0
    kinds, window = _kinds(shape, count), window_of(shape)
    # In Nemotron-H's scheme, a layer is either a mixer or an MLP.
    single = bool({"mlp", "moe"} & set(kinds))
    own_cache = count - shape.integer("num_kv_shared_layers")

    def layer(index: int, kind: str) -> Layer:
        if kind in ("mlp", "moe"):
            return Layer(None, False, "experts" if kind == "moe" else "dense")
        mlp = None if single or not shape.heads else _mlp(shape, index)
        if re.search("linear|mamba|conv|recurrent", kind):
            return Layer(None, True, mlp)
        slides = window and re.search("sliding|chunked", kind)
        return Layer("sliding" if slides else "full", kind == "hybrid", mlp, index >= own_cache)

    return tuple(layer(index, kind) for index, kind in enumerate(kinds))


def _list(shape: Shape, *keys: str) -> list[Any] | None:
    return next((v for v in map(shape.config.get, keys) if isinstance(v, list)), None)


def _kinds(shape: Shape, count: int) -> list[str]:
    config, layers = shape.config, range(count)
    if isinstance(pattern := config.get("hybrid_override_pattern"), str) and len(pattern) == count:
        return [_LETTERS.get(letter, "attention") for letter in pattern]
    if (listed := _list(shape, "layer_types", "layers_block_type")) and len(listed) >= count:
        return [str(kind) for kind in listed[:count]]
    if (attending := _attention_indices(shape, count)) is not None:
        return ["attention" if index in attending else "recurrent" for index in layers]
    if period := shape.integer("sliding_window_pattern"):
        return ["sliding" if (index + 1) % period else "attention" for index in layers]
    if usual := type_of(shape).layer_period:
        return [usual[index % len(usual)] for index in layers]
    if mixer_of(shape):
        return ["hybrid" if shape.heads else "recurrent"] * count
    return ["sliding"] * count


def _attention_indices(shape: Shape, count: int) -> list[Any] | None:
    """The attention layers of a hybrid model."""
    if period := shape.integer("attn_layer_period"):
        return list(range(shape.integer("attn_layer_offset"), count, period))
    if period := shape.integer("full_attention_interval"):
        return list(range(period - 1, count, period))
    if flags := _list(shape, "attn_type_list"):
        return [index for index, full in enumerate(flags) if full]
    linear = shape.config.get("linear_attn_config")
    if isinstance(linear, dict) and (numbers := _list(Shape(linear), "full_attn_layers")):
        return [index for index in range(count) if index + 1 in numbers]
    return _list(shape, "attn_layer_indices", "full_attn_idxs")


def _mlp(shape: Shape, index: int) -> Literal["dense", "experts"]:
    listed = _list(shape, "mlp_layer_types", "moe_layer_freq") or []
    if not shape.experts:
        sparse = False
    elif index < len(listed):
        sparse = listed[index] not in ("dense", 0)
    elif (numbers := _list(shape, "moe_layers")) is not None:
        sparse = index in numbers
    elif period := shape.first("expert_layer_period", "moe_layer_freq"):
        sparse = index % period == shape.integer("expert_layer_offset")
    else:
        step = shape.first("decoder_sparse_step", "interleave_moe_layer_step") or 1
        sparse = (index + 1) % step == 0 and index not in (_list(shape, "mlp_only_layers") or [])
    first = shape.first("first_k_dense_replace", "moe_layer_start_index", "num_dense_layers")
    return "experts" if sparse and index >= first else "dense"
