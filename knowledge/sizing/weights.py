"""How many bytes the weights take once loaded: from the tensors, or else from the config."""

import re
from collections import defaultdict
from dataclasses import dataclass

from load_doctor.knowledge.sizing.model import Model

_WIDTHS = {"BF16": 2, "F16": 2, "F32": 4}
_LAYER = re.compile(r"(?:(?:model|language_model|transformer)\.)*(?:layers|h)\.(\d+)\.")
_EMBEDDING = re.compile(r"(embed_tokens|wte|tok_embeddings)\.weight")
SCALES = 1.05
"""What scales and zero points add to quantized weights."""


@dataclass(frozen=True)
class Weights:
    layers: float = 0
    """Everything in the decoder's layers but the routed experts."""
    experts: float = 0
    embeddings: float = 0
    optional: float = 0
    """What a launch may leave out or that cannot be placed, such as a vision tower."""
    measured: bool = False

    @property
    def total(self) -> float:
        return self.layers + self.experts + self.embeddings + self.optional


def value_width(model: Model) -> int:
    """Bytes per unquantized value. By default the engines load float32 models in 16 bits."""
    return 4 if model.facts.call.get("dtype") in ("float32", "float") else 2


def weights_of(model: Model) -> Weights:
    checkpoint = model.facts.checkpoint
    usable = checkpoint.complete and checkpoint.format != "gguf"
    found = _measured(model) if usable else _derived(model)
    method = model.facts.call.get("quantization")
    if method in (None, "None", "none") or model.quantization:
        return found
    shrink = (1 if "8" in str(method) else 0.5) / value_width(model)
    return Weights(found.layers * shrink, found.experts * shrink, found.embeddings, found.optional)


def _measured(model: Model) -> Weights:
    width, count = value_width(model), model.shape.layers
    tied = model.facts.config.get("tie_word_embeddings") is True
    # A layer's experts are summed first, since they are most of a large checkpoint's tensors.
    stored: defaultdict[tuple[str, str, str], int] = defaultdict(int)
    for name, (dtype, _, _, start, end) in model.facts.checkpoint.tensors.items():
        holder, routed, _ = name.partition("experts.")
        stored[holder, routed, dtype] += end - start
    layers = experts = embeddings = optional = 0.0
    for (name, routed, dtype), total in stored.items():
        size = total * width / _WIDTHS.get(dtype, width)
        if layer := _LAYER.match(name):
            # Extra layers are for multi-token prediction, and load only for speculation.
            if int(layer[1]) >= count:
                continue
            if routed and name.endswith("."):
                experts += size
            else:
                layers += size
        elif name.endswith("lm_head.weight"):
            embeddings += 0 if tied else size
        elif _EMBEDDING.search(name) and not name.startswith("mtp."):
            embeddings += size
        elif not name.startswith("mtp."):
            optional += size
    return Weights(layers, experts, embeddings, optional, measured=True)


def _derived(model: Model) -> Weights:
    shape, width = model.shape, value_width(model)
    gated = model.is_standard or shape.config.get("hidden_act") == "silu"
    per_column = (3 if gated else 2) * shape.hidden
    sparse = shape.layers - model.dense_layers
    mlp = per_column * (model.dense_layers * shape.intermediate + sparse * model.shared_width)
    layers = shape.layers * _attention(model) + mlp
    experts = per_column * sparse * shape.experts * shape.expert_width
    tied = model.facts.config.get("tie_word_embeddings", model.type.startswith(("gemma", "cohere")))
    embeddings = shape.vocab * shape.hidden * width * (1 if tied else 2)
    if model.quantization is None:
        return Weights(layers * width, experts * width, embeddings)
    each = (model.quantization.bits or 4) / 8
    extra = (layers + experts) * each * (SCALES - 1 if each < 1 else 0)
    return Weights(layers * each, experts * each, embeddings, extra)


def _attention(model: Model) -> int:
    """Parameters in one layer's attention."""
    shape = model.shape
    if not model.latent:
        return 2 * shape.hidden * shape.head_dim * (shape.heads + shape.kv_heads)
    plain, rotary = shape.integer("qk_nope_head_dim"), shape.integer("qk_rope_head_dim")
    queries, rank = shape.heads * (plain + rotary), shape.integer("q_lora_rank")
    return (
        (rank * (shape.hidden + queries) if rank else shape.hidden * queries)
        + shape.hidden * model.latent
        + shape.integer("kv_lora_rank") * shape.heads * (plain + model.value_dim)
        + shape.heads * model.value_dim * shape.hidden
    )
