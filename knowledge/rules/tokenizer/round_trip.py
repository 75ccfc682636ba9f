"""A tokenizer.json that does not give back the text that it encoded."""

from collections.abc import Iterator

from load_doctor.knowledge.models.chat import chats
from load_doctor.knowledge.operators.pipeline import repair_decoder
from load_doctor.knowledge.rules import Stage
from load_doctor.knowledge.rules.evidence import symptom
from load_doctor.knowledge.rules.verdict import advice, finding
from load_doctor.tools.domain.coverage import Coverage
from load_doctor.tools.domain.findings import Finding
from load_doctor.tools.facts import Facts
from load_doctor.tools.tokenizer.round_trip import SAMPLE
from load_doctor.tools.trial.symptoms import DEGENERATE, GARBLED

STAGE = Stage.SILENT
CODES = {"tokenizer-garbles-text": "Text does not survive being encoded and decoded."}


def check(facts: Facts) -> Iterator[Finding]:
    if not chats(facts) or facts.companions.tokenizer_class:
        return  # A class that builds its own pipeline does not use the stored one.
    returned = facts.companions.tokenizer.returned
    if returned in (None, SAMPLE):
        return
    # Some vocabularies lose case or line breaks by design. A decoder that mends it proves a fault.
    fixes = repair_decoder(facts)
    by_hand = advice("checkpoint", "Restore tokenizer.json from a copy that is known to be good")
    yield finding(
        "tokenizer-garbles-text",
        "tokenizer",
        "The tokenizer does not give back the text that it encoded",
        [f"tokenizer.json: {SAMPLE!r} comes back as {returned!r}"],
        fixes or [by_hand],
        severity="error" if fixes or symptom(facts) in (GARBLED, DEGENERATE) else "warning",
    )


def coverage(facts: Facts) -> Iterator[Coverage]:
    if chats(facts) and facts.checkpoint.format != "gguf":
        tried = facts.companions.tokenizer.returned is not None
        why = "" if tried else "there is no BPE tokenizer.json here to encode and decode with"
        yield Coverage(aspect="text round trip", checked=tried, why=why)
