"""After degenerate output: rows in another order than the engine's, which no shape shows."""

import math
from collections.abc import Iterator

from load_doctor.knowledge.models.tensor_names import parse, roles_of
from load_doctor.knowledge.operators.reorder import reorder_tensors
from load_doctor.knowledge.rules import Stage
from load_doctor.knowledge.rules.verdict import finding
from load_doctor.tools.checkpoint.checkpoint import Checkpoint
from load_doctor.tools.checkpoint.payload import floats
from load_doctor.tools.domain.findings import Finding
from load_doctor.tools.facts import Facts
from load_doctor.tools.trial.symptoms import DEGENERATE

STAGE = Stage.SILENT
CODES = {
    "tensor-order-suspect": "The output is nonsense, and a converter may have misordered rows."
}


def check(facts: Facts) -> Iterator[Finding]:
    error, checkpoint = facts.report and facts.report.error, facts.checkpoint
    if (
        not error
        or error.type != DEGENERATE
        or not checkpoint.complete
        or _is_untrained(checkpoint)
    ):
        return
    # Tensors that a repair has rearranged had their other orders tried with that repair.
    if not any(checkpoint.files[name].content for name in checkpoint.loaded) and (
        fixes := reorder_tensors(facts)
    ):
        cause = "A converter may have left the attention rows or the fused parts in another order"
        yield finding(
            "tensor-order-suspect", "checkpoint-mismatch", cause, fixes=fixes, confidence="possible"
        )


def _is_untrained(checkpoint: Checkpoint) -> bool:
    """No order helps random weights. Their rows are all about equally long, unlike trained ones."""
    matrices = (name for name, tensor in checkpoint.tensors.items() if len(tensor.shape) == 2)
    queries = [name for name in matrices if roles_of(parse(name).module) & {"q", "qkv"}]
    if not queries:
        return False
    from statistics import fmean, pstdev

    tensor = checkpoint.tensors[name := queries[len(queries) // 2]]
    values, width = floats(tensor.dtype, checkpoint.sample(name, 1 << 20)), max(1, tensor.shape[1])
    lengths = [math.hypot(*values[at : at + width]) for at in range(0, len(values) - width, width)]
    # The length of a normally distributed row varies by 1 / sqrt(2 * width) of its mean.
    return len(lengths) > 8 and pstdev(lengths) < 2 * fmean(lengths) / math.sqrt(2 * width)
