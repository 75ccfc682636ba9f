"""How many bytes the weights take once loaded: from the tensors, or else from the config."""

import re
from collections import defaultdict
from dataclasses import dataclass, replace
from functools import cached_property

from load_doctor.knowledge.sizing.model import Model
from load_doctor.knowledge.sizing.parameters import Parts, layer_parts
from load_doctor.knowledge.sizing.quantization import Quantization

_WIDTHS = {"BF16": 2, "F16": 2, "F32": 4}
_OPTIONAL = re.compile(r"vision|visual|audio|tower|projector|per_layer|ngram")
_LAYER = re.compile(
    r"(?:(?:model|language_model|transformer|backbone|decoder|gpt_neox|llm|thinker)\.)*"
    r"(?:layers|h|blocks)\.(\d+)\."
)
_EMBEDDING = re.compile(r"(embed_tokens|wte|embed_in|embeddings?)\.weight")
_HEAD = re.compile(r"(lm_head|embed_out|^output)\.weight$")
_PARTS = {
    "replicated": re.compile(r"norm|\.gate\.|router|q_a_proj|kv_a_proj"),
    "keys_values": re.compile(r"\.[kv]_proj\."),
    "mlp": re.compile(r"mlp|feed_forward|shared_|ffn"),
}


@dataclass(frozen=True)
class Weights:
    layers: tuple[Parts, ...]
    embeddings: float
    head: float
    """The output matrix; 0 if it is tied to the embeddings."""
    optional: float
    """What a launch may leave out or that cannot be placed, such as a vision tower."""
    measured: bool = False

    @cached_property
    def total(self) -> float:
        layers = sum(layer.total for layer in self.layers)
        return layers + self.embeddings + self.head + self.optional


def weights_of(model: Model) -> Weights:
    checkpoint = model.facts.checkpoint
    usable = checkpoint.complete and checkpoint.format != "gguf"
    found = _measured(model) if usable else _derived(model)
    method = model.facts.call.get("quantization")
    if method in (None, "None", "none") or model.quantization:
        return found
    # Quantized while loading: the linear layers shrink, and the embeddings do not.
    by = (1 if "8" in str(method) else Quantization(str(method)).width) / model.value_width
    layers = (
        Parts(p.mixer * by, p.keys_values * by, p.replicated * by, p.mlp * by, p.experts * by)
        for p in found.layers
    )
    return replace(found, layers=tuple(layers))


def _measured(model: Model) -> Weights:
    width = model.value_width
    # A layer's experts are summed first, since they are most of a large checkpoint's tensors.
    stored: defaultdict[tuple[str, str, str], int] = defaultdict(int)
    for name, (dtype, _, _, start, end) in model.facts.checkpoint.tensors.items():
        holder, routed, _ = name.partition("experts.")
        stored[holder, routed, dtype] += end - start
    layers = [defaultdict[str, float](float) for _ in model.layers]
    embeddings = head = optional = 0.0
    for (name, routed, dtype), total in stored.items():
        size = total * width / _WIDTHS.get(dtype, width)
        layer = _LAYER.match(name)
        # Extra layers are for multi-token prediction, and load only for speculation.
        if name.startswith(("mtp.", "model.mtp")) or (layer and int(layer[1]) >= len(layers)):
            continue
        if layer:
            part = next((part for part, named in _PARTS.items() if named.search(name)), "mixer")
            layers[int(layer[1])]["experts" if routed and name.endswith(".") else part] += size
        elif _HEAD.search(name):
            head += 0 if model.is_tied else size
        elif _EMBEDDING.search(name) and not _OPTIONAL.search(name):
            embeddings += size
        else:
            optional += size
    return Weights(tuple(Parts(**parts) for parts in layers), embeddings, head, optional, True)


def _derived(model: Model) -> Weights:
    shape, width, quantization = model.shape, model.value_width, model.quantization
    counts = {layer: layer_parts(shape, layer, model.structure) for layer in set(model.layers)}

    def stored(index: int, count: Parts) -> Parts:
        mixer, mlp, experts = (
            quantization.width if quantization and quantization.covers(index, part) else width
            for part in ("mixer", "shared" if count.experts else "mlp", "experts")
        )
        attention = (count.mixer * mixer, count.keys_values * mixer, count.replicated * mixer)
        return Parts(*attention, count.mlp * mlp, count.experts * experts)

    layers = tuple(stored(index, counts[layer]) for index, layer in enumerate(model.layers))
    matrix = shape.vocab * shape.hidden * width
    towers = sum(encoder.parameters for encoder in model.encoders) * width
    per_layer = shape.integer("vocab_size_per_layer_input") * len(layers) * width
    per_layer *= shape.integer("hidden_size_per_layer_input")
    return Weights(layers, matrix, 0 if model.is_tied else matrix, towers + per_layer)
