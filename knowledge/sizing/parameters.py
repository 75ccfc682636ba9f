"""Counts a model's parameters from its config, by how each part is split over ranks."""

from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from load_doctor.knowledge.sizing.layers import Layer, layers_of
from load_doctor.knowledge.sizing.model_types import model_types
from load_doctor.knowledge.sizing.recurrent import lightning_attention, mixer_of
from load_doctor.tools.checkpoint.shape import Shape

_GATED_ACTIVATIONS = ("silu", "swiglu", "gelu_pytorch_tanh")


class Parts(NamedTuple):
    """One layer, in parameters or in bytes."""

    mixer: float = 0
    """Attention or its recurrent counterpart, split by heads."""
    keys_values: float = 0
    """Split no further than one KV head to a rank."""
    replicated: float = 0
    mlp: float = 0
    """The dense MLP, or the shared experts."""
    experts: float = 0

    @property
    def total(self) -> float:
        return self.mixer + self.keys_values + self.replicated + self.mlp + self.experts


@dataclass(frozen=True)
class Structure:
    """What a config does not state, and the model's code decides."""

    gated_mlp: bool
    gated_attention: bool = False
    confirmed: bool = False
    """Whether the count with it matches the model that Transformers builds."""


def structure_of(shape: Shape) -> Structure:
    config = shape.config
    activation = config.get("mlp_hidden_act") or config.get("hidden_act")
    guess = Structure(activation in _GATED_ACTIVATIONS)
    return _confirmed_structure(str(config.get("model_type"))) or guess


@cache
def _confirmed_structure(name: str) -> Structure | None:
    """The structure that reproduces the parameter count of the type's default model."""
    known = model_types().get(name)
    if not known or not known.parameters:
        return None
    shape = Shape({"model_type": name, **known.defaults})
    matrices = 1 if shape.config.get("tie_word_embeddings") else 2

    def error(structure: Structure) -> float:
        layers = sum(layer_parts(shape, layer, structure).total for layer in layers_of(shape))
        return abs((layers + matrices * shape.vocab * shape.hidden) / known.parameters - 1)

    candidates = [Structure(True, False, True), Structure(True, True, True)]
    # SiLU is used with a gate, so a count that matches without one is a coincidence.
    candidates += (
        [] if shape.config.get("hidden_act") == "silu" else [Structure(False, False, True)]
    )
    best = min(candidates, key=error)
    return best if error(best) < 0.01 else None


def shared_width(shape: Shape) -> int:
    """The intermediate size of the shared experts together."""
    stated = shape.first(
        "shared_expert_intermediate_size",
        "moe_shared_expert_intermediate_size",
        "shared_intermediate_size",
    )
    count = shape.first("n_shared_experts", "num_shared_experts", "moe_num_shared_experts")
    # Llama 4, whose dense width has a key of its own, always has one.
    return stated or (count or "intermediate_size_mlp" in shape.config) * shape.expert_width


def dense_width(shape: Shape) -> int:
    stated = shape.first("intermediate_size_mlp", "dense_intermediate_size")
    return stated or shape.intermediate or 4 * shape.hidden


def layer_parts(shape: Shape, layer: Layer, structure: Structure) -> Parts:
    mixer, keys_values, replicated = _attention(shape, structure) if layer.attention else (0, 0, 0)
    if layer.recurrent:
        mixer += (mixer_of(shape) or lightning_attention(shape)).parameters
    matrices, hidden = 3 if structure.gated_mlp else 2, shape.hidden
    if layer.mlp != "experts":
        mlp = matrices * hidden * dense_width(shape) if layer.mlp else 0
        return Parts(mixer, keys_values, replicated, mlp)
    routed = (shape.integer("moe_latent_size") or hidden) * shape.experts * shape.expert_width
    shared, router = matrices * hidden * shared_width(shape), hidden * shape.experts
    return Parts(mixer, keys_values, replicated + router, shared, matrices * routed)


def _attention(shape: Shape, structure: Structure) -> tuple[int, int, int]:
    hidden, heads = shape.hidden, shape.heads
    value = shape.integer("v_head_dim") or shape.head_dim
    output = heads * value * hidden * (2 if structure.gated_attention else 1)
    if not (rank := shape.integer("kv_lora_rank")):
        keys_values = hidden * shape.kv_heads * (shape.head_dim + value)
        return hidden * heads * shape.head_dim + output, keys_values, 0
    # Latent attention: every rank has the down-projections whole.
    plain, rotary = shape.integer("qk_nope_head_dim"), shape.integer("qk_rope_head_dim")
    query_rank = shape.integer("q_lora_rank")
    up = heads * ((query_rank or hidden) * (plain + rotary) + rank * (plain + value))
    return up + output, 0, hidden * (query_rank + rank + rotary)
