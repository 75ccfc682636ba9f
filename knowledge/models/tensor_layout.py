"""The tensors of well-known model types, and the dimensions that their shapes imply."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

from load_doctor.tools.checkpoint.shape import Shape
from load_doctor.tools.checkpoint.weights import Tensor
from load_doctor.tools.facts import Facts

HEAD = "lm_head"
_ATTENTION = tuple(f"self_attn.{part}_proj" for part in "qkvo")
_MLP = tuple(f"mlp.{part}_proj" for part in ("gate", "up", "down"))
_NORMS = ("input_layernorm", "post_attention_layernorm")
_QK_NORMS = ("self_attn.q_norm", "self_attn.k_norm")
_FEED_NORMS = ("pre_feedforward_layernorm", "post_feedforward_layernorm")


@dataclass(frozen=True)
class Blueprint:
    layer: tuple[str, ...] = (*_ATTENTION, *_MLP, *_NORMS)
    """The modules of every layer."""
    experts: str | None = None
    expert: tuple[str, ...] = ("gate_proj", "up_proj", "down_proj")
    optional: tuple[str, ...] = ()
    """Prefixes of other names that a layer may have."""
    biased: tuple[str, ...] = ()
    trunks: tuple[str, ...] = ("model.",)
    embedding: str = "embed_tokens"
    stack: str = "layers"
    outer: tuple[str, ...] = ("norm",)
    tied: bool = False
    head_dim: int = 0
    """What an unstated `head_dim` means, where it is not hidden size over heads."""
    complete: bool = True
    """False if the layers' modules are unknown, so that none can be called missing or extra."""


_LLAMA = Blueprint()
_QWEN2 = replace(_LLAMA, biased=_ATTENTION[:3])
_SPARSE = Blueprint((*_ATTENTION, *_NORMS), experts="mlp.experts", optional=("mlp.",))
_GEMMA = replace(_LLAMA, tied=True, head_dim=256)
BLUEPRINTS = {
    **dict.fromkeys(("llama", "mistral", "granite"), _LLAMA),
    "smollm3": replace(_LLAMA, tied=True),
    "qwen2": _QWEN2,
    "qwen3": Blueprint((*_LLAMA.layer, *_QK_NORMS), head_dim=128),
    "qwen2_moe": _SPARSE,
    "qwen3_moe": replace(_SPARSE, layer=(*_SPARSE.layer, *_QK_NORMS)),
    "mixtral": replace(
        _SPARSE,
        experts="block_sparse_moe.experts",
        expert=("w1", "w3", "w2"),
        optional=("block_sparse_moe.", "mlp."),
    ),
    "gemma": _GEMMA,
    "gemma2": replace(_GEMMA, layer=(*_LLAMA.layer, *_FEED_NORMS)),
    "gemma3_text": replace(_GEMMA, layer=(*_LLAMA.layer, *_FEED_NORMS, *_QK_NORMS)),
    "olmo2": Blueprint((*_ATTENTION, *_MLP, *_QK_NORMS, _NORMS[1], _FEED_NORMS[1])),
    "phi3": Blueprint(("self_attn.qkv_proj", _ATTENTION[3], "mlp.gate_up_proj", _MLP[2], *_NORMS)),
    "gpt2": Blueprint(
        ("ln_1", "attn.c_attn", "attn.c_proj", "ln_2", "mlp.c_fc", "mlp.c_proj"),
        trunks=("transformer.", ""),
        embedding="wte",
        stack="h",
        outer=("wpe", "ln_f"),
        tied=True,
    ),
}
_OUTLINE = Blueprint(layer=(), complete=False)
OUTLINES = (
    _OUTLINE,
    replace(_OUTLINE, trunks=("model.decoder.",)),
    replace(_OUTLINE, trunks=("gpt_neox.",), embedding="embed_in"),
    replace(_OUTLINE, trunks=("transformer.",), embedding="word_embeddings", stack="h"),
    replace(_OUTLINE, trunks=("transformer.",), embedding="wte", stack="h"),
)
"""Other Transformers types name their backbone as Llama, OPT, NeoX, Falcon or GPT-J does."""
# Engines also take these projections in one piece.
_FUSED = {**dict.fromkeys(_ATTENTION[:3], "self_attn.qkv_proj")}
_FUSED |= dict.fromkeys(_MLP[:2], "mlp.gate_up_proj")


@dataclass(frozen=True, eq=False, repr=False)
class TensorLayout:
    blueprint: Blueprint
    tensors: Mapping[str, Tensor]
    shape: Shape

    @cached_property
    def trunk(self) -> str:
        trunks, stack = self.blueprint.trunks, self.blueprint.stack
        used = (t for t in trunks if any(n.startswith(f"{t}{stack}.") for n in self.tensors))
        return next(used, trunks[0])

    @property
    def embedding(self) -> str:
        return f"{self.trunk}{self.blueprint.embedding}"

    @property
    def tied(self) -> bool:
        return bool(self.shape.config.get("tie_word_embeddings", self.blueprint.tied))

    @cached_property
    def layers(self) -> dict[int, set[str]]:
        """For each layer, the names of its tensors without the layer's prefix."""
        found: dict[int, set[str]] = {}
        start = f"{self.trunk}{self.blueprint.stack}."
        for name in self.tensors:
            if name.startswith(start):
                number, _, rest = name[len(start) :].partition(".")
                if number.isdecimal():
                    found.setdefault(int(number), set()).add(rest)
        return found

    @property
    def predicting(self) -> list[str]:
        """The multi-token-prediction layers, which the loaders of these types do not skip."""
        extra = range(self.shape.layers, self.shape.layers + self.shape.stated("prediction_layers"))
        return [
            self.in_layer(n, name)
            for n, names in self.layers.items()
            if n in extra
            for name in names
        ]

    def in_layer(self, number: int, name: str) -> str:
        return f"{self.trunk}{self.blueprint.stack}.{number}.{name}"

    @cached_property
    def experts(self) -> dict[int, set[int]]:
        """The expert numbers of each layer that stores a tensor for each expert."""
        pattern = re.compile(rf"{re.escape(self.blueprint.experts or '')}\.(\d+)\.")
        found = {
            number: {int(match[1]) for name in names if (match := pattern.match(name))}
            for number, names in self.layers.items()
        }
        return {number: experts for number, experts in found.items() if experts}

    def rows(self, module: str) -> int:
        """A module's output features, quantized or not; 0 if its tensors do not show them."""
        weight = self.tensors.get(f"{module}.weight")
        if weight and weight.shape and weight.dtype.startswith(("F", "BF")):
            return weight.shape[0]
        scales = self.tensors.get(f"{module}.scales")
        if scales and len(scales.shape) == 2 and f"{module}.qweight" in self.tensors:
            return scales.shape[1]
        return 0

    def columns(self, module: str) -> int:
        weight = self.tensors.get(f"{module}.weight")
        plain = weight and len(weight.shape) == 2 and weight.dtype.startswith(("F", "BF"))
        return weight.shape[1] if weight and plain else 0

    def uniform(self, module: str) -> int:
        """A module's output features, if they are the same in every layer that has it; else 0."""
        found = {self.rows(self.in_layer(number, module)) for number in self.layers} - {0}
        return found.pop() if len(found) == 1 else 0

    def has(self, module: str) -> bool:
        return any(name.startswith(f"{module}.") for name in self._outside)

    @cached_property
    def _outside(self) -> list[str]:
        inside = re.compile(rf"{re.escape(self.trunk)}{self.blueprint.stack}\.\d+\.")
        return [name for name in self.tensors if not inside.match(name)]

    def missing(self) -> Iterator[str]:
        """What the layers that exist lack. The embedding and the head have rules of their own."""
        plan = self.blueprint
        yield from (f"{self.trunk}{m}.weight" for m in plan.outer if not self.has(self.trunk + m))
        for number, names in sorted(self.layers.items()):
            held = _modules(names)
            experts = range(max(self.experts.get(number, [-1])) + 1)
            wanted = [
                *plan.layer,
                *(f"{plan.experts}.{e}.{p}" for e in experts for p in plan.expert),
            ]
            absent = [f"{m}.weight" for m in wanted if not {m, _FUSED.get(m)} & held]
            absent += self._lost_from_mixture(names)
            absent += [f"{m}.bias" for m in plan.biased if m in held and f"{m}.bias" not in names]
            yield from (self.in_layer(number, name) for name in absent)

    def _lost_from_mixture(self, names: set[str]) -> Iterator[str]:
        """A layer that is not dense needs a router, and its experts in some form."""
        experts = self.blueprint.experts
        if experts and not any(name.startswith("mlp.down_proj.") for name in names):
            if not any(re.match(r"\w+\.gate\.", name) for name in names):
                yield experts.replace("experts", "gate.weight")
            if not any(re.match(r"\w+\.(experts\.(\d|down|w2)|switch_mlp)", n) for n in names):
                yield f"{experts}.0.{self.blueprint.expert[2]}.weight"

    def unexpected(self) -> Iterator[tuple[str, bool]]:
        """Each tensor that belongs to no module, and whether it lies inside a layer."""
        plan = self.blueprint
        outer = (f"{HEAD}.", *(f"{self.trunk}{m}." for m in (plan.embedding, *plan.outer)))
        yield from ((name, False) for name in self._outside if not name.startswith(outer))
        inner = (*(f"{m}." for m in (*plan.layer, *_FUSED.values())), *plan.optional)
        for number, names in sorted(self.layers.items()):
            strange = sorted(name for name in names if not name.startswith(inner))
            yield from ((self.in_layer(number, name), True) for name in strange)


def _modules(names: Iterable[str]) -> set[str]:
    return {name.rpartition(".")[0] for name in names if not name.endswith(".bias")}


def tensor_layout_of(facts: Facts, model_type: object = None) -> TensorLayout | None:
    """None unless the type is well known and all of the checkpoint's tensors can be seen."""
    return _layout(facts, BLUEPRINTS.get(str(model_type or facts.config.get("model_type"))))


def outline_of(facts: Facts) -> TensorLayout | None:
    """Also for any other dense text model of Transformers' own whose trunk is recognized."""
    named = (
        o for o in OUTLINES if f"{o.trunks[0]}{o.embedding}.weight" in facts.checkpoint.tensors
    )
    return tensor_layout_of(facts) or _layout(
        facts, next(named, None) if is_native(facts) else None
    )


def is_native(facts: Facts) -> bool:
    native = facts.abilities.model_types.get(str(facts.config.get("model_type")))
    served = native == facts.architecture and native in facts.abilities.architectures
    # Other mixtures of experts count their layers and widths in ways of their own.
    shape = facts.shape
    return served and not shape.prefix and shape.layers > 0 and not shape.experts


def _layout(facts: Facts, blueprint: Blueprint | None) -> TensorLayout | None:
    checkpoint = facts.checkpoint
    own_code = facts.config.get("auto_map") and facts.call.is_on("trust_remote_code")
    foreign = checkpoint.native or checkpoint.format == "gguf" or own_code
    if blueprint is None or foreign or not facts.generates or not checkpoint.complete:
        return None
    return TensorLayout(blueprint, checkpoint.tensors, facts.shape)
