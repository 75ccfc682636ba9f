"""Operators on the adapters and the draft model that a command names."""

from collections.abc import Iterable

from load_doctor.knowledge.operators import operator
from load_doctor.knowledge.operators.options import edit_args
from load_doctor.tools import units
from load_doctor.tools.domain.change import CheckpointChange, EditCompanion
from load_doctor.tools.domain.findings import Fix, Safety
from load_doctor.tools.engines.extras import RANK_FLAG, Edit
from load_doctor.tools.engines.paths import repointed
from load_doctor.tools.facts import Facts


def from_edit(edit: Edit, safety: Safety = "safe") -> Fix:
    return edit_args(edit.summary, edit.remove, edit.add, safety)


@operator
def raise_lora_rank(facts: Facts, rank: int) -> list[Fix]:
    """Raise the engine's limit on the rank of adapters to the lowest value that allows `rank`."""
    flag = facts.abilities.spellings.get(RANK_FLAG)
    allowed = [int(choice) for choice in (flag.choices if flag else ()) if choice.isdecimal()]
    # vLLM takes only some values, which include the powers of two.
    usual = [rank] if flag else [max(8, 1 << (rank - 1).bit_length())]
    limit = min((value for value in allowed or usual if value >= rank), default=None)
    summary = f"Write {RANK_FLAG} {limit}"
    return [edit_args(summary, add=[RANK_FLAG, str(limit)])] if limit else []


def replace_path(facts: Facts, path: str, new: str) -> list[Fix]:
    return [edit_args(f"Use {new}", *repointed(facts.call, path, new))]


def in_companion(path: str, fixes: Iterable[Fix]) -> list[Fix]:
    """Those repairs of a model that change only its files, for when it is loaded beside another."""
    repairs = []
    for fix in fixes:
        edits = [c for c in fix.changes if isinstance(c, CheckpointChange)]
        if edits and edits == fix.changes:
            repairs.append(
                fix.model_copy(update={"changes": [EditCompanion(path=path, changes=edits)]})
            )
    return repairs


def resolve_companion(facts: Facts, path: str, landmark: str) -> list[Fix]:
    """Correct the path of a folder that must hold the file `landmark`."""
    found = facts.companions.near(path, landmark)
    if len(found) == 1 and found != [path]:
        return replace_path(facts, path, found[0])
    summary = f"Name the one that you mean: {units.some(found, 5)}"
    summary = (
        summary if len(found) > 1 else f"Give the folder that holds its {landmark}, or its Hub id"
    )
    return [Fix(kind="args", safety="manual", summary=summary)]


@operator
def drop_adapter(facts: Facts, name: str) -> list[Fix]:
    """Serve without one adapter. The policy makes the user approve that as a loss."""
    adapter = next((each for each in facts.service.adapters if each.name == name), None)
    if adapter is None:
        return []
    used, words = repointed(facts.call, adapter.path, None)
    # SGLang refuses --enable-lora without adapters.
    switch = None if words else facts.call.named("--enable-lora")
    gone = [*used, *([switch.typed] if switch else [])]
    return [edit_args(f"Serve without the adapter {adapter.path}", gone, words, "tradeoff")]


@operator
def replace_draft(facts: Facts, other_vocabulary: bool = False) -> list[Fix]:
    """Work around a draft model that cannot be used, keeping speculation where possible."""
    edits = facts.engine.extras.draft_edits(facts.call, facts.environment, other_vocabulary)
    return [from_edit(edit, "tradeoff") for edit in edits]
