"""Operators that rename, drop or regroup the tensors that their caller names."""

from collections.abc import Iterable

from load_doctor.knowledge.models.leftovers import is_leftover
from load_doctor.knowledge.operators import operator
from load_doctor.knowledge.operators.files import edit_files
from load_doctor.tools.domain.change import Change, EditTensors, MapTensors, Recipe
from load_doctor.tools.domain.findings import Fix, Safety
from load_doctor.tools.facts import Facts


def edit_tensors(
    facts: Facts, summary: str, changes: Iterable[Change], safety: Safety = "safe"
) -> Fix:
    """Edited pickles are written as safetensors, so the command must not ask for pickles."""
    pickled = facts.checkpoint.preferred == "pickle"
    return edit_files(
        summary, [*changes, *[facts.call.setting(load_format=None)] * pickled], safety
    )


@operator
def map_tensors(facts: Facts, recipes: list[Recipe]) -> list[Fix]:
    """Transpose, split, join, stack, permute or cast tensors, named by patterns over layers."""
    return [edit_tensors(facts, "Rearrange the tensors", [MapTensors(recipes=recipes)], "tradeoff")]


@operator
def rename_tensors(facts: Facts, names: dict[str, str]) -> list[Fix]:
    """Rename tensors, as in {"policy.{*}": "{*}"}. `{*}` is any text, and `{layer}` a number."""
    change = MapTensors(recipes=[Recipe(read=[old], write=[new]) for old, new in names.items()])
    return [edit_tensors(facts, "Rename them; no value changes", [change])]


@operator
def drop_tensors(facts: Facts, names: list[str]) -> list[Fix]:
    """Drop tensors that inference never reads, by name or by a pattern such as v_head.{*}."""
    change = MapTensors(recipes=[Recipe(read=[name]) for name in names])
    return [edit_tensors(facts, "Leave them out", [change])]


def leave_out(facts: Facts, names: list[str], summary: str, safety: Safety = "safe") -> Fix:
    return edit_tensors(facts, summary, [EditTensors(drop=names)], safety)


def drop_unread(facts: Facts, names: list[str]) -> Fix:
    if all(map(is_leftover, names)):
        return leave_out(facts, names, "Leave them out")
    summary = "Leave them out; whatever else they served (another head, an encoder) is lost"
    return leave_out(facts, names, summary, "tradeoff")
