"""Tokens that were added to the tokenizer, and never to the model."""

from collections.abc import Iterator

from load_doctor.knowledge.models.tensor_layout import outline_of
from load_doctor.knowledge.operators.tokenizer import SETTINGS
from load_doctor.knowledge.rules import Stage
from load_doctor.knowledge.rules.verdict import advice, finding
from load_doctor.tools import units
from load_doctor.tools.checkpoint.checkpoint import Checkpoint
from load_doctor.tools.domain.findings import Finding
from load_doctor.tools.facts import Facts
from load_doctor.tools.trial.symptoms import CHAT, REQUEST

STAGE = Stage.SILENT
CODES = {
    "tokens-beyond-embedding": "The chat template writes tokens that the model has no row for."
}


def check(facts: Facts) -> Iterator[Finding]:
    checkpoint, layout = facts.checkpoint, outline_of(facts)
    if not layout or facts.call.get("tokenizer") or facts.call.get("chat_template"):
        return
    rows, template = layout.rows(layout.embedding), facts.service.template or ""
    settings = checkpoint.document(SETTINGS).data
    template += "".join(str(settings.get(r)) for r in ("bos_token", "eos_token") if r in template)
    # Many healthy models have a padding or image token beyond the embedding that no prompt uses.
    beyond = [f"{t} = {n}" for t, n in _added(checkpoint).items() if n >= rows and t in template]
    if not rows or not beyond:
        return
    seen = facts.report and facts.report.error and facts.report.error.type in (CHAT, REQUEST)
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


def _added(checkpoint: Checkpoint) -> dict[str, int]:
    """From the small files alone, since tokenizer.json can hold tens of megabytes."""
    listed = checkpoint.document(SETTINGS).data.get("added_tokens_decoder") or {}
    added = {token["content"]: int(number) for number, token in listed.items()}
    return added or checkpoint.document("added_tokens.json").data
