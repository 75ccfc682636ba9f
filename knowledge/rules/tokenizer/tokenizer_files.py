"""A checkpoint without its tokenizer."""

import re
from collections.abc import Iterable, Iterator

from load_doctor.knowledge.operators.config import CONFIG
from load_doctor.knowledge.operators.files import fetch_again
from load_doctor.knowledge.rules import Stage
from load_doctor.tools.checkpoint.source import list_folder
from load_doctor.tools.domain.change import Change, LinkFile
from load_doctor.tools.domain.findings import Finding, Fix
from load_doctor.tools.facts import Facts

STAGE = Stage.FILES
CODES = {"tokenizer-missing": "The checkpoint has no tokenizer vocabulary."}
_VOCABULARY = re.compile(
    r"tokenizer\.json|tekken\.json|vocab\.txt|.*\.(model(\.v\d+)?|tiktoken|spm)"
)
_FORM = re.compile(rf"vocab\.json|merges\.txt|{_VOCABULARY.pattern}")
_PART = re.compile(
    r"(tokenizer_config|special_tokens_map|added_tokens|chat_template)\.(json|jinja)"
    rf"|{_FORM.pattern}"
)


def _has_vocabulary(names: Iterable[str]) -> bool:
    present = set(names)
    return {"vocab.json", "merges.txt"} <= present or any(map(_VOCABULARY.fullmatch, present))


def check(facts: Facts) -> Iterator[Finding]:
    checkpoint, call = facts.checkpoint, facts.call
    elsewhere = call.get("tokenizer") or call.is_on("skip_tokenizer") or checkpoint.source.file
    own_code = any(name.startswith("tokenization") for name in checkpoint.files)
    if elsewhere or own_code or CONFIG not in checkpoint.files or not facts.generates:
        return
    if checkpoint.format in (None, "gguf") or _has_vocabulary(checkpoint.files):
        return
    origin = checkpoint.origin
    published = {**checkpoint.provenance.records, **(origin.records if origin else {})}
    wanted = [name for name in published if _PART.fullmatch(name) and name not in checkpoint.files]
    # A repository holds its vocabulary in several forms, of which one is enough.
    wanted = [name for name in wanted if not _FORM.fullmatch(name) or checkpoint.replacement(name)]
    fetch = fetch_again(facts, wanted) if _has_vocabulary([*wanted, *checkpoint.files]) else None
    by_hand = Fix(
        kind="args",
        safety="manual",
        summary="Copy in the tokenizer that it was trained with, or name that with --tokenizer",
    )
    yield Finding(
        code="tokenizer-missing",
        family="tokenizer",
        confidence="proven",
        cause="The checkpoint has no tokenizer",
        evidence=[
            "files: no tokenizer.json, no tokenizer.model, and no vocab.json with merges.txt"
        ],
        fixes=[fetch] if fetch else [*borrowed_tokenizers(facts), by_hand],
    )


def borrowed_tokenizers(facts: Facts) -> Iterator[Fix]:
    """Training keeps the tokenizer as a rule, and a wrong one fails the test of the output."""
    checkpoint = facts.checkpoint

    def wanted(name: str) -> bool:
        sound = name in checkpoint.files and not (
            name.endswith(".json") and checkpoint.document(name).damage
        )
        return bool(_PART.fullmatch(name)) and not sound

    def fix(origin: object, changes: list[Change]) -> Fix:
        summary = f"Take the tokenizer of {origin}, which this model started from"
        return Fix(kind="checkpoint", safety="safe", summary=summary, changes=changes)

    for folder in checkpoint.relatives:
        if _has_vocabulary(names := list_folder(folder)):
            yield fix(
                folder, [LinkFile(file=n, source=str(folder / n)) for n in names if wanted(n)]
            )
    if (base := checkpoint.base) and _has_vocabulary(base.records):
        yield fix(base.repo, [base.fetch(name) for name in base.records if wanted(name)])
