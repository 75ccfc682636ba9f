"""A context longer than the model supports."""

from collections.abc import Iterator

from load_doctor.knowledge.operators.options import (
    edit_settings,
)
from load_doctor.knowledge.rules import Stage
from load_doctor.knowledge.rules.evidence import in_config, stated
from load_doctor.knowledge.rules.verdict import advice, finding
from load_doctor.tools.domain.findings import Finding
from load_doctor.tools.facts import Facts

STAGE = Stage.LAYOUT
CODES = {"context-beyond-model": "The context asked for is longer than the model's."}


def check(facts: Facts) -> Iterator[Finding]:
    call, config = facts.call, facts.shape.config
    asked, limit = call.number("context"), facts.engine.loader.context_limit(config)
    allowed = facts.variables.get(facts.engine.loader.allow_long_context or "", "").lower()
    if not limit or asked <= limit or allowed in ("1", "true"):
        return
    key = next((k for k, value in config.items() if value == limit), "max_position_embeddings")
    summary = f"Serve a context of {limit:,} tokens; longer requests are refused"
    scale = "If the model's card describes RoPE scaling (YaRN) for this length, set it up so"
    yield finding(
        "context-beyond-model",
        "model-config",
        f"The command asks for {asked:,} tokens of context, and the model has {limit:,}",
        [f"command: {call.shown('context')}", stated(facts, key)],
        [edit_settings(facts, summary, "tradeoff", context=limit), advice("config", scale)],
        location=in_config(facts, key),
    )
