"""Under --deep: files of the Hub cache, other than weights, that do not have their hash."""

from collections.abc import Iterator

from load_doctor.knowledge.operators.find import restore_files
from load_doctor.knowledge.operators.tokenizer import has_vocabulary
from load_doctor.knowledge.rules import Stage
from load_doctor.knowledge.rules.verdict import finding
from load_doctor.tools.checkpoint.weights import format_of
from load_doctor.tools.companions import altered
from load_doctor.tools.domain.findings import Finding
from load_doctor.tools.facts import Facts

STAGE = Stage.FILES
CODES = {"cached-file-altered": "A config or tokenizer file in the Hub cache is not as downloaded."}


def check(facts: Facts) -> Iterator[Finding]:
    checkpoint = facts.checkpoint
    for name in checkpoint.files if checkpoint.depth == "deep" else ():
        is_vocabulary = has_vocabulary([name]) or name in ("vocab.json", "merges.txt")
        is_read = is_vocabulary or (name.endswith((".json", ".jinja")) and not format_of(name))
        if is_read and (damage := altered(checkpoint, name)):
            # People edit a cached config on purpose, but hardly ever a vocabulary.
            severity = "error" if is_vocabulary else "warning"
            cause, fixes = f"{name} {damage.detail}", restore_files(facts, [name])
            yield finding(
                "cached-file-altered", "checkpoint-corrupt", cause, (), fixes, severity=severity
            )
