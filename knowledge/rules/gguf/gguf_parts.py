"""The parts of a split GGUF, which llama.cpp finds by their names alone."""

from collections.abc import Iterator

from load_doctor.knowledge.models.gguf_model import is_model
from load_doctor.knowledge.operators.gguf import (
    CONVERT_AGAIN,
    join_slices,
    part_ending,
    rename_parts,
    separate_parts,
    set_gguf_metadata,
    slices_of,
    use_file,
)
from load_doctor.knowledge.rules import Stage
from load_doctor.knowledge.rules.verdict import advice, finding
from load_doctor.tools import units
from load_doctor.tools.checkpoint.gguf_source import SLICE
from load_doctor.tools.checkpoint.weights import WeightFile
from load_doctor.tools.domain.findings import Finding, Fix
from load_doctor.tools.facts import Facts

STAGE = Stage.PATH
CODES = {
    "gguf-wrong-part": "The command names a later part of a split GGUF.",
    "gguf-parts-mismatch": "The parts of a split GGUF are misnamed or do not belong together.",
    "gguf-in-slices": "The file is the first of several plain slices, which must be joined.",
}


def check(facts: Facts) -> Iterator[Finding]:
    checkpoint, file = facts.checkpoint, facts.checkpoint.source.file
    if not (facts.engine.loader.uses_ggml and file and checkpoint.format == "gguf"):
        return
    stored = checkpoint.weights[file]
    if stored.damage and (named := SLICE.fullmatch(file)) and (fixes := join_slices(facts)):
        cause = f"{named[1]} was cut into plain slices, and llama.cpp does not join them"
        seen = f"files: {units.some(slices_of(facts, named[1]))}"
        yield finding("gguf-in-slices", "checkpoint-corrupt", cause, [seen], fixes)
    count, number = stored.metadata.get("split.count"), stored.metadata.get("split.no", 0)
    if not is_model(stored) or type(count) is not int or type(number) is not int or count < 2:
        return
    ending = part_ending(number, count)
    stated = f"{file}: split.no = {number}, split.count = {count}"
    if fixes := separate_parts(facts):
        cause = f"{file} holds all {count} parts end to end, and llama.cpp reads only the first"
        yield _mismatch(cause, stated, fixes)
    elif not number and stored.metadata.get("split.tensors.count") == len(stored.tensors):
        cause = f"{file} holds every tensor, and still says that it is one of {count} parts"
        yield _mismatch(cause, stated, set_gguf_metadata(facts, {"split.count": None}))
    elif not file.endswith(ending):
        cause = f"{file} is part {number + 1} of {count}, and llama.cpp finds the parts by name"
        summary = f"Give the parts one name that ends in their numbers: this one's is {ending}"
        yield _mismatch(cause, stated, rename_parts(facts) or [advice("checkpoint", summary)])
    elif number:
        first = file.removesuffix(ending) + part_ending(0, count)
        cause = f"{file} is part {number + 1} of {count}, and llama.cpp must be given the first"
        fixes = [use_file(facts, first)] if first in checkpoint.files else rename_parts(facts)
        yield finding("gguf-wrong-part", "arguments", cause, [stated], fixes or [CONVERT_AGAIN])
    elif checkpoint.absent and (fixes := rename_parts(facts)):
        cause = f"llama.cpp looks for {checkpoint.absent[0]}, and that part has another name"
        yield _mismatch(cause, stated, fixes)
    elif checkpoint.complete and (odd := _odd_part(facts, stored)):
        cause = f"The parts of {file} do not make up one model"
        yield _mismatch(cause, odd, rename_parts(facts) or [CONVERT_AGAIN])


def _mismatch(cause: str, evidence: str, fixes: list[Fix]) -> Finding:
    return finding("gguf-parts-mismatch", "checkpoint-mismatch", cause, [evidence], fixes)


def _odd_part(facts: Facts, first: WeightFile) -> str | None:
    checkpoint = facts.checkpoint
    for index, name in enumerate(checkpoint.loaded):
        if (stated := checkpoint.weights[name].metadata.get("split.no")) != index:
            return f"{name}: split.no = {stated}, where {index} belongs"
    total, held = first.metadata.get("split.tensors.count"), len(checkpoint.tensors)
    if total != held:
        return f"{checkpoint.source.file}: split.tensors.count = {total}, and the parts hold {held}"
    return None
