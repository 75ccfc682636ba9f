"""Valid flags that do not suit this checkpoint."""

from collections.abc import Iterator

from load_doctor.knowledge.operators.options import edit_settings
from load_doctor.knowledge.rules import Stage
from load_doctor.knowledge.rules.evidence import in_config, stated
from load_doctor.knowledge.rules.verdict import advice, finding
from load_doctor.tools import units
from load_doctor.tools.domain.findings import Finding
from load_doctor.tools.facts import Facts

STAGE = Stage.LAYOUT
CODES = {
    "context-beyond-model": "The context asked for is longer than the model's.",
    "quantization-flag-mismatch": "--quantization names another method than the checkpoint's.",
    "load-format-mismatch": "--load-format asks for files that the checkpoint does not have.",
    "dummy-weights": "The command loads random numbers in place of the weights.",
}
_NEED_QUANTIZED = ("awq", "gptq", "marlin", "compressed", "modelopt", "quark", "squeezellm", "aqlm")
_METHOD_FAMILIES = ("awq", "gptq", "bitsandbytes", "compressed", "fp8", "gguf")


def check(facts: Facts) -> Iterator[Finding]:
    yield from _context(facts)
    if facts.checkpoint.config:
        yield from _quantization(facts)
    yield from _load_format(facts)


def _context(facts: Facts) -> Iterator[Finding]:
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


def _quantization(facts: Facts) -> Iterator[Finding]:
    asked, known = facts.call.get("quantization"), facts.abilities.quantizations
    if not asked or asked == "None":
        return
    section = facts.config.get("quantization_config") or facts.shape.config.get(
        "quantization_config"
    )
    stored = str(section.get("quant_method") or "") if isinstance(section, dict) else ""
    beside = any("quant" in name and name.endswith(".json") for name in facts.checkpoint.files)
    families = [
        next((f for f in _METHOD_FAMILIES if f in m.lower()), None) for m in (asked, stored)
    ]
    unknown = bool(known) and asked.lower() not in known and not facts.abilities.plugins
    if stored and all(families) and families[0] != families[1]:
        cause = f"The checkpoint is quantized with {stored}, not {asked}"
    elif not section and not beside and any(method in asked.lower() for method in _NEED_QUANTIZED):
        cause = f"{asked} loads weights that were quantized beforehand, and these are not"
    elif unknown and families[0] != "gguf" and not (stored and families[0] == families[1]):
        cause = f"{facts.engine.title} {facts.version} has no quantization method {asked!r}"
    else:
        return
    fix = edit_settings(
        facts, "Drop the flag: the weights load as they are stored", quantization=None
    )
    evidence = [
        f"command: {facts.call.shown('quantization')}",
        stated(facts, "quantization_config"),
    ]
    yield finding("quantization-flag-mismatch", "quantization", cause, evidence, [fix])


def _load_format(facts: Facts) -> Iterator[Finding]:
    asked, checkpoint = facts.call.get("load_format") or "", facts.checkpoint
    shown = f"command: {facts.call.shown('load_format')}"
    no_native = asked == "mistral" and not checkpoint.native
    if checkpoint.format and (no_native or checkpoint.preferred not in (None, checkpoint.format)):
        cause = f"The command asks for {asked} weights, and the checkpoint has none"
        evidence = [shown, f"files: {units.some(checkpoint.candidates)}"]
        fix = edit_settings(facts, "Drop the flag: the engine finds the format", load_format=None)
        yield finding("load-format-mismatch", "arguments", cause, evidence, [fix])
    if asked == "dummy":
        cause = "The engine would start on random numbers and never read the weights"
        fix = edit_settings(facts, "Drop the flag, so that the weights are read", load_format=None)
        yield finding("dummy-weights", "arguments", cause, [shown], [fix])
