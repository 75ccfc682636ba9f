"""A quantization_config that is absent, or that does not match the stored tensors."""

from collections.abc import Iterator

from pydantic import JsonValue

from load_doctor.knowledge.models.leftovers import placeholders
from load_doctor.knowledge.operators.config import describe_quantization, edit_config
from load_doctor.knowledge.operators.tensors import leave_out
from load_doctor.knowledge.rules import Stage
from load_doctor.knowledge.rules.verdict import finding
from load_doctor.knowledge.sizing.packing import Packing, packing_of
from load_doctor.knowledge.sizing.quantization import Quantization, stated_quantization
from load_doctor.tools import units
from load_doctor.tools.domain.findings import Finding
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
        cause = f"The weights are quantized ({packing}), and config.json does not say so"
        evidence = [f"tensors: {packing.example}", "config.json: no quantization_config"]
        fixes = describe_quantization(facts)
        yield finding("quantization-config-missing", "quantization", cause, evidence, fixes)


def _described_elsewhere(facts: Facts) -> bool:
    """A quantizer's own file is read when the command names the method, and ModelOpt's always."""
    files = [name for name in facts.checkpoint.files if "quant" in name and name.endswith(".json")]
    return "hf_quant_config.json" in files or bool(files and facts.call.get("quantization"))


def _placeholders(facts: Facts) -> Iterator[Finding]:
    dummies = placeholders(facts)
    if dummies and facts.engine.loader.refuses_extra_tensors:
        count = units.counted(len(dummies), "scalar")
        summary = f"Drop exactly those {count}; the real weights are the packed tensors"
        yield finding(
            "placeholder-weights",
            "checkpoint-mismatch",
            f"The quantizer left {count} named `.weight` beside the packed weights, "
            "and the loader has no parameter for them",
            [f"tensors: {units.some(dummies, 2)}, of no dimensions"],
            [leave_out(facts, dummies, summary)],
        )


def _disagreement(facts: Facts, stated: Quantization, packing: Packing) -> Iterator[Finding]:
    if stated.method not in _COMPARABLE:
        return
    if stated.method != packing.method:
        # Plain FP8 weights are stored alike under several methods.
        if stated.method == "fp8" and packing.method == "compressed-tensors":
            return
        wrong: dict[str, JsonValue] = {"quant_method": packing.method}
        fixes = describe_quantization(facts, stated.key)
    elif wrong := _wrong_numbers(stated, packing):
        values = {f"{stated.key}.{key}": value for key, value in wrong.items()}
        summary = f"Set {', '.join(f'{key} to {value}' for key, value in wrong.items())}"
        fixes = [edit_config(facts, summary, values)]
    else:
        return
    said = ", ".join(f"{key} = {stated.settings.get(key)}" for key in wrong)
    cause = f"config.json says {said}, and the tensors are {packing}"
    evidence = [f"config.json: {said}", f"tensors: {packing.example}"]
    yield finding("quantization-config-wrong", "quantization", cause, evidence, fixes)


def _wrong_numbers(stated: Quantization, packing: Packing) -> dict[str, JsonValue]:
    wrong: dict[str, JsonValue] = {}
    if packing.bits and not stated.settings.get("dynamic"):
        if stated.bits != packing.bits:
            wrong["w_bit" if "w_bit" in stated.settings else "bits"] = packing.bits
        if packing.group and not packing.allows_group(stated.group):
            key = "q_group_size" if "q_group_size" in stated.settings else "group_size"
            wrong[key] = packing.group
    return wrong
