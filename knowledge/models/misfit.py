"""How the stored tensors differ from those that the model needs, by the engine or by our tables."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from load_doctor.knowledge.models.tensor_layout import HEAD, TensorLayout, tensor_layout_of
from load_doctor.knowledge.models.tensor_names import parse
from load_doctor.tools.checkpoint.weights import FLOATS, Tensor
from load_doctor.tools.domain.change import Change
from load_doctor.tools.facts import Facts

_NO_DIGITS = str.maketrans("", "", "0123456789")
Shapes = Mapping[str, tuple[int, ...]]


@dataclass(frozen=True)
class Misfit:
    stored: Mapping[str, Tensor]
    missing: Shapes = field(default_factory=dict)
    misshapen: Shapes = field(default_factory=dict)
    """Each with the shape that the model needs."""
    spare: Sequence[str] = ()
    """Stored tensors that the model does not read."""


Judge = Callable[[Sequence[Change]], Misfit | None]
"""Gives the misfit that would be left after some changes, or None if it cannot tell."""


def by_rehearsal(facts: Facts, changes: Sequence[Change]) -> Misfit | None:
    found = facts.rehearse(changes)
    if "tensors" not in found.checked:
        return None
    stored = facts.checkpoint.after(changes).tensors
    spare = [name for name in (*found.unexpected, *found.ignored) if name in stored]
    return Misfit(stored, found.missing, found.misshapen, spare)


def by_table(facts: Facts, changes: Sequence[Change]) -> Misfit | None:
    view = replace(facts, checkpoint=facts.checkpoint.after(changes)) if changes else facts
    if (layout := tensor_layout_of(view)) is None:
        return None
    stored, shape_of = layout.tensors, _Shapes(layout)
    missing = {name: shape_of(name) for name in _missing(layout) if name not in stored}
    # With the right hidden size, a reversed shape cannot come from a wrong config value.
    embedding = stored.get(f"{layout.embedding}.weight")
    trusted = embedding is None or layout.shape.hidden in embedding.shape
    misshapen, fitting = {}, set()
    for name, tensor in stored.items() if trusted else ():
        # A mixture has tens of thousands of tensors that differ only in their numbers.
        if (kind := (name.translate(_NO_DIGITS), name[-9:], tensor.shape)) in fitting:
            continue
        if tensor.dtype in FLOATS and _is_rearranged(tensor.shape, shape_of(name)):
            misshapen[name] = shape_of(name)
        else:
            fitting.add(kind)
    if not missing:
        return Misfit(stored, missing, misshapen)
    strange = {name for name, _ in layout.unexpected()}
    outer = [name for name in stored if name.startswith(f"{HEAD}.") and parse(name).module != HEAD]
    in_mixture = [n for n in stored if ".experts." in n and not shape_of(n)]
    return Misfit(stored, missing, misshapen, [*sorted(strange), *outer, *in_mixture])


def _is_rearranged(stored: tuple[int, ...], wanted: tuple[int, ...]) -> bool:
    squeezed = tuple(length for length in stored if length != 1)
    return bool(wanted) and stored != wanted and wanted in (stored[::-1], squeezed)


def expert_shapes(layout: TensorLayout, layer: int) -> Shapes:
    plan, shape_of = layout.blueprint, _Shapes(layout)
    modules = (
        f"{plan.experts}.{n}.{p}"
        for n in range(min(layout.shape.experts, 4096))
        for p in plan.expert
    )
    return {
        name: shape_of(name) for m in modules for name in [layout.in_layer(layer, f"{m}.weight")]
    }


def _missing(layout: TensorLayout) -> Iterator[str]:
    plan, lacking = layout.blueprint, list(layout.missing())
    yield from lacking
    biased = tuple(f"{module}.weight" for module in plan.biased)
    yield from (name.removesuffix("weight") + "bias" for name in lacking if name.endswith(biased))
    for module in (layout.embedding, *([] if layout.tied else [HEAD])):
        if not any(n.startswith(module) and parse(n).module == module for n in layout.tensors):
            yield f"{module}.weight"
    for number in range(min(layout.shape.layers, 1024)):
        if number not in layout.layers:
            router = [plan.experts.replace("experts", "gate")] if plan.experts else []
            yield from (layout.in_layer(number, f"{m}.weight") for m in (*plan.layer, *router))
            yield from (layout.in_layer(number, f"{m}.bias") for m in plan.biased)
        first = layout.in_layer(number, f"{plan.experts}.0.{plan.expert[2]}.weight")
        if (
            plan.experts
            and number not in layout.experts
            and (number not in layout.layers or first in lacking)
        ):
            yield from expert_shapes(layout, number)


class _Shapes:
    """The shape that the config gives a tensor of a well-known type; () if it gives none."""

    def __init__(self, layout: TensorLayout) -> None:
        shape, plan = layout.shape, layout.blueprint
        hidden, wide, narrow = shape.hidden, shape.intermediate, shape.expert_width
        size = shape.stated("head_dim") or plan.head_dim or shape.head_dim
        queries, keys = shape.heads * size, shape.kv_heads * size
        per_head = shape.config.get("model_type") != "olmo2"
        rows = {"q_proj": queries, "k_proj": keys, "v_proj": keys, "qkv_proj": queries + 2 * keys}
        layer: dict[str, tuple[int, ...]] = {f"self_attn.{m}": (n, hidden) for m, n in rows.items()}
        layer |= {
            "self_attn.o_proj": (hidden, queries),
            "self_attn.q_norm": (size if per_head else queries,),
            "self_attn.k_norm": (size if per_head else keys,),
            "mlp.gate_proj": (wide, hidden),
            "mlp.up_proj": (wide, hidden),
            "mlp.gate_up_proj": (2 * wide, hidden),
            "mlp.down_proj": (hidden, wide),
            # GPT-2's Conv1D stores its inputs as rows.
            "attn.c_attn": (hidden, 3 * hidden),
            "attn.c_proj": (hidden, hidden),
            "mlp.c_fc": (hidden, wide or 4 * hidden),
            "mlp.c_proj": (wide or 4 * hidden, hidden),
        }
        layer |= {m: (hidden,) for m in plan.layer if m not in layer}
        if plan.experts:
            layer[plan.experts.replace("experts", "gate")] = (shape.experts, hidden)
            parts = zip(plan.expert, [(narrow, hidden)] * 2 + [(hidden, narrow)], strict=True)
            layer |= {f"{plan.experts}.{{expert}}.{part}": sizes for part, sizes in parts}
        self.modules = {f"{layout.trunk}{plan.stack}.{{layer}}.{m}": s for m, s in layer.items()}
        self.modules |= dict.fromkeys((layout.embedding, HEAD), (shape.vocab, hidden))
        self.modules |= {layout.trunk + module: (hidden,) for module in plan.outer}
        self.modules[f"{layout.trunk}wpe"] = (shape.integer("n_positions"), hidden)
        self.biased = bool(plan.biased)

    def __call__(self, name: str) -> tuple[int, ...]:
        parsed = parse(name)
        shape = self.modules.get(parsed.module, ())
        return {".weight": shape, ".bias": shape[:1] * self.biased}.get(parsed.leaf, ())
