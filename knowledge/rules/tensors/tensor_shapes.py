"""Tensors with an impossible shape or dtype. Some loaders truncate or cast them silently."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping

from load_doctor.knowledge.models.tensor_layout import HEAD, TensorLayout, tensor_layout_of
from load_doctor.knowledge.operators.files import restore_by_hand
from load_doctor.knowledge.rules import Stage
from load_doctor.knowledge.rules.verdict import advice, verdict
from load_doctor.knowledge.sizing.packing import packing_of
from load_doctor.knowledge.sizing.quantization import stated_quantization
from load_doctor.tools import units
from load_doctor.tools.checkpoint.weights import FLOATS, Tensor
from load_doctor.tools.domain.findings import Finding
from load_doctor.tools.facts import Facts

STAGE = Stage.TENSORS
CODES = {
    "tensors-empty": "Weights were saved as the empty placeholders of a sharded training run.",
    "tensor-shapes-differ": "Tensors that must have one shape have several.",
    "tensors-without-scales": "The weights are int8, but the checkpoint has no scales.",
}
_NUMBER = re.compile(r"\.\d+\.")


def check(facts: Facts) -> Iterator[Finding]:
    checkpoint = facts.checkpoint
    if checkpoint.format == "gguf" or facts.config.get("quantization_config"):
        return
    weights = {name: t for name, t in checkpoint.tensors.items() if name.endswith(".weight")}
    if len(empty := [name for name, tensor in weights.items() if tensor.shape == (0,)]) > 1:
        cause = f"{units.counted(len(empty), 'weight')} hold no values, as ZeRO-3 leaves them"
        fix = advice("checkpoint", "Gather the run's shards with zero_to_fp32.py, and save that")
        evidence = [f"tensors: {units.some(empty, 2)}"]
        yield verdict("tensors-empty", "checkpoint-corrupt", cause, evidence, [fix])
    elif (layout := tensor_layout_of(facts)) and not (
        stated_quantization(facts) or packing_of(checkpoint)
    ):
        yield from _unlike(facts, layout, weights)
        yield from _unscaled(facts, weights)


def _unlike(facts: Facts, layout: TensorLayout, weights: Mapping[str, Tensor]) -> Iterator[Finding]:
    kinds: dict[str, dict[tuple[int, ...], str]] = defaultdict(dict)
    for name, tensor in weights.items():
        if tensor.dtype in FLOATS:
            kind = f"{layout.embedding}.weight" if name == f"{HEAD}.weight" else name
            kinds[_NUMBER.sub(".", kind)].setdefault(tensor.shape, name)
    if layout.tied:
        kinds.pop(f"{layout.embedding}.weight", None)
    if odd := next((shapes for shapes in kinds.values() if len(shapes) > 1), None):
        cause = f"{' and '.join(list(odd.values())[:2])} differ in shape, and one config sets both"
        evidence = [f"{name}: {list(shape)}" for shape, name in list(odd.items())[:3]]
        fixes = [restore_by_hand(facts, "the weights")]
        yield verdict("tensor-shapes-differ", "checkpoint-mismatch", cause, evidence, fixes)


def _unscaled(facts: Facts, weights: Mapping[str, Tensor]) -> Iterator[Finding]:
    whole = [name for name, tensor in weights.items() if tensor.dtype in ("I8", "U8")]
    alone = all(name.endswith((".weight", ".bias")) for name in facts.checkpoint.tensors)
    if whole and alone:
        cause = f"{units.counted(len(whole), 'weight')} are quantized, and their scales are lost"
        evidence = [f"{whole[0]}: {weights[whole[0]].dtype}"]
        fixes = [restore_by_hand(facts, "the weights")]
        yield verdict("tensors-without-scales", "quantization", cause, evidence, fixes)
