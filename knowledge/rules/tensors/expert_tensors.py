"""Experts that are stored together where the engine wants them apart, and the reverse."""

import re
from collections.abc import Iterator

from load_doctor.knowledge.models.gguf_model import CONVERT_AGAIN, GgufModel, proven
from load_doctor.knowledge.models.tensor_layout import tensor_layout_of
from load_doctor.knowledge.rules import Stage
from load_doctor.tools.domain.change import EditTensors
from load_doctor.tools.domain.findings import Finding, Fix
from load_doctor.tools.facts import Facts

STAGE = Stage.NAMES
CODES = {
    "experts-fused": "The experts are saved as Transformers 5 holds them, and would be skipped.",
    "gguf-experts-unstacked": "An old GGUF has a tensor for each expert, and llama.cpp wants one.",
}
_EXPERT = re.compile(r"(blk\.\d+\.ffn_(?:gate|up|down))\.\d+\.weight")
_FUSED = ".mlp.experts.gate_up_proj"


def check(facts: Facts) -> Iterator[Finding]:
    if facts.checkpoint.complete:
        model = GgufModel.of(facts)
        yield from _unstacked(model) if model else _fused(facts)


def _unstacked(model: GgufModel) -> Iterator[Finding]:
    found = [match for name in model.tensors if (match := _EXPERT.fullmatch(name))]
    # The router has a row for each expert, so that a lost one is not passed over.
    routers = {t.shape[:1] for n, t in model.tensors.items() if n.endswith("ffn_gate_inp.weight")}
    if not found or len(routers) != 1:
        return
    count = min(next(iter(routers.pop()), 0), len(found) + 1)
    stack = {
        f"{stem}_exps.weight": [f"{stem}.{number}.weight" for number in range(count)]
        for stem in dict.fromkeys(match[1] for match in found)
    }
    regular = len(found) == count * len(stack) and all(_alike(model, m) for m in stack.values())
    summary = "Stack each layer's experts; no value changes"
    fix = Fix(kind="checkpoint", safety="safe", summary=summary, changes=[EditTensors(stack=stack)])
    yield proven(
        "gguf-experts-unstacked",
        "checkpoint-mismatch",
        f"{model.file} has a tensor for each expert, which llama.cpp no longer reads",
        [f"stored: {found[0][0]}", f"wanted: {found[0][1]}_exps.weight"],
        fix if regular and model.parts == 1 else CONVERT_AGAIN,
    )


def _alike(model: GgufModel, names: list[str]) -> bool:
    tensors = [model.tensors[name] for name in names if name in model.tensors]
    return len(tensors) == len(names) and len({(t.dtype, t.shape) for t in tensors}) == 1


def _fused(facts: Facts) -> Iterator[Finding]:
    error = facts.report and facts.report.error
    refused = error and re.search(r"experts\.(gate_up|down)_proj\b(?!\.)", error.message)
    if not (refused or facts.config.get("model_type") in facts.abilities.skips_fused_experts):
        return
    layout, tensors = tensor_layout_of(facts), facts.checkpoint.tensors
    fused = [name for name in tensors if name.endswith(_FUSED)]
    if not fused or not layout or layout.blueprint.experts != "mlp.experts":
        return
    layers = [_cuts(facts, name.removesuffix(".gate_up_proj")) for name in fused]
    summary = "Save it again with save_pretrained, which writes a tensor for each expert"
    fix = Fix(kind="checkpoint", safety="manual", summary=summary)
    if all(layers) and facts.checkpoint.format == "safetensors":
        split = {whole: parts for layer in layers for whole, parts in layer.items()}
        summary = "Cut them into a tensor for each expert; no value changes"
        changes = [EditTensors(split=split)]
        fix = Fix(kind="checkpoint", safety="safe", summary=summary, changes=list(changes))
    cause = f"The experts of a layer share two tensors, which {facts.engine.title} does not read"
    wanted = fused[0].replace("gate_up_proj", "0.gate_proj.weight")
    evidence = [f"stored: {fused[0]}", f"wanted: {wanted}"]
    yield proven("experts-fused", "checkpoint-mismatch", cause, evidence, fix)


def _cuts(facts: Facts, stem: str) -> dict[str, dict[str, list[int]]]:
    """Nothing unless both tensors are plain floats, with each expert's rows together."""
    wide, narrow = (facts.checkpoint.tensors.get(f"{stem}.{p}_proj") for p in ("gate_up", "down"))
    if not wide or not narrow or len(narrow.shape) != 3 or wide.dtype not in ("BF16", "F16", "F32"):
        return {}
    count, hidden, width = narrow.shape
    if wide.shape != (count, 2 * width, hidden) or hidden != facts.shape.hidden or not width:
        return {}
    return {
        f"{stem}.{'_'.join(parts)}_proj": {
            f"{stem}.{number}.{part}_proj.weight": shape
            for number in range(count)
            for part in parts
        }
        for parts, shape in ((("gate", "up"), [width, hidden]), (("down",), [hidden, width]))
    }
