"""Weight files that are missing or damaged."""

from collections.abc import Iterator

from load_doctor.knowledge.models.saves import index_disagreement
from load_doctor.knowledge.operators.config import CONFIG
from load_doctor.knowledge.operators.find import restore_files
from load_doctor.knowledge.operators.gguf import separate_parts
from load_doctor.knowledge.rules import Stage
from load_doctor.knowledge.rules.verdict import advice, finding
from load_doctor.tools import units
from load_doctor.tools.checkpoint.weights import format_of
from load_doctor.tools.domain.findings import Finding
from load_doctor.tools.facts import Facts

STAGE = Stage.FILES
CODES = {
    "weights-missing": "A weight file, or every one, is absent.",
    "weights-unreadable": "A weight file cannot be opened.",
    "weights-lfs-pointer": "A weight file is only a Git LFS pointer.",
    "weights-truncated": "A weight file is cut short.",
    "weights-malformed": "A weight file is not of its format.",
    "weights-wrong-bytes": "A weight file has the right length and the wrong content.",
    "weights-zeroed": "A weight file has a hole of zeros.",
}
_SILENT = ("wrong-bytes", "zeroed")


def check(facts: Facts) -> Iterator[Finding]:
    checkpoint = facts.checkpoint
    if checkpoint.source.problem or index_disagreement(checkpoint):
        return
    if checkpoint.absent:
        yield from [] if separate_parts(facts) else [_missing(facts, checkpoint.absent)]
    elif not checkpoint.candidates and not facts.machine.here:
        return  # A config alone is enough to ask about another machine.
    elif not checkpoint.candidates and CONFIG in checkpoint.files and not facts.nearby:
        names = [n for n in checkpoint.recorded if format_of(n) == "safetensors" or "index" in n]
        yield _missing(facts, [name for name in names if name not in checkpoint.files])
    for kind in dict.fromkeys(damage.kind for damage in checkpoint.damage.values()):
        hit = {name: d.detail for name, d in checkpoint.damage.items() if d.kind == kind}
        first, others = next(iter(hit)), len(hit) - 1
        cause = f"{first} {hit[first]}" + f", and {others} more like it" * bool(others)
        if kind in _SILENT:
            cause += ". The engine would load it without complaint"
        evidence = [f"{name}: {detail}" for name, detail in list(hit.items())[1:4]]
        if kind == "unreadable":
            fix = advice("other", "Let this user read the files")
            yield finding("weights-unreadable", "access", cause, evidence, [fix])
        else:
            fixes = restore_files(facts, list(hit))
            yield finding(f"weights-{kind}", "checkpoint-corrupt", cause, evidence, fixes)


def _missing(facts: Facts, names: list[str]) -> Finding:
    lost = sum(file in names for file in facts.checkpoint.index.values())
    verb = "is" if len(names) == 1 else "are"
    cause = f"{units.some(names)} {verb} missing" if names else "The folder has no weight files"
    evidence = [f"index: {lost} tensors lie there"] if lost else []
    return finding(
        "weights-missing", "checkpoint-corrupt", cause, evidence, restore_files(facts, names)
    )
