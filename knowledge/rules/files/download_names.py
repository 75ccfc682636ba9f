"""Files that the engine needs, saved under the names that a browser or wget gave them."""

from collections.abc import Iterator

from load_doctor.knowledge.models.saves import index_disagreement
from load_doctor.knowledge.operators.config import CONFIG
from load_doctor.knowledge.operators.find import restore_names
from load_doctor.knowledge.operators.tokenizer import has_vocabulary
from load_doctor.knowledge.rules import Stage
from load_doctor.knowledge.rules.verdict import finding
from load_doctor.tools import units
from load_doctor.tools.checkpoint.checkpoint import Checkpoint
from load_doctor.tools.domain.findings import Finding
from load_doctor.tools.facts import Facts

STAGE = Stage.PATH
CODES = {"files-misnamed": "Files that the engine needs have a suffix such as ?download=true."}


def check(facts: Facts) -> Iterator[Finding]:
    before = facts.checkpoint
    if before.source.file or facts.engine.loader.uses_ggml or not (fixes := restore_names(facts)):
        return
    if index_disagreement(before):
        return  # Writing the index anew is enough.
    after = before.after(fixes[0].changes)
    if any(
        now and not then
        for then, now in zip(_parts(facts, before), _parts(facts, after), strict=True)
    ):
        wanted = units.some(sorted(after.files.keys() - before.files.keys()))
        cause = f"{facts.engine.title} does not find {wanted}"
        seen = f"files: {units.some(sorted(before.files.keys() - after.files.keys()))}"
        yield finding("files-misnamed", "checkpoint-corrupt", cause, [seen], fixes)


def _parts(facts: Facts, checkpoint: Checkpoint) -> tuple[bool, ...]:
    own_tokenizer = not facts.call.get("tokenizer") and not facts.call.is_on("skip_tokenizer")
    configured = CONFIG in checkpoint.files or "params.json" in checkpoint.files
    own_tokenizer &= not any(name.startswith("tokenization") for name in checkpoint.files)
    weights = bool(checkpoint.loaded) and not checkpoint.absent
    return configured, weights, own_tokenizer and has_vocabulary(checkpoint.files)
