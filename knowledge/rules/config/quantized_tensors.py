"""What the config says of the quantization, against what the tensors are."""

from collections.abc import Iterator

from pydantic import JsonValue

from load_doctor.knowledge.models.leftovers import placeholders
from load_doctor.knowledge.rules import Stage
from load_doctor.knowledge.rules.verdict import advice
from load_doctor.knowledge.sizing.packing import Packing, packing_of
from load_doctor.knowledge.sizing.quantization import Quantization, stated_quantization
from load_doctor.tools import units
from load_doctor.tools.domain.change import EditJson, EditTensors
from load_doctor.tools.domain.findings import Finding, Fix
from load_doctor.tools.facts import Facts

STAGE = Stage.CONFIG
CODES = {
    "quantization-config-missing": "The tensors are quantized and the config does not say so.",
    "quantization-config-wrong": "The config's method, bits or group size is not the tensors'.",
    "placeholder-weights": "Quantized layers carry a dummy scalar weight that no loader takes.",
}
_COMPARABLE = ("gptq", "awq", "fp8", "bitsandbytes")


def check(facts: Facts) -> Iterator[Finding]:
    checkpoint = facts.checkpoint
    if checkpoint.format == "gguf" or checkpoint.native or not checkpoint.config:
        return
    yield from _placeholders(facts)
    packing = packing_of(checkpoint) if checkpoint.complete else None
    if packing is None:
        return
    if stated := stated_quantization(facts):
        yield from _disagreement(facts, stated, packing)
    elif not _described_elsewhere(facts):
        yield Finding(
            code="quantization-config-missing",
            family="quantization",
            confidence="proven",
            cause=f"The weights are quantized ({packing}), and config.json does not say so",
            evidence=[f"tensors: {packing.example}", "config.json: no quantization_config"],
            fixes=[_restore(facts, "quantization_config", packing)],
        )


def _described_elsewhere(facts: Facts) -> bool:
    """A quantizer's own file is read when the command names the method, and ModelOpt's always."""
    files = [name for name in facts.checkpoint.files if "quant" in name and name.endswith(".json")]
    return "hf_quant_config.json" in files or bool(files and facts.call.get("quantization"))


def _placeholders(facts: Facts) -> Iterator[Finding]:
    dummies = placeholders(facts)
    if dummies and facts.engine.refuses_extra_tensors:
        count = units.counted(len(dummies), "scalar")
        fix = Fix(
            kind="checkpoint",
            safety="safe",
            summary=f"Drop exactly those {count}; the real weights are the packed tensors",
            changes=[EditTensors(drop=dummies)],
        )
        yield Finding(
            code="placeholder-weights",
            family="checkpoint-mismatch",
            confidence="proven",
            cause=f"The quantizer left {count} named `.weight` beside the packed weights, "
            "and the loader has no parameter for them",
            evidence=[f"tensors: {units.some(dummies, 2)}, of no dimensions"],
            fixes=[fix],
        )


def _disagreement(facts: Facts, stated: Quantization, packing: Packing) -> Iterator[Finding]:
    if stated.method not in _COMPARABLE:
        return
    if stated.method != packing.method:
        # Plain FP8 weights are stored alike under several methods.
        if stated.method == "fp8" and packing.method == "compressed-tensors":
            return
        wrong: dict[str, JsonValue] = {"quant_method": packing.method}
        fix = _restore(facts, stated.key, packing)
    elif wrong := _wrong_numbers(stated, packing):
        values = {f"{stated.key}.{key}": value for key, value in wrong.items()}
        summary = f"Set {', '.join(f'{key} to {value}' for key, value in wrong.items())}"
        change = EditJson(file="config.json", set=values)
        fix = Fix(kind="config", safety="safe", summary=summary, changes=[change])
    else:
        return
    said = ", ".join(f"{key} = {stated.settings.get(key)}" for key in wrong)
    yield Finding(
        code="quantization-config-wrong",
        family="quantization",
        confidence="proven",
        cause=f"config.json says {said}, and the tensors are {packing}",
        evidence=[f"config.json: {said}", f"tensors: {packing.example}"],
        fixes=[fix],
    )


def _wrong_numbers(stated: Quantization, packing: Packing) -> dict[str, JsonValue]:
    wrong: dict[str, JsonValue] = {}
    if packing.bits and not stated.settings.get("dynamic"):
        if stated.bits != packing.bits:
            wrong["w_bit" if "w_bit" in stated.settings else "bits"] = packing.bits
        if packing.group and not packing.allows_group(stated.group):
            wrong["q_group_size" if "q_group_size" in stated.settings else "group_size"] = (
                packing.group
            )
    return wrong


def _restore(facts: Facts, key: str, packing: Packing) -> Fix:
    published = facts.checkpoint.published_config.get("quantization_config")
    settings, source = packing.settings, "read off the tensors"
    if isinstance(published, dict) and published.get("quant_method") == packing.method:
        settings, source = published, "that was published with these weights"
    if settings is None:
        summary = "Copy quantization_config from the config.json that the quantizer wrote"
        return advice("config", summary)
    change = EditJson(file="config.json", set={key: settings})
    summary = f"Give config.json the quantization_config {source}"
    return Fix(kind="config", safety="safe", summary=summary, changes=[change])
