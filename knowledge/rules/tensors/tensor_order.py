"""After degenerate output: rows in another order than the engine's, which no shape shows."""

from collections.abc import Iterator

from load_doctor.knowledge.operators.reorder import reorder_tensors
from load_doctor.knowledge.rules import Stage
from load_doctor.knowledge.rules.verdict import finding
from load_doctor.tools.domain.findings import Finding
from load_doctor.tools.facts import Facts
from load_doctor.tools.trial.symptoms import DEGENERATE

STAGE = Stage.SILENT
CODES = {
    "tensor-order-suspect": "The output is nonsense, and a converter may have misordered rows."
}


def check(facts: Facts) -> Iterator[Finding]:
    error, checkpoint = facts.report and facts.report.error, facts.checkpoint
    if not error or error.type != DEGENERATE or not checkpoint.complete:
        return
    # Tensors that a repair has rearranged had their other orders tried with that repair.
    if not any(checkpoint.files[name].content for name in checkpoint.loaded) and (
        fixes := reorder_tensors(facts)
    ):
        cause = "A converter may have left the attention rows or the fused parts in another order"
        yield finding(
            "tensor-order-suspect", "checkpoint-mismatch", cause, fixes=fixes, confidence="possible"
        )
