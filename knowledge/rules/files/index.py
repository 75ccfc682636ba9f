"""An index that disagrees with the weight files, and files that should not be read at all."""

from collections.abc import Iterator
from itertools import combinations

from load_doctor.knowledge.models.saves import (
    disjoint,
    index_disagreement,
    one_save,
    same_weights,
    whole_saves,
)
from load_doctor.knowledge.operators.files import hide_files, rebuild_index
from load_doctor.knowledge.rules import Stage
from load_doctor.knowledge.rules.verdict import advice, finding
from load_doctor.tools import units
from load_doctor.tools.checkpoint.checkpoint import Checkpoint
from load_doctor.tools.domain.findings import Finding
from load_doctor.tools.facts import Facts

STAGE = Stage.FILES
CODES = {
    "index-disagrees": "The index does not describe the weight files that are there.",
    "stray-weight-file": "With no index, the engine also reads a file that is not of the model.",
    "saves-differ": "The folder holds two saves of a model, with different weights.",
}


def check(facts: Facts) -> Iterator[Finding]:
    checkpoint = facts.checkpoint
    if checkpoint.format != "safetensors" or checkpoint.source.file:
        return
    yield from _rival_saves(checkpoint)
    if not checkpoint.index_name:
        yield from _strays(facts)
    elif found := index_disagreement(checkpoint):
        problem, files = found
        held = sum(len(checkpoint.weights[file].tensors) for file in files)
        cause, seen = f"{checkpoint.index_name} {problem}", f"{held} tensors in {units.some(files)}"
        fixes = rebuild_index(facts)
        yield finding("index-disagrees", "checkpoint-corrupt", cause, [f"files: {seen}"], fixes)


def _rival_saves(checkpoint: Checkpoint) -> Iterator[Finding]:
    """Transformers prefers a single file, and the engines prefer the index."""
    if disjoint(checkpoint, checkpoint.candidates):
        return
    for one, other in combinations(whole_saves(checkpoint)[:4], 2):
        if not same_weights(checkpoint, one, other):
            indexed = bool(checkpoint.index_name)
            reads = "reads only the one in the index" if indexed else "would mix them"
            summary = "Move the save that you do not mean out of the folder, with its index"
            yield finding(
                "saves-differ",
                "checkpoint-mismatch",
                f"The folder holds two saves with different weights, and the engine {reads}",
                [f"files: {units.some(files, 2)}" for files in (one, other)],
                [advice("checkpoint", summary)],
                severity="warning" if indexed else "error",
            )
            return


def _strays(facts: Facts) -> Iterator[Finding]:
    checkpoint = facts.checkpoint
    every = [n for n in checkpoint.files if n.endswith(".safetensors") and not n.startswith(".")]
    strays = [] if checkpoint.native else [n for n in every if n not in checkpoint.candidates]
    # Shards of an earlier save that remain beside a complete one.
    if not disjoint(checkpoint, checkpoint.candidates) and (save := one_save(checkpoint)):
        strays += [name for name in checkpoint.candidates if name not in save]
    if strays:
        cause = f"With no index the engine reads every safetensors file, {units.some(strays)} too"
        yield finding(
            "stray-weight-file", "checkpoint-mismatch", cause, [], hide_files(facts, strays)
        )
