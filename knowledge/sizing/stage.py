"""What the ranks of one pipeline stage hold."""

from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, pairwise
from math import ceil

from load_doctor.knowledge.sizing.cache import Cache
from load_doctor.knowledge.sizing.launch import GIB, Launch
from load_doctor.knowledge.sizing.overheads import Overheads
from load_doctor.knowledge.sizing.parameters import Parts
from load_doctor.tools.checkpoint.shape import Shape


def stages_of(launch: Launch, bound: bool) -> list["Stage"]:
    """For the bound, a single average stage, since the fullest one holds at least that much."""
    layers, count = len(launch.model.layers), launch.layout.pp
    if bound or count > layers:
        return [Stage(launch, slice(0, layers), bound, 1 / count)]
    # vLLM spares the last stage, which has the output matrix, and then the first.
    sizes = [layers // count + (0 < count - 1 - n <= layers % count) for n in range(count)]
    return [Stage(launch, slice(*ends)) for ends in pairwise(accumulate([0, *sizes]))]


@dataclass(frozen=True, eq=False, repr=False)
class Stage:
    launch: Launch
    span: slice
    bound: bool = False
    share: float = 1

    @property
    def is_last(self) -> bool:
        return bool(self.span.stop == len(self.launch.model.layers))

    @cached_property
    def cache(self) -> Cache:
        return Cache(self.launch, self.launch.model.layers[self.span], self.bound, self.share)

    @cached_property
    def overheads(self) -> Overheads:
        return Overheads(self.launch, self.launch.model.layers[self.span], self.is_last)

    @cached_property
    def parameters(self) -> float:
        """The bytes of one rank's parameters, before any repacking."""
        whole, layout = self.launch.weigh(), self.launch.layout
        first, last = self.span.start == 0, self.is_last
        # With tied weights, the last stage needs a copy of the embeddings.
        ends = whole.embeddings * (first or (last and not whole.head)) + whole.head * last
        ends += 0 if self.bound else whole.optional
        layers = sum(map(self._shard, whole.layers[self.span]))
        return (layers + ends / (layout.tp if self.bound else layout.attention_tp)) * self.share

    def _shard(self, layer: Parts) -> float:
        launch, layout, shape = self.launch, self.launch.layout, self.launch.model.shape
        copies = 1 + launch.traits.memory.redundant_experts / (shape.experts or 1)
        experts = layer.experts * copies / layout.expert_ranks(launch.traits)
        if self.bound:
            return (layer.total - layer.experts) / layout.tp + experts
        attention = layer.mixer / layout.attention_tp
        attention += layer.keys_values / min(layout.attention_tp, shape.kv_heads or 1)
        mlp = layer.mlp / (1 if layout.whole_dense and shape.experts else layout.tp)
        return attention + layer.replicated + mlp + experts

    @cached_property
    def weights(self) -> float:
        launch, size = self.launch, self.parameters
        if not self.bound:
            size = size * launch.corrections.weights + self._made_on_loading
        with suppress(ValueError):
            size -= max(0, float(launch.facts.call.get("cpu_offload") or 0)) * GIB
        if self.bound and not launch.weigh().measured:
            size *= 0.97 if launch.model.is_standard else 0.9
        return max(0, size)

    @property
    def _made_on_loading(self) -> float:
        """Rotary tables, copies for latent attention, and the padding of MXFP4 experts."""
        launch, model, shape = self.launch, self.launch.model, self.launch.model.shape
        rotary = shape.integer("qk_rope_head_dim") or shape.head_dim
        values = _rotary_positions(shape, bool(model.window)) * rotary
        if model.latent:
            up = shape.heads * (shape.integer("qk_nope_head_dim") + model.value_dim)
            up *= shape.integer("kv_lora_rank") * len(model.layers[self.span])
            values += up // launch.layout.attention_tp
        width = shape.expert_width / launch.layout.expert_tp(launch.traits)
        if not (model.is_mxfp4 and width):
            return values * model.value_width
        experts = sum(
            self._shard(Parts(experts=p.experts)) for p in launch.weigh().layers[self.span]
        )
        padded = ceil(width / 128) * 128 * ceil(shape.hidden / 256) * 256
        return values * model.value_width + experts * (padded / width / shape.hidden - 1)


def _rotary_positions(shape: Shape, slides: bool) -> int:
    """The rows of the cosine and sine tables, which cover the model's limit and not the context."""
    limit = shape.integer("max_position_embeddings")
    stated = shape.config.get("rope_scaling") or shape.config.get("rope_parameters")
    rope = stated if isinstance(stated, dict) else {}
    rope = rope["full_attention"] if isinstance(rope.get("full_attention"), dict) else rope
    kind, factor = rope.get("rope_type") or rope.get("type"), rope.get("factor")
    if kind in ("linear", "dynamic") and isinstance(factor, int | float) and 1 < factor < 1e4:
        # Sliding layers have an unscaled table of their own.
        return int(limit * (factor + slides))
    return limit
