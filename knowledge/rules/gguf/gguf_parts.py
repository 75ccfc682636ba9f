"""The parts of a split GGUF, which llama.cpp finds by their names alone."""

import re
from collections.abc import Iterator

from load_doctor.knowledge.models.gguf_model import CONVERT_AGAIN, is_model, proven, use_file
from load_doctor.knowledge.rules import Stage
from load_doctor.tools import units
from load_doctor.tools.checkpoint.files import edited
from load_doctor.tools.checkpoint.gguf_source import SLICE, quantization_tags, slice_order
from load_doctor.tools.checkpoint.reader import read_weights
from load_doctor.tools.checkpoint.weights import WeightFile
from load_doctor.tools.domain.change import JoinFiles, RenameFiles
from load_doctor.tools.domain.findings import Finding, Fix
from load_doctor.tools.facts import Facts

STAGE = Stage.PATH
CODES = {
    "gguf-wrong-part": "The command names a later part of a split GGUF.",
    "gguf-parts-mismatch": "The parts of a split GGUF are misnamed or do not belong together.",
    "gguf-in-slices": "The file is the first of several plain slices, which must be joined.",
}
_NUMBERED = re.compile(r"(.+)-\d+-of-\d+.*")


def check(facts: Facts) -> Iterator[Finding]:
    checkpoint, file = facts.checkpoint, facts.checkpoint.source.file
    if not (facts.engine.gguf_only and file and checkpoint.format == "gguf"):
        return
    stored = checkpoint.weights[file]
    if stored.damage and (named := SLICE.fullmatch(file)):
        yield from _slices(facts, named[1])
    count, number = stored.metadata.get("split.count"), stored.metadata.get("split.no", 0)
    if not is_model(stored) or type(count) is not int or type(number) is not int or count < 2:
        return
    ending = _ending(number, count)
    stated = f"{file}: split.no = {number}, split.count = {count}"
    if not file.endswith(ending):
        cause = f"{file} is part {number + 1} of {count}, and llama.cpp finds the parts by name"
        summary = f"Give the parts one name that ends in their numbers: this one's is {ending}"
        by_hand = Fix(kind="checkpoint", safety="manual", summary=summary)
        yield _mismatch(cause, stated, _renaming(facts, file, stored) or by_hand)
    elif number:
        first = file.removesuffix(ending) + _ending(0, count)
        cause = f"{file} is part {number + 1} of {count}, and llama.cpp must be given the first"
        fix = use_file(facts, first) if first in checkpoint.files else None
        fix = fix or _renaming(facts, file, stored) or CONVERT_AGAIN
        yield proven("gguf-wrong-part", "arguments", cause, stated, fix)
    elif checkpoint.absent and (fix := _renaming(facts, file, stored)):
        cause = f"llama.cpp looks for {checkpoint.absent[0]}, and that part has another name"
        yield _mismatch(cause, stated, fix)
    elif checkpoint.complete and (odd := _odd_part(facts, stored)):
        cause = f"The parts of {file} do not make up one model"
        yield _mismatch(cause, odd, _renaming(facts, file, stored) or CONVERT_AGAIN)


def _slices(facts: Facts, whole: str) -> Iterator[Finding]:
    files = facts.checkpoint.files
    names = sorted((n for n in files if n.startswith(whole) and n != whole), key=slice_order)
    change = JoinFiles(file=whole, slices=names)
    entry = edited(files, [change], {})[whole]
    joined = read_weights(whole, entry)
    end = max((tensor.end for tensor in joined.tensors.values()), default=0)
    # Only padding may follow the last tensor. Otherwise a slice is lost, or is another file's.
    if not joined.damage and 0 <= entry.size - end < 4096:
        summary = f"Join the {len(names)} slices"
        fix = Fix(kind="checkpoint", safety="safe", summary=summary, changes=[change])
        cause = f"{whole} was cut into plain slices, and llama.cpp does not join them"
        yield proven(
            "gguf-in-slices", "checkpoint-corrupt", cause, f"files: {units.some(names)}", fix
        )


def _mismatch(cause: str, evidence: str, fix: Fix) -> Finding:
    return proven("gguf-parts-mismatch", "checkpoint-mismatch", cause, evidence, fix)


def _ending(number: int, count: int) -> str:
    return f"-{number + 1:05d}-of-{count:05d}.gguf"


def _renaming(facts: Facts, file: str, stored: WeightFile) -> Fix | None:
    parts = _parts(facts, stored)
    stems = {match[1] for name in parts if (match := _NUMBERED.fullmatch(name))}
    tags = {tuple(found) for name in parts if (found := quantization_tags(name))}
    # A later part says nothing of its model, so names that disagree may mean two models.
    if file not in parts or len(stems) > 1 or len(tags) > 1:
        return None
    stem = stems.pop() if stems else parts[0].removesuffix(".gguf")
    wanted = [stem + _ending(number, len(parts)) for number in range(len(parts))]
    names = {old: new for old, new in zip(parts, wanted, strict=True) if old != new}
    summary = f"Give the {len(parts)} parts the names that their headers call for"
    first = [] if file == parts[0] else use_file(facts, parts[0]).changes
    changes = [*first, RenameFiles(names=names)]
    return Fix(kind="checkpoint", safety="safe", summary=summary, changes=changes)


def _parts(facts: Facts, given: WeightFile) -> list[str]:
    """In order, if the folder holds each part exactly once and together they hold every tensor."""

    def series(stored: WeightFile) -> list[object]:
        return [stored.metadata.get(key) for key in ("split.count", "split.tensors.count")]

    files = {name: read_weights(name, entry) for name, entry in facts.checkpoint.files.items()}
    alike = {name: stored for name, stored in files.items() if series(stored) == series(given)}
    by_number = {stored.metadata.get("split.no"): name for name, stored in alike.items()}
    held = {tensor for stored in alike.values() for tensor in stored.tensors}
    whole = series(given) == [len(alike), len(held)] and set(by_number) == set(range(len(alike)))
    return [by_number[number] for number in range(len(alike))] if whole else []


def _odd_part(facts: Facts, first: WeightFile) -> str | None:
    checkpoint = facts.checkpoint
    for index, name in enumerate(checkpoint.loaded):
        if (stated := checkpoint.weights[name].metadata.get("split.no")) != index:
            return f"{name}: split.no = {stated}, where {index} belongs"
    total, held = first.metadata.get("split.tensors.count"), len(checkpoint.tensors)
    edited = any(checkpoint.files[name].edits for name in checkpoint.loaded)
    if total != held and not edited:
        return f"{checkpoint.source.file}: split.tensors.count = {total}, and the parts hold {held}"
    return None
