"""The dimensions of a model that the parallel sizes must divide."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

from load_doctor.knowledge.sizing.layout import Layout
from load_doctor.knowledge.sizing.model import Model
from load_doctor.knowledge.sizing.quantization import Quantization
from load_doctor.tools.engines.traits import Traits

DENSE = "dense MLP width"
FINEST_BLOCK = 32
_GROUPED = ("gptq", "awq", "compressed-tensors")


@dataclass(frozen=True)
class Violation:
    code: str
    cause: str
    evidence: str
    """What config.json says."""
    certain: bool = True


class Cut(NamedTuple):
    """A sharded dimension of a linear layer, and the number of shards."""

    name: str
    key: str
    size: int
    pieces: int
    rows: bool = True
    """Whether it is the output dimension of a column-parallel layer."""
    columns: bool = True
    """Whether it is the input dimension of a row-parallel layer."""
    routed: bool = False
    certain: bool = True

    @property
    def piece(self) -> int:
        return self.size // self.pieces


def violations(model: Model, layout: Layout, traits: Traits) -> list[Violation]:
    """At most one violation of each code, certain ones first."""
    found = [*_stages(model, layout, traits), *_experts(model, layout, traits)]
    heads = list(_heads(model, layout, traits))
    cuts = [] if heads else list(_attention_cuts(model, layout, traits))
    if not traits.pads_shapes:
        found = [*heads, *found, *_vocabulary(model, layout, traits)]
        cuts += _mlp_cuts(model, layout, traits)
    for cut in cuts:
        certain = cut.certain and model.is_standard
        found += [replace(v, certain=v.certain and certain) for v in _cut(model, cut, traits)]
    first: dict[str, Violation] = {}
    for violation in sorted(found, key=lambda v: not v.certain):
        first.setdefault(violation.code, violation)
    return list(first.values())


def _stated(model: Model, *dimensions: str) -> str:
    shape = model.shape
    return ", ".join(f"{shape.key(d)} = {shape.stated(d)}" for d in dimensions if shape.stated(d))


def _heads(model: Model, layout: Layout, traits: Traits) -> Iterator[Violation]:
    heads, kv, ranks = model.shape.heads, model.shape.kv_heads, layout.attention_tp
    stated = _stated(model, "heads", "kv_heads")
    across = f"cannot be split across {ranks} tensor-parallel ranks"
    if heads % ranks:
        yield Violation("heads-not-divisible", f"{heads} attention heads {across}", stated)
    elif model.latent or kv % ranks == 0:
        return
    elif kv < ranks and not traits.replicates_kv_heads:
        cause = (
            f"{kv} KV heads over {ranks} ranks leave {kv} // {ranks} = 0 on each, so a cache "
            "block has no size; this release does not replicate KV heads"
        )
        yield Violation("zero-kv-heads", cause, stated)
    elif kv > ranks or ranks % kv:
        cause = f"{kv} KV heads {across}: neither number divides the other"
        yield Violation("kv-heads-not-divisible", cause, stated)


def _vocabulary(model: Model, layout: Layout, traits: Traits) -> Iterator[Violation]:
    step = traits.vocab_multiple
    padded = step and -(-model.shape.vocab // step) * step
    if padded % layout.attention_tp:
        cause = f"the vocabulary, padded to {padded}, cannot be split across {layout.tp} ranks"
        yield Violation("vocab-not-divisible", cause, _stated(model, "vocab"), model.is_standard)


def _stages(model: Model, layout: Layout, traits: Traits) -> Iterator[Violation]:
    layers, quantization = model.shape.layers, model.quantization
    if 0 < layers < layout.pp:
        cause = f"{layers} layers leave some of {layout.pp} pipeline stages empty"
        yield Violation("more-stages-than-layers", cause, _stated(model, "layers"), False)
    if layout.pp > 1 and model.pipelines(traits) is False:
        cause = f"{model.facts.engine.title} cannot run this architecture as a pipeline"
        stated = f"architectures = {model.facts.config.get('architectures')}"
        yield Violation("pipeline-unsupported", cause, stated, traits.current)
    if layout.tp > 1 and quantization and quantization.method == "bitsandbytes":
        cause = "weights that bitsandbytes has quantized cannot be split by tensor parallelism"
        yield Violation("quantization-not-splittable", cause, "quant_method = bitsandbytes")
    for name, groups in (("attention", layout.attention_dp), ("expert", layout.ep)):
        if groups and layout.expert_ranks(traits) % groups:
            cause = f"{layout.tp} tensor-parallel ranks do not make {groups} equal {name} groups"
            certain = name == "attention" or bool(model.shape.experts)
            yield Violation("groups-not-divisible", cause, _stated(model, "heads"), certain)


def _experts(model: Model, layout: Layout, traits: Traits) -> Iterator[Violation]:
    experts, stated = model.shape.experts, _stated(model, "experts")
    experts += traits.memory.redundant_experts if experts else 0
    if not experts:
        if layout.ep and traits.experts_span_replicas and model.is_standard:
            cause = "expert parallelism is on, and this model has no experts"
            certain = "moe" not in model.type and model.type not in ("mixtral", "gpt_oss")
            yield Violation("no-experts", cause, f"model_type = {model.type}", certain)
    elif layout.ep and not traits.experts_span_replicas and experts % layout.ep:
        cause = f"{experts} experts cannot be dealt out evenly to {layout.ep} ranks"
        yield Violation("experts-not-divisible", cause, stated)
    elif layout.tp > experts and model.type in ("qwen2_moe", "qwen3_moe"):
        cause = f"{layout.tp} tensor-parallel ranks are more than the {experts} experts"
        yield Violation("experts-not-divisible", cause, stated)


def _attention_cuts(model: Model, layout: Layout, traits: Traits) -> Iterator[Cut]:
    shape, ranks = model.shape, layout.attention_tp
    if traits.pads_shapes and shape.kv_heads % ranks:
        return
    size, key = shape.heads * model.value_dim, _stated(model, "heads", "kv_heads", "head_dim")
    yield Cut("attention width", key, size, ranks, rows=not model.latent)
    if not model.latent:
        size, pieces = shape.kv_heads * shape.head_dim, min(ranks, shape.kv_heads or 1)
        yield Cut("key and value width", key, size, pieces, columns=False)


def _mlp_cuts(model: Model, layout: Layout, traits: Traits) -> Iterator[Cut]:
    shape = model.shape
    if model.dense_layers and not (layout.whole_dense and shape.experts):
        yield Cut(DENSE, _stated(model, "intermediate"), shape.intermediate, layout.tp)
    if shape.experts:
        key = _stated(model, "expert_width") or _stated(model, "intermediate")
        yield Cut("expert width", key, shape.expert_width, layout.expert_tp(traits), routed=True)
        if model.shared_width and not (layout.ep and layout.whole_dense):
            # Engines may fuse these with the routed experts, or keep them whole.
            yield Cut("shared expert width", key, model.shared_width, layout.tp, certain=False)


def _cut(model: Model, cut: Cut, traits: Traits) -> Iterator[Violation]:
    if cut.size % cut.pieces:
        cause = f"the {cut.name} of {cut.size} cannot be split across {cut.pieces} ranks"
        yield Violation("width-not-divisible", cause, cut.key)
    elif (quantization := model.quantization) and cut.size:
        for violation in (*_blocks(model, cut, quantization, traits), *_groups(cut, quantization)):
            yield replace(violation, certain=violation.certain and quantization.uniform)


def _share(cut: Cut) -> str:
    over = f" over {cut.pieces} ranks is {cut.piece} on each, which" if cut.pieces > 1 else ""
    return f"the {cut.name} of {cut.size}{over} is not a multiple of"


def _blocks(
    model: Model, cut: Cut, quantization: Quantization, traits: Traits
) -> Iterator[Violation]:
    if quantization.block is None:
        return
    rows, columns = quantization.block
    certain: bool | None = True
    if cut.routed:
        fine = math.gcd(rows, columns, cut.piece, model.shape.hidden) >= FINEST_BLOCK
        refined = traits.refines_expert_blocks if fine and quantization.method == "fp8" else False
        if refined:
            return
        certain = refined is False
    if cut.columns and cut.pieces > 1 and cut.piece % columns:
        block = columns
    elif cut.rows and cut.piece % rows:
        block, certain = rows, certain and (cut.routed or traits.checks_fused_blocks)
    else:
        return
    certain = certain and quantization.method in ("fp8", "compressed-tensors")
    cause = f"{_share(cut)} the FP8 quantization block of {block}"
    stated = f"{cut.key}, weight_block_size = [{rows}, {columns}]"
    yield Violation("block-not-divisible", cause, stated, bool(certain))


def _groups(cut: Cut, quantization: Quantization) -> Iterator[Violation]:
    group = quantization.group
    if not (group and cut.columns and cut.size % group == 0 and cut.piece % group):
        return
    # Kernels for GPTQ and AWQ experts halve the group until it fits.
    halved = cut.routed and quantization.method != "compressed-tensors"
    if not (halved and math.gcd(group, cut.piece) >= FINEST_BLOCK):
        cause = f"{_share(cut)} the quantization group of {group}"
        certain = quantization.method in _GROUPED and cut.size > group
        yield Violation("group-not-divisible", cause, f"{cut.key}, group_size = {group}", certain)
