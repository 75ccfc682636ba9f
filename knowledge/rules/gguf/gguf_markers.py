"""Markers of the chat template that llama.cpp splits, because the file calls them normal text."""

import re
from collections.abc import Iterator

from load_doctor.knowledge.models.gguf_model import GgufModel
from load_doctor.knowledge.operators.gguf_reconcile import mark_control_tokens
from load_doctor.knowledge.rules import Stage
from load_doctor.knowledge.rules.verdict import finding
from load_doctor.tools import units
from load_doctor.tools.checkpoint.vocabulary import NORMAL, UNUSED, token_types
from load_doctor.tools.domain.findings import Finding
from load_doctor.tools.facts import Facts

STAGE = Stage.SILENT
CODES = {"gguf-markers-not-special": "The chat template's markers are stored as normal tokens."}
_MARKER = re.compile(r"<\|\w+\|>|<(?:start|end)_of_\w+>")


def check(facts: Facts) -> Iterator[Finding]:
    model = GgufModel.of(facts)
    template = facts.companions.template if model else None
    if not model or not template:
        return
    tokenizer, entry = facts.companions.tokenizer, facts.checkpoint.files[model.file]
    ids = {m: n for m in _MARKER.findall(template.text) if (n := tokenizer.id_of(m)) is not None}
    if not ids:
        return
    count = max(tokenizer.vocabulary.values()) + 1
    kinds = facts.checkpoint.once(("token types", entry.key), lambda: token_types(entry, count))
    plain = {marker: number for marker, number in ids.items() if kinds[number] in (NORMAL, UNUSED)}
    # llama.cpp itself corrects the type of the tokens that it stops at.
    if plain.keys() - set(facts.engine.extras.stop_texts):
        cause = (
            f"{model.file} stores {units.some(plain)} as normal text, so each is split in pieces"
        )
        fixes = mark_control_tokens(facts, sorted(plain.values()))
        yield finding("gguf-markers-not-special", "tokenizer", cause, fixes=fixes)
