"""Tokens that were added to the tokenizer, and never to the model."""

from collections.abc import Iterator

from load_doctor.knowledge.models.tensor_layout import outline_of
from load_doctor.knowledge.rules import Stage
from load_doctor.knowledge.rules.evidence import symptom
from load_doctor.knowledge.rules.verdict import advice, finding
from load_doctor.tools import units
from load_doctor.tools.domain.findings import Finding
from load_doctor.tools.facts import Facts
from load_doctor.tools.trial.symptoms import CHAT, REQUEST

STAGE = Stage.SILENT
CODES = {
    "tokens-beyond-embedding": "The chat template writes tokens that the model has no row for."
}


def check(facts: Facts) -> Iterator[Finding]:
    tokenizer, template = facts.companions.tokenizer, facts.companions.template
    if not template or not (layout := outline_of(facts)):
        return
    rows, special = layout.rows(layout.embedding), tokenizer.special_tokens
    written = " ".join(
        [template.text, *(special[role] for role in special if role in template.text)]
    )
    # Many healthy models have a padding or image token beyond the embedding that no prompt uses.
    beyond = [f"{t} = {n}" for t, n in tokenizer.added.items() if n >= rows and t in written]
    if not rows or not beyond:
        return
    seen = symptom(facts) in (CHAT, REQUEST)
    summary = "Use the tokenizer and template that these weights were trained with, or save the "
    summary += "model again with the embedding that was enlarged for training"
    yield finding(
        "tokens-beyond-embedding",
        "tokenizer",
        "The chat template has tokens beyond the embedding, and a chat that uses one fails",
        [f"tokenizer: {units.some(beyond)}", f"tensors: the embedding has {rows} rows"],
        [advice("checkpoint", summary)],
        severity="error" if seen else "warning",
    )
