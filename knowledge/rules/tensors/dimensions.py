"""A config that disagrees with the tensors on a width or a count."""

import math
from collections.abc import Iterator
from typing import Any

from load_doctor.knowledge.models.tensor_layout import TensorLayout, outline_of, tensor_layout_of
from load_doctor.knowledge.operators.config import edit_config, set_config
from load_doctor.knowledge.rules import Stage
from load_doctor.knowledge.rules.evidence import about_config, stated
from load_doctor.knowledge.rules.tensors.tensor_names import is_wrapped
from load_doctor.knowledge.rules.tensors.tensor_set import lost
from load_doctor.knowledge.rules.verdict import advice
from load_doctor.tools.checkpoint.shape import Shape
from load_doctor.tools.domain.findings import Finding, Fix
from load_doctor.tools.facts import Facts

# Before the rules on splits, which would compute with the wrong numbers.
STAGE = Stage.TENSORS
CODES = {
    "config-dimension-wrong": "A width in the config is not that of the tensors.",
    "config-count-wrong": "The config counts other layers or experts than the tensors have.",
}
_WIDENING = ("mlp.up_proj", "mlp.fc1", "fc1", "mlp.dense_h_to_4h")
_USUAL_HEAD_DIMS = (128, 64, 256, 96, 80, 32)


def check(facts: Facts) -> Iterator[Finding]:
    layout = outline_of(facts)
    if layout is None or not layout.layers or is_wrapped(facts):
        return
    widths = list(_widths(facts, layout))
    # The heads follow from the hidden size, so that is corrected first.
    yield from widths or _heads(facts, layout)
    yield from _count(facts, "layers", set(layout.layers))
    yield from _layer_types(facts, layout)
    if layout.experts:
        yield from _count(facts, "experts", min(layout.experts.values(), key=len))


def _finding(facts: Facts, cause: str, keys: list[str], seen: str, fixes: list[Fix]) -> Finding:
    counts = keys[0] in (facts.shape.key("layers"), facts.shape.key("experts"))
    code = "config-count-wrong" if counts else "config-dimension-wrong"
    return about_config(facts, code, "model-config", cause, keys, fixes, [f"tensors: {seen}"])


def _measured(shape: Shape, layout: TensorLayout) -> Iterator[tuple[str, int, str]]:
    """Each key of the config, with the value that the tensors imply, or 0 if they imply none."""
    plan, embedding = layout.blueprint, layout.embedding
    yield shape.key("vocab"), layout.rows(embedding), "the embedding has {} rows"
    if not {"word_embed_proj_dim", "embedding_size"} & shape.config.keys():
        yield shape.key("hidden"), layout.columns(embedding), "the embedding is {} wide"
    yield "n_positions", layout.rows(f"{layout.trunk}wpe"), "there are {} position embeddings"
    dense = max(map(layout.uniform, _WIDENING)) or layout.uniform("mlp.gate_up_proj") // 2
    if shape.config.get("n_inner") and plan.complete:
        dense = layout.columns(layout.in_layer(0, "mlp.c_fc"))
    yield shape.key("intermediate"), dense, "the feed-forward layers are {} wide"
    expert = layout.uniform(f"{plan.experts}.0.{plan.expert[1]}")
    width = "intermediate" if plan.expert[0] == "w1" else "expert_width"
    yield shape.key(width), expert, "the experts are {} wide"
    shared = layout.uniform("mlp.shared_expert.up_proj")
    yield "shared_expert_intermediate_size", shared, "the shared expert is {} wide"


def _widths(facts: Facts, layout: TensorLayout) -> Iterator[Finding]:
    config = facts.shape.config
    for key, actual, seen in _measured(facts.shape, layout):
        given = config.get(key) is not None or (layout.blueprint.complete and _lacks(facts, key))
        if actual and given and config.get(key) != actual and not isinstance(config.get(key), list):
            cause = f"{key} is {config.get(key, 'not given')}, and the weights have {actual}"
            yield _finding(
                facts, cause, [key], seen.format(actual), set_config(facts, {key: actual})
            )


def _lacks(facts: Facts, key: str) -> bool:
    """A multimodal or minimal config may rely on its class's defaults, which are not known here."""
    return key != "n_positions" and bool(facts.shape.heads) and facts.shape.layers != 0


def _heads(facts: Facts, layout: TensorLayout) -> Iterator[Finding]:
    shape = facts.shape
    queries, keys = layout.uniform("self_attn.q_proj"), layout.uniform("self_attn.k_proj")
    if layout.blueprint.complete and (fused := layout.uniform("self_attn.qkv_proj")):
        queries = layout.columns(layout.in_layer(0, "self_attn.o_proj"))
        keys = (fused - queries) // 2
    size = shape.stated("head_dim") or layout.blueprint.head_dim or shape.head_dim
    # Other types may gate their queries or have defaults of their own: only KV heads are judged.
    judged = shape.heads * size == queries and shape.stated("kv_heads")
    if not (layout.blueprint.complete or judged):
        return
    if not queries or not keys or (shape.heads * size, shape.kv_heads * size) == (queries, keys):
        return
    names = [shape.key(dimension) for dimension in ("heads", "kv_heads", "head_dim")]
    normed = layout.uniform("self_attn.q_norm")
    sizes = [d for d in range(2, 513, 2) if math.gcd(queries, keys) % d == 0]
    published = [facts.checkpoint.published_config.get(name) for name in names[:2]]

    def edits(size: int) -> dict[str, Any]:
        values = dict(zip(names, (queries // size, keys // size, size), strict=True))
        implied = layout.blueprint.head_dim or shape.hidden // values[names[0]]
        if not shape.stated("head_dim") and implied == size:
            del values[names[2]]
        return {name: value for name, value in values.items() if shape.config.get(name) != value}

    def rank(size: int) -> tuple[bool, bool, int, bool]:
        agrees = published == [queries // size, keys // size]
        return not agrees, size != normed, len(edits(size)), size not in _USUAL_HEAD_DIMS

    # The shapes allow several splits. The wrong ones give degenerate output at the relaunch.
    fixes = [fix for size in sorted(sizes, key=rank)[:3] for fix in set_config(facts, edits(size))]
    cause = (
        f"{shape.heads} heads and {shape.kv_heads} KV heads of size {size} do not make "
        "the stored attention weights"
    )
    yield _finding(facts, cause, names, f"q_proj has {queries} rows and k_proj {keys}", fixes)


def _count(facts: Facts, dimension: str, numbers: set[int]) -> Iterator[Finding]:
    shape, key = facts.shape, facts.shape.key(dimension)
    counted, stored = shape.stated(dimension), max(numbers) + 1
    spare = shape.stated("prediction_layers") if dimension == "layers" else 0
    seen = f"{len(numbers)} {dimension}, numbered up to {stored - 1}"
    if len(numbers) < stored:
        gap = min(set(range(len(numbers) + 1)) - numbers)
        yield lost(facts, f"Number {gap} of the {dimension} is in no file", f"tensors: {seen}")
    elif counted > stored and not _proves(facts, dimension, stored):
        cause = f"The config counts {counted} {dimension}, and the files hold {stored}"
        found = lost(facts, cause, stated(facts, key), f"tensors: {seen}")
        summary = f"If the model really has {stored}, set {key} yourself; nothing here proves it"
        own = advice("config", summary)
        yield found.model_copy(update={"fixes": [*found.fixes, own]})
    elif not counted <= stored <= counted + spare:
        values: dict[str, Any] = {key: stored - spare}
        kinds = shape.config.get("layer_types") if dimension == "layers" else None
        if isinstance(kinds, list) and kinds:
            values["layer_types"] = (kinds * stored)[: stored - spare]
        cause = f"{key} is {shape.config.get(key, 'not given')}, and the weights have {stored}"
        yield _finding(facts, cause, [key], seen, set_config(facts, values))


def _layer_types(facts: Facts, layout: TensorLayout) -> Iterator[Finding]:
    """A tool that prunes or stacks layers often leaves this list as it was."""
    kinds, layers = facts.shape.config.get("layer_types"), facts.shape.layers
    judged = layout.blueprint.complete and layers == len(layout.layers)
    if not judged or not isinstance(kinds, list) or len(kinds) in (0, layers):
        return
    fix = advice("config", "List the type of each layer that it has")
    if kinds == kinds[:1] * len(kinds):
        fix = edit_config(facts, f"List {layers} of them", {"layer_types": kinds[:1] * layers})
    cause = f"layer_types has {len(kinds)} entries, and the model has {layers} layers"
    yield _finding(facts, cause, ["layer_types"], f"{layers} layers", [fix])


def _proves(facts: Facts, dimension: str, stored: int) -> bool:
    """A lower count needs proof that nothing was lost: the weights' own published config."""
    if facts.checkpoint.published_config.get(facts.shape.key(dimension)) == stored:
        return True
    if dimension == "layers":
        return facts.checkpoint.config.get(facts.shape.key(dimension)) == stored
    # The router has one row for each expert that the model was trained with.
    layout = tensor_layout_of(facts)
    router = f"{(layout and layout.blueprint.experts) or ''}".replace("experts", "gate")
    return layout is not None and layout.uniform(router) == stored
