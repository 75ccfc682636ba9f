"""Operators that give a checkpoint its tokenizer back."""

import re
from collections.abc import Iterable

from load_doctor.knowledge.operators import operator
from load_doctor.knowledge.operators.files import edit_files, fetch_again
from load_doctor.tools.domain.change import Change, LinkFile
from load_doctor.tools.domain.findings import Fix
from load_doctor.tools.facts import Facts

SETTINGS = "tokenizer_config.json"
_VOCABULARY = re.compile(
    r"tokenizer\.json|tekken\.json|vocab\.txt|.*\.(model(\.v\d+)?|tiktoken|spm)"
)
_FORM = re.compile(rf"vocab\.json|merges\.txt|{_VOCABULARY.pattern}")
TOKENIZER_FILE = re.compile(
    r"(tokenizer_config|special_tokens_map|added_tokens|chat_template)\.(json|jinja)"
    rf"|{_FORM.pattern}"
)


def has_vocabulary(names: Iterable[str]) -> bool:
    present = set(names)
    return {"vocab.json", "merges.txt"} <= present or any(map(_VOCABULARY.fullmatch, present))


@operator
def restore_tokenizer(facts: Facts) -> list[Fix]:
    """Fetch the tokenizer files that were published with these weights, or use the base model's."""
    checkpoint = facts.checkpoint
    wanted = [
        n for n in checkpoint.recorded if TOKENIZER_FILE.fullmatch(n) and n not in checkpoint.files
    ]
    # A repository holds its vocabulary in several forms, of which one is enough.
    wanted = [name for name in wanted if not _FORM.fullmatch(name) or checkpoint.replacement(name)]
    fetch = fetch_again(facts, wanted) if has_vocabulary([*wanted, *checkpoint.files]) else None
    summary = "Copy in the tokenizer that it was trained with, or name that with --tokenizer"
    by_hand = Fix(kind="args", safety="manual", summary=summary)
    return [fetch] if fetch else [*borrow_tokenizer(facts), by_hand]


def borrow_tokenizer(facts: Facts) -> list[Fix]:
    """Fine-tuning rarely changes the tokenizer, and a wrong one gives degenerate output."""
    checkpoint = facts.checkpoint

    def wanted(name: str) -> bool:
        damaged = name.endswith(".json") and checkpoint.document(name).damage
        return bool(TOKENIZER_FILE.fullmatch(name) and (damaged or name not in checkpoint.files))

    sources: dict[object, list[Change]] = {
        folder: [LinkFile(file=name, source=str(folder / name)) for name in files if wanted(name)]
        for folder, files in checkpoint.relatives.items()
        if has_vocabulary(files)
    }
    if (base := checkpoint.base) and has_vocabulary(base.records):
        sources[base.repo] = [base.fetch(name) for name in base.records if wanted(name)]
    return [
        edit_files(f"Take the tokenizer of {source}; the relaunch tells whether it fits", changes)
        for source, changes in sources.items()
    ]
