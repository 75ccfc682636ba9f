"""Valid flags that do not suit this checkpoint."""

from collections.abc import Iterator
from pathlib import Path

from load_doctor.knowledge.operators.options import edit_args
from load_doctor.knowledge.rules import Stage
from load_doctor.knowledge.rules.evidence import stated
from load_doctor.tools import units
from load_doctor.tools.checkpoint.hub import REPO_ID
from load_doctor.tools.domain.change import Change
from load_doctor.tools.domain.findings import Finding, Fix
from load_doctor.tools.engines.base import Setting
from load_doctor.tools.facts import Facts

STAGE = Stage.LAYOUT
CODES = {
    "quantization-flag-mismatch": "--quantization names another method than the checkpoint's.",
    "load-format-mismatch": "--load-format asks for files that the checkpoint does not have.",
    "dummy-weights": "The command loads random numbers in place of the weights.",
    "flag-path-missing": "The tokenizer or chat template that a flag names does not exist.",
}
_NEED_QUANTIZED = ("awq", "gptq", "marlin", "compressed", "modelopt", "quark", "squeezellm", "aqlm")
_METHOD_FAMILIES = ("awq", "gptq", "bitsandbytes", "compressed", "fp8", "gguf")


def check(facts: Facts) -> Iterator[Finding]:
    if facts.checkpoint.config:
        yield from _quantization(facts)
    yield from _load_format(facts)
    if facts.machine.here:
        yield from _paths(facts)


def _without(facts: Facts, setting: Setting, summary: str) -> Fix:
    changes: list[Change] = [facts.call.setting(**{setting: None})]
    return Fix(kind="args", safety="safe", summary=summary, changes=changes)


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
    fix = _without(facts, "quantization", "Drop the flag: the weights load as they are stored")
    yield Finding(
        code="quantization-flag-mismatch",
        family="quantization",
        confidence="proven",
        cause=cause,
        evidence=[
            f"command: {facts.call.shown('quantization')}",
            stated(facts, "quantization_config"),
        ],
        fixes=[fix],
    )


def _load_format(facts: Facts) -> Iterator[Finding]:
    asked, checkpoint = facts.call.get("load_format") or "", facts.checkpoint
    no_native = asked == "mistral" and not checkpoint.native
    if checkpoint.format and (no_native or checkpoint.preferred not in (None, checkpoint.format)):
        yield Finding(
            code="load-format-mismatch",
            family="arguments",
            confidence="proven",
            cause=f"The command asks for {asked} weights, and the checkpoint has none",
            evidence=[
                f"command: {facts.call.shown('load_format')}",
                f"files: {units.some(checkpoint.candidates)}",
            ],
            fixes=[_without(facts, "load_format", "Drop the flag: the engine finds the format")],
        )
    if asked == "dummy":
        yield Finding(
            code="dummy-weights",
            family="arguments",
            confidence="proven",
            cause="The engine would start on random numbers and never read the weights",
            evidence=[f"command: {facts.call.shown('load_format')}"],
            fixes=[_without(facts, "load_format", "Drop the flag, so that the weights are read")],
        )


def _paths(facts: Facts) -> Iterator[Finding]:
    settings: tuple[Setting, ...] = ("tokenizer", "chat_template")
    for setting in settings:
        argument, given = facts.call.argument(setting), facts.call.get(setting) or ""
        is_path = given.startswith(("/", "./", "../", "~")) or given.endswith((".jinja", ".j2"))
        if not argument or not is_path or set("{}\n") & set(given):
            continue
        is_id = setting == "tokenizer" and REPO_ID.fullmatch(given)
        if is_id or facts.call.command.path(given).exists():
            continue
        what, typed = setting.replace("_", " "), argument.typed
        fixes = [edit_args(f"Use the checkpoint's own {what}", [typed], safety="tradeoff")]
        inside = facts.checkpoint.files.get(Path(given).name)
        if inside and inside.path:
            fixes.insert(0, edit_args(f"Use {inside.path}", [typed], [typed, str(inside.path)]))
        yield Finding(
            code="flag-path-missing",
            family="access",
            confidence="proven",
            cause=f"The {what} {given} does not exist",
            evidence=[f"command: {facts.call.shown(setting)}"],
            fixes=fixes,
        )
