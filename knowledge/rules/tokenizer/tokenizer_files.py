"""A checkpoint without its tokenizer."""

from collections.abc import Iterator

from load_doctor.knowledge.operators.config import CONFIG
from load_doctor.knowledge.operators.tokenizer import has_vocabulary, restore_tokenizer
from load_doctor.knowledge.rules import Stage
from load_doctor.knowledge.rules.verdict import finding
from load_doctor.tools.domain.findings import Finding
from load_doctor.tools.facts import Facts

STAGE = Stage.FILES
CODES = {"tokenizer-missing": "The checkpoint has no tokenizer vocabulary."}


def check(facts: Facts) -> Iterator[Finding]:
    checkpoint, call = facts.checkpoint, facts.call
    elsewhere = call.get("tokenizer") or call.is_on("skip_tokenizer") or checkpoint.source.file
    own_code = any(name.startswith("tokenization") for name in checkpoint.files)
    if elsewhere or own_code or CONFIG not in checkpoint.files or not facts.generates:
        return
    if checkpoint.format in (None, "gguf") or has_vocabulary(checkpoint.files):
        return
    seen = "files: no tokenizer.json, no tokenizer.model, and no vocab.json with merges.txt"
    cause = "The checkpoint has no tokenizer"
    yield finding("tokenizer-missing", "tokenizer", cause, [seen], restore_tokenizer(facts))
