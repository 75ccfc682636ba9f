"""A trainer's save, which holds the weights in a form that no engine loads."""

from collections.abc import Iterator

from load_doctor.knowledge.operators.convert import gather_weights
from load_doctor.knowledge.rules import Stage
from load_doctor.knowledge.rules.verdict import finding
from load_doctor.tools.domain.findings import Finding
from load_doctor.tools.facts import Facts

STAGE = Stage.PATH
CODES = {"weights-not-exported": "The weights are in a trainer's nested or sharded save."}
_LAYOUTS = {
    "nested": "a PyTorch file that is no plain state dict under a name that the engine reads",
    "deepspeed": "a DeepSpeed ZeRO save",
    "fsdp": "a torch.distributed.checkpoint save, as FSDP writes it",
    "fsdp-ranks": "one FSDP shard for each rank",
}


def check(facts: Facts) -> Iterator[Finding]:
    save = None if facts.engine.loader.uses_ggml else facts.checkpoint.training_save
    if save is None:
        return
    fixes = gather_weights(facts)
    # A pickle that we cannot read may still be one that torch can.
    if save.layout != "nested" or fixes[0].changes:
        cause = (
            f"{facts.engine.title} cannot load the weights, which are in {_LAYOUTS[save.layout]}"
        )
        yield finding(
            "weights-not-exported", "checkpoint-mismatch", cause, [f"files: {save.source}"], fixes
        )
