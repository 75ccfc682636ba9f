"""Operators on the adapters and the draft model that a command names."""

import json

from load_doctor.knowledge.operators import operator
from load_doctor.knowledge.operators.options import edit_args
from load_doctor.tools import units
from load_doctor.tools.domain.findings import Fix, Safety
from load_doctor.tools.engines.arguments import Argument
from load_doctor.tools.engines.extras import RANK_FLAG, Edit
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


def _naming(word: str, path: str) -> bool:
    """Whether a word is PATH, NAME=PATH, PATH:SCALE or JSON that holds the path."""
    return (
        path in (word, word.partition("=")[2], word.rpartition(":")[0]) or json.dumps(path) in word
    )


def _items(facts: Facts, argument: Argument) -> list[str]:
    listed = facts.engine.loader.uses_ggml and argument.values
    return argument.values[0].split(",") if listed else list(argument.values)


def _rewritten(facts: Facts, path: str, new: str | None) -> tuple[list[str], list[str]]:
    """The flags that name a path, and their words with that path replaced or left out."""
    arguments = [a for a in facts.call.arguments if a.typed]
    flags = {a.name for a in arguments if any(_naming(item, path) for item in _items(facts, a))}
    # A flag may be repeated, and a change replaces all its uses.
    used, words = [a for a in arguments if a.name in flags], list[str]()
    for argument in used:
        items = []
        for item in _items(facts, argument):
            if not _naming(item, path):
                items.append(item)
            elif new:
                old, meant = map(json.dumps, (path, new)) if "{" in item else (path, new)
                items.append(meant.join(item.rsplit(old, 1)))
        items = [",".join(items)] if items and facts.engine.loader.uses_ggml else items
        words += [argument.typed, *items] if items else []
    return [argument.typed for argument in used], words


def replace_path(facts: Facts, path: str, new: str) -> list[Fix]:
    return [edit_args(f"Use {new}", *_rewritten(facts, path, new))]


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
    used, words = _rewritten(facts, adapter.path, None)
    # SGLang refuses --enable-lora without adapters.
    switch = None if words else facts.call.named("--enable-lora")
    gone = [*used, *([switch.typed] if switch else [])]
    return [edit_args(f"Serve without the adapter {adapter.path}", gone, words, "tradeoff")]


@operator
def replace_draft(facts: Facts, other_vocabulary: bool = False) -> list[Fix]:
    """Work around a draft model that cannot be used, keeping speculation where possible."""
    edits = facts.engine.extras.draft_edits(facts.call, facts.environment, other_vocabulary)
    return [from_edit(edit, "tradeoff") for edit in edits]
