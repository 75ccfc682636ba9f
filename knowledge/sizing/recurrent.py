"""The parameters and state of the mixers that hybrid models use in place of attention."""

from math import ceil
from typing import NamedTuple

from load_doctor.tools.checkpoint.shape import Shape

_STATE = ("mamba_d_state", "ssm_state_size", "state_size")


class Mixer(NamedTuple):
    parameters: int
    state: int
    """Values that one layer keeps for each request, whatever its length."""


def mixer_of(shape: Shape) -> Mixer | None:
    """Known by the keys that size it. None if the config has no such keys."""
    hidden, nested = shape.hidden, shape.config.get("linear_attn_config")
    if shape.first(*_STATE):
        return _mamba(shape)
    if heads := shape.integer("linear_num_value_heads"):
        # Gated DeltaNet: queries, keys, values, an output gate and an output projection.
        size = shape.integer("linear_key_head_dim")
        keys = shape.integer("linear_num_key_heads") * size
        values = heads * shape.integer("linear_value_head_dim")
        convolved = (2 * keys + values) * max(0, shape.integer("linear_conv_kernel_dim") - 1)
        return Mixer(hidden * (2 * keys + 3 * values + 2 * heads), convolved + values * size)
    if isinstance(nested, dict) or shape.integer("linear_num_heads"):
        # Kimi's delta attention: four square projections and two low-rank gates.
        own = Shape(nested if isinstance(nested, dict) else {})
        size = own.integer("head_dim") or shape.integer("linear_head_dim")
        width = size * (own.integer("num_heads") or shape.integer("linear_num_heads"))
        return Mixer(4 * hidden * width + 2 * size * (hidden + width), width * (size + 9))
    if length := shape.integer("conv_L_cache"):
        return Mixer(4 * hidden * hidden, hidden * (length - 1))
    return None


def lightning_attention(shape: Shape) -> Mixer:
    """Linear attention that is sized by the attention's own keys, as in MiniMax."""
    width = shape.heads * shape.head_dim
    return Mixer(5 * shape.hidden * width, width * shape.head_dim)


def _mamba(shape: Shape) -> Mixer:
    hidden, state = shape.hidden, shape.first(*_STATE)
    kernel = shape.first("mamba_d_conv", "conv_kernel") or 4
    heads = shape.first("mamba_num_heads", "mamba_n_heads", "n_mamba_heads", "num_heads")
    inner = (
        shape.integer("mamba_d_ssm")
        or heads * shape.first("mamba_head_dim", "mamba_d_head")
        or hidden * (shape.first("mamba_expand", "expand") or 2)
    )
    if heads:  # Mamba-2 projects B, C and the time step together with its input.
        groups = shape.first("mamba_n_groups", "mamba_ngroups", "n_groups") or 1
        convolved = inner + 2 * groups * state
        parameters = hidden * (2 * inner + convolved + heads)
    else:
        rank = shape.first("mamba_dt_rank", "time_step_rank") or ceil(hidden / 16)
        convolved, parameters = inner, inner * (3 * hidden + 2 * rank + 3 * state)
    return Mixer(parameters + convolved * kernel, convolved * (kernel - 1) + inner * state)
