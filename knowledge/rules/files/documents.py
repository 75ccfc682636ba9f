"""JSON files of the checkpoint that do not parse."""

from collections.abc import Iterator

from load_doctor.knowledge.operators.config import CONFIG
from load_doctor.knowledge.operators.files import fetch_again, restore_by_hand
from load_doctor.knowledge.rules import Stage
from load_doctor.knowledge.rules.files.index import disagreement
from load_doctor.knowledge.rules.tokenizer.tokenizer_files import borrowed_tokenizers
from load_doctor.tools.checkpoint.documents import Document
from load_doctor.tools.checkpoint.files import dump_json
from load_doctor.tools.domain.change import HideFile, WriteFile
from load_doctor.tools.domain.findings import Family, Finding, Fix, Location
from load_doctor.tools.facts import Facts

STAGE = Stage.FILES
CODES = {
    "config-unparsable": "config.json is not valid JSON in UTF-8.",
    "file-unparsable": "The index, a tokenizer file or another JSON file is damaged.",
}
_TOKENIZER = ("tokenizer.json", "tokenizer_config.json", "special_tokens_map.json")
_GENERATION = "generation_config.json"


def check(facts: Facts) -> Iterator[Finding]:
    checkpoint, call = facts.checkpoint, facts.call
    if checkpoint.format == "gguf" or checkpoint.source.file:
        return
    names = [CONFIG, _GENERATION]
    if not call.get("tokenizer") and not call.is_on("skip_tokenizer"):
        names += [*_TOKENIZER, *["vocab.json"] * ("tokenizer.json" not in checkpoint.files)]
    if checkpoint.index_name and not disagreement(checkpoint):
        names.append(checkpoint.index_name)
    for name in names:
        entry = checkpoint.files.get(name)
        if entry is None or (entry.remote and name != CONFIG):
            continue
        document, path = checkpoint.document(name), checkpoint.path(name)
        if document.damage is None:
            continue
        family: Family = "checkpoint-corrupt"
        if document.damage.kind == "malformed":
            family = "tokenizer" if name in _TOKENIZER else "model-config"
        yield Finding(
            code="config-unparsable" if name == CONFIG else "file-unparsable",
            family=family,
            confidence="proven",
            # Engines go on without the sampling defaults when they cannot read them.
            severity="warning" if name == _GENERATION else "error",
            cause=f"{name} {document.damage.detail}",
            fixes=_fixes(facts, name, document),
            location=Location(path=str(path), line=document.line) if path else None,
        )


def _fixes(facts: Facts, name: str, document: Document) -> list[Fix]:
    def write(reading: object, summary: str) -> Fix:
        change = WriteFile(file=name, text=dump_json(reading))
        safety = "safe" if len(document.readings) == 1 else "tradeoff"
        return Fix(kind="config", safety=safety, summary=summary, changes=[change])

    if len(document.readings) == 1:
        return [write(document.readings[0], "Write it as valid JSON, with every value kept")]
    fixes = [fix for fix in [fetch_again(facts, [name])] if fix]
    for side, reading in zip(("first", "second"), document.readings, strict=False):
        fixes.append(
            write(reading, f"Take the {side} side of the merge conflict, and lose the other")
        )
    if not fixes and name in _TOKENIZER:
        fixes += borrowed_tokenizers(facts)
    if not fixes and name == "special_tokens_map.json":
        summary = "Leave it out: tokenizer_config.json names the same tokens"
        fixes.append(
            Fix(kind="checkpoint", safety="safe", summary=summary, changes=[HideFile(file=name)])
        )
    return fixes or [restore_by_hand(facts, name)]
