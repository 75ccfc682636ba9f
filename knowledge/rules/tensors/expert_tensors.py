"""Experts that are stored together where the engine wants them apart, and the reverse."""

import re
from collections.abc import Iterator

from load_doctor.knowledge.models.gguf_model import GgufModel
from load_doctor.knowledge.models.misfit import Misfit, expert_shapes
from load_doctor.knowledge.models.tensor_layout import tensor_layout_of
from load_doctor.knowledge.models.tensor_names import parse
from load_doctor.knowledge.operators.align import alignments
from load_doctor.knowledge.operators.gguf import GGUF_EXPERT, stack_experts
from load_doctor.knowledge.rules import Stage
from load_doctor.knowledge.rules.verdict import advice, finding
from load_doctor.tools import units
from load_doctor.tools.domain.findings import Finding
from load_doctor.tools.facts import Facts

STAGE = Stage.NAMES
CODES = {
    "experts-fused": "The experts are saved as Transformers 5 holds them, and would be skipped.",
    "gguf-experts-unstacked": "An old GGUF has a tensor for each expert, and llama.cpp wants one.",
}
_FUSED = (".mlp.experts.gate_up_proj", ".mlp.experts.down_proj")


def check(facts: Facts) -> Iterator[Finding]:
    if not facts.checkpoint.complete:
        return
    if not (model := GgufModel.of(facts)):
        yield from _fused(facts)
    elif fixes := stack_experts(facts):
        found = next(filter(None, map(GGUF_EXPERT.fullmatch, model.tensors)))
        cause = f"{model.file} has a tensor for each expert, which llama.cpp no longer reads"
        evidence = [f"stored: {found[0]}", f"wanted: {found[1]}_exps.weight"]
        yield finding("gguf-experts-unstacked", "checkpoint-mismatch", cause, evidence, fixes)


def _fused(facts: Facts) -> Iterator[Finding]:
    error = facts.report and facts.report.error
    refused = error and re.search(r"experts\.(gate_up|down)_proj\b(?!\.)", error.message)
    if not (refused or facts.config.get("model_type") in facts.abilities.skips_fused_experts):
        return
    layout, tensors = tensor_layout_of(facts), facts.checkpoint.tensors
    fused = [name for name in tensors if name.endswith(_FUSED)]
    if not fused or not layout or layout.blueprint.experts != "mlp.experts":
        return
    layers = {parse(name).layer or 0 for name in fused}
    wanted = {
        name: shape for n in sorted(layers) for name, shape in expert_shapes(layout, n).items()
    }
    fixes = alignments(facts, lambda changes: Misfit(tensors, wanted, spare=fused))
    summary = "Save it again with save_pretrained, which writes a tensor for each expert"
    cause = f"The experts of a layer share two tensors, which {facts.engine.title} does not read"
    evidence = [f"stored: {fused[0]}", f"wanted: {units.some(wanted, 1)}"]
    yield finding(
        "experts-fused",
        "checkpoint-mismatch",
        cause,
        evidence,
        fixes or [advice("checkpoint", summary)],
    )
