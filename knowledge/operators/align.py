"""Align: rearranges the stored tensors into those that the model needs. No value changes."""

from collections.abc import Sequence
from functools import partial

from load_doctor.knowledge.models.leftovers import unread
from load_doctor.knowledge.models.misfit import Judge, by_rehearsal, by_table
from load_doctor.knowledge.models.tensor_names import parse, roles_of
from load_doctor.knowledge.operators import operator
from load_doctor.knowledge.operators.alignment.readings import Choice, Heads, Reading, readings
from load_doctor.knowledge.operators.alignment.renaming import as_recipes, renumbered, unwrapped
from load_doctor.knowledge.operators.convert import holds_adapter, merge_adapter
from load_doctor.knowledge.operators.tensors import drop_unread, edit_tensors, rename_tensors
from load_doctor.tools.domain.change import Change, MapTensors, Recipe
from load_doctor.tools.domain.findings import Fix, Safety
from load_doctor.tools.facts import Facts

_ROUNDS = 3
_OTHERWISE: dict[Choice, str] = {
    "ties": "tensors of equal shape matched the other way round",
    "rotary": "the other order of the rotary rows",
    "interleaving": "the other order within the fused attention matrix",
    "squares": "the square matrices left as they are",
    "gate order": "the up projection before the gate",
}


@operator
def align_tensors(facts: Facts) -> list[Fix]:
    """Rename, transpose, split, join or stack the stored tensors to fit what the model needs."""
    # With the adapter's names taken off, the base model would pass for the fine-tune.
    if holds_adapter(facts):
        return merge_adapter(facts)
    if "tensors" not in facts.rehearsal.checked:
        return alignments(facts, partial(by_table, facts))
    if fixes := alignments(facts, partial(by_rehearsal, facts)):
        return fixes
    if fixes := _shared_matrix(facts):
        return fixes
    extra = list(facts.rehearsal.unexpected)
    return [drop_unread(facts, extra)] if extra and unread(facts) >= set(extra) else []


def _shared_matrix(facts: Facts) -> list[Fix]:
    """safetensors keeps one name of a tied matrix, and that may be the output matrix's."""
    rehearsal, tensors = facts.rehearsal, facts.checkpoint.tensors
    heads = [name for name in rehearsal.ignored if "head" in roles_of(parse(name).module)]
    for name, shape in rehearsal.missing.items():
        if (
            "embedding" in roles_of(parse(name).module)
            and heads
            and tensors[heads[0]].shape == shape
        ):
            return rename_tensors(facts, {heads[0]: name})
    return []


def alignments(facts: Facts, judge: Judge, heads: Heads | None = None) -> list[Fix]:
    """One fix for each reading that fits the shapes. A degenerate launch refutes a wrong one."""
    changes, verbs, misfit = list[Change](), list[str](), judge([])
    for _ in range(_ROUNDS):
        if misfit is None or not misfit.missing:
            break
        layers = 0 if facts.shape.stated("prediction_layers") else facts.shape.layers
        wrapped = unwrapped(misfit)
        if not (names := wrapped or renumbered(misfit, layers)):
            break
        changes.append(MapTensors(recipes=as_recipes(names, misfit.stored)))
        verbs.append("rename" if wrapped else "renumber")
        misfit = judge(changes)
    shape, llama = facts.shape, facts.config.get("model_type") in ("llama", "mistral", "mixtral")
    found = (
        list(readings(misfit, heads or Heads(shape.kv_heads, shape.head_dim, llama)))
        if misfit
        else []
    )
    return [
        _fix(facts, changes, verbs, reading) for reading in found or [Reading()] * bool(changes)
    ]


def _fix(facts: Facts, changes: Sequence[Change], verbs: Sequence[str], reading: Reading) -> Fix:
    *first, last = dict.fromkeys([*verbs, *(v for r in reading.recipes for v in _verbs(r))])
    summary = f"{', '.join(first)}{' and ' * bool(first)}{last} them".capitalize()
    if reading.flipped:
        summary += f", with {' and '.join(_OTHERWISE[choice] for choice in reading.flipped)}"
    summary += "; no value changes"
    safety: Safety = "safe"
    if "renumber" in verbs:
        summary, safety = (
            f"{summary}, and the gaps are taken for layers that were pruned",
            "tradeoff",
        )
    elif reading.by_shape:
        summary, safety = f"{summary}, and only their shapes say where they belong", "tradeoff"
    elif reading.choices:
        summary += ", and the relaunch tells whether this order is right"
    regrouping = [MapTensors(recipes=reading.recipes)] if reading.recipes else []
    return edit_tensors(facts, summary, [*changes, *regrouping], safety)


def _verbs(recipe: Recipe) -> list[str]:
    read, written = (names[0].count("{") for names in (recipe.read, recipe.write))
    done = {
        "transpose": recipe.transpose,
        "split": len(recipe.write) > 1 or written > read,
        "join": len(recipe.read) > 1 or read > written,
        "permute": recipe.rotary,
        "reshape": recipe.shape is not None,
    }
    return [verb for verb, applies in done.items() if applies] or ["rename"]
