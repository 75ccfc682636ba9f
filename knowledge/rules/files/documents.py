"""A config, index or tokenizer file that is damaged, and a tokenizer that is absent."""

from collections.abc import Iterator

from load_doctor.knowledge.models.saves import index_disagreement
from load_doctor.knowledge.operators.config import CONFIG
from load_doctor.knowledge.operators.files import hide_files, repair_json, restore_by_hand
from load_doctor.knowledge.operators.find import borrow_file, find_files
from load_doctor.knowledge.operators.tokenizer import (
    borrow_tokenizer,
    has_vocabulary,
    restore_tokenizer,
)
from load_doctor.knowledge.rules import Stage
from load_doctor.knowledge.rules.verdict import finding
from load_doctor.tools.domain.findings import Family, Finding, Fix, Location
from load_doctor.tools.facts import Facts
from load_doctor.tools.tokenizer.stored import FILE, Tokenizer

STAGE = Stage.FILES
CODES = {
    "config-unparsable": "config.json is not valid JSON in UTF-8.",
    "file-unparsable": "The index, a tokenizer file or another JSON file is damaged.",
    "tokenizer-missing": "The checkpoint has no tokenizer vocabulary.",
}
_TOKENIZER = ("tokenizer.json", "tokenizer_config.json", "special_tokens_map.json")
_GENERATION = "generation_config.json"


def check(facts: Facts) -> Iterator[Finding]:
    checkpoint, call = facts.checkpoint, facts.call
    if checkpoint.format == "gguf" or checkpoint.source.file:
        return
    names = [CONFIG, _GENERATION]
    if not call.get("tokenizer") and not call.is_on("skip_tokenizer"):
        yield from _no_tokenizer(facts)
        names += [*_TOKENIZER, *["vocab.json"] * ("tokenizer.json" not in checkpoint.files)]
    if checkpoint.index_name and not index_disagreement(checkpoint):
        names.append(checkpoint.index_name)
    for name in names:
        entry = checkpoint.files.get(name)
        if entry is None or (entry.remote and name != CONFIG):
            continue
        if name == FILE and Tokenizer(checkpoint).outline.parses:
            continue
        document, path = checkpoint.document(name), checkpoint.path(name)
        if document.damage is None:
            continue
        family: Family = "checkpoint-corrupt"
        if document.damage.kind == "malformed":
            family = "tokenizer" if name in _TOKENIZER else "model-config"
        fixes = repair_json(facts, name) or find_files(facts, [name]) or _stand_ins(facts, name)
        yield finding(
            "config-unparsable" if name == CONFIG else "file-unparsable",
            family,
            f"{name} {document.damage.detail}",
            fixes=fixes or [restore_by_hand(facts, name)],
            # Engines go on without the sampling defaults when they cannot read them.
            severity="warning" if name == _GENERATION else "error",
            location=Location(path=str(path), line=document.line) if path else None,
        )


def _no_tokenizer(facts: Facts) -> Iterator[Finding]:
    files = facts.checkpoint.files
    present = has_vocabulary(files) or any(name.startswith("tokenization") for name in files)
    if not present and CONFIG in files and facts.generates and facts.checkpoint.format:
        seen = "files: no tokenizer.json, no tokenizer.model, and no vocab.json with merges.txt"
        cause = "The checkpoint has no tokenizer"
        yield finding("tokenizer-missing", "tokenizer", cause, [seen], restore_tokenizer(facts))


def _stand_ins(facts: Facts, name: str) -> list[Fix]:
    if name == CONFIG:
        return borrow_file(facts, name)
    others = [other for other in facts.checkpoint.files if other != name]
    # Transformers builds the tokenizer from its other files, and tokenizer_config.json names the
    # special tokens too.
    derived = name == "special_tokens_map.json" or (
        name == "tokenizer.json" and has_vocabulary(others)
    )
    borrowed = borrow_tokenizer(facts) if name in _TOKENIZER else []
    return [*borrowed, *(hide_files(facts, [name]) if derived else [])]
