"""Stored tensors that inference never reads: training state, recomputed buffers, dummy weights."""

import re

from load_doctor.tools.checkpoint.checkpoint import Checkpoint
from load_doctor.tools.facts import Facts

IGNORED = re.compile(
    r"rotary_(pos_)?emb\.(inv_freq|cos_cached|sin_cached)|\.attn\.(masked_)?bias$"
    r"|\.(k|v|q|kv|prob)_(scale|zero_point)$"
)
"""Names that every engine's loader accepts or skips without an error."""
TRAINING = re.compile(
    r"(^|\.)(v_head|value_head|critic|optimizer|optim|ema|loss\w*|n_averaged|(global_)?step"
    r"|exp_avg(_sq)?|momentum_buffer|_extra_state|position_ids|inv_freq|causal_mask|masked_bias"
    r"|num_batches_tracked|running_(mean|var)|freqs_cis|rotary_emb|grad|amax|\w+_(ema|stats|count))"
    r"(\.|$)"
)
_PACKED = ("Qidxs", "qweight", "weight_packed", "codes")


def is_leftover(name: str) -> bool:
    """Whether a tensor's name alone shows that inference never reads it."""
    return bool(TRAINING.search(name) or (IGNORED.search(name) and "rotary_" in name))


def placeholders(facts: Facts) -> list[str]:
    """Dummy scalars named `.weight` that a quantizer left beside the packed weights."""
    tensors = facts.checkpoint.tensors
    scalars = (n for n, tensor in tensors.items() if not tensor.shape and n.endswith(".weight"))
    return [n for n in scalars if any(n[: -len("weight")] + kind in tensors for kind in _PACKED)]


def adds_nothing(checkpoint: Checkpoint, adapter: list[str]) -> bool:
    """Whether these tensors are an untrained LoRA adapter: PEFT starts every B matrix at zero."""

    def is_zero(name: str) -> bool:
        size = checkpoint.tensors[name].end - checkpoint.tensors[name].start
        return size < 64 << 20 and checkpoint.sample(name, size) == bytes(size)

    others = [name for name in adapter if ".lora_A" not in name]
    return bool(others) and all(".lora_B" in name and is_zero(name) for name in others)
