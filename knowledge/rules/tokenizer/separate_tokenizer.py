"""A tokenizer that the command names in place of the model's own."""

from collections.abc import Iterator

from load_doctor.knowledge.models.companion_files import UNSEEN, absence, foreign_tokenizer
from load_doctor.knowledge.operators.companions import resolve_companion
from load_doctor.knowledge.operators.pipeline import use_own_tokenizer
from load_doctor.knowledge.operators.tokenizer import has_vocabulary
from load_doctor.knowledge.rules import Stage
from load_doctor.knowledge.rules.evidence import symptom
from load_doctor.knowledge.rules.verdict import finding
from load_doctor.tools.domain.coverage import Coverage
from load_doctor.tools.domain.findings import Finding
from load_doctor.tools.facts import Facts
from load_doctor.tools.tokenizer.stored import FILE, SETTINGS
from load_doctor.tools.trial.symptoms import DEGENERATE

STAGE = Stage.FILES
CODES = {"tokenizer-mismatch": "The tokenizer that the command names is another model's."}


def check(facts: Facts) -> Iterator[Finding]:
    given, tokenizer = facts.companions.separate_tokenizer, facts.companions.tokenizer
    stored = tokenizer.checkpoint
    if not given or facts.call.is_on("skip_tokenizer") or stored.source.problem == "opaque":
        return
    shown, own = [f"command: {facts.call.shown('tokenizer')}"], use_own_tokenizer(facts)
    has_code = any(name.startswith("tokenization") for name in stored.files)
    if wrong := absence(stored):
        fixes = [*resolve_companion(facts, given, SETTINGS), *own]
        yield finding("flag-path-missing", "access", f"The tokenizer {given} {wrong}", shown, fixes)
    elif stored.source.file or has_code:
        return
    elif not has_vocabulary(stored.files):
        fixes = [*resolve_companion(facts, given, FILE), *own]
        yield finding("tokenizer-missing", "tokenizer", f"{given} holds no tokenizer", shown, fixes)
    elif tokenizer.damaged:
        cause = f"{tokenizer.damaged} of the tokenizer {given} is not valid JSON"
        yield finding("file-unparsable", "tokenizer", cause, shown, own)
    elif found := foreign_tokenizer(facts):
        difference, certain = found
        yield finding(
            "tokenizer-mismatch",
            "tokenizer",
            f"The tokenizer {given} is not this model's: {difference}",
            shown,
            own,
            confidence="proven" if certain else "likely",
            severity="error" if certain or symptom(facts) == DEGENERATE else "warning",
        )


def coverage(facts: Facts) -> Iterator[Coverage]:
    if facts.companions.separate_tokenizer:
        seen = facts.companions.tokenizer.checkpoint.source.problem != "opaque"
        yield Coverage(aspect="separate tokenizer", checked=seen, why="" if seen else UNSEEN)
