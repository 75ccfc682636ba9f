"""An index that disagrees with the weight files, and files that should not be read at all."""

from collections.abc import Iterator
from itertools import combinations

from load_doctor.knowledge.rules import Stage
from load_doctor.tools import units
from load_doctor.tools.checkpoint.checkpoint import SHARD, Checkpoint
from load_doctor.tools.checkpoint.files import dump_json
from load_doctor.tools.domain.change import HideFile, WriteFile
from load_doctor.tools.domain.findings import Finding, Fix
from load_doctor.tools.facts import Facts

STAGE = Stage.FILES
CODES = {
    "index-disagrees": "The index does not describe the weight files that are there.",
    "stray-weight-file": "With no index, the engine also reads a file that is not of the model.",
    "saves-differ": "The folder holds two saves of a model, with different weights.",
}
_SAMPLES = 16


def check(facts: Facts) -> Iterator[Finding]:
    checkpoint = facts.checkpoint
    if checkpoint.format != "safetensors" or checkpoint.source.file:
        return
    yield from _rival_saves(checkpoint)
    if not checkpoint.index_name:
        yield from _strays(checkpoint)
    elif found := disagreement(checkpoint):
        problem, files = found
        held = {t: file for file in files for t in checkpoint.weights[file].tensors}
        size = sum(t.end - t.start for f in files for t in checkpoint.weights[f].tensors.values())
        text = dump_json(
            {"metadata": {"total_size": size}, "weight_map": dict(sorted(held.items()))}
        )
        fix = Fix(
            kind="checkpoint",
            safety="safe",
            summary="Write the index anew from the files' own headers",
            changes=[WriteFile(file=checkpoint.index_name, text=text)],
        )
        yield Finding(
            code="index-disagrees",
            family="checkpoint-corrupt",
            confidence="proven",
            cause=f"{checkpoint.index_name} {problem}",
            evidence=[f"files: {len(held)} tensors in {units.some(files)}"],
            fixes=[fix],
        )


def disagreement(checkpoint: Checkpoint) -> tuple[str, list[str]] | None:
    """What is wrong with the index, and the files to list, if nothing is lost but the index."""
    document, index = checkpoint.document(checkpoint.index_name or ""), checkpoint.index
    if not document.known or checkpoint.format != "safetensors":
        return None
    gone = sorted(set(index.values()) - checkpoint.files.keys())
    files = _one_save(checkpoint)
    unlisted = sorted(set(files) - set(index.values()))
    held = {tensor for name in files for tensor in checkpoint.weights[name].tensors}
    if not index:
        problem = document.damage.detail if document.damage else "lists no tensors"
        return (problem, files) if files and _is_whole(files) else None
    if gone:
        covered = index.keys() - held <= {"lm_head.weight"}
        another_save = files == unlisted and _is_whole(files) and any(".0." in t for t in held)
        problem = f"names {units.some(gone, 2)}, and the tensors lie elsewhere"
        same = _agree(checkpoint, checkpoint.loaded, files)
        return (problem, files) if (covered or another_save) and same else None
    needed = [name for name in unlisted if _belongs(checkpoint, name)]
    if needed:
        return f"leaves out {units.some(needed)}", [f for f in files if f not in unlisted] + needed
    return None


def _belongs(checkpoint: Checkpoint, name: str) -> bool:
    """An unlisted file may be an optional part, such as a draft head, that is meant to be left."""
    series = {m.group("stem", "count") for f in checkpoint.loaded if (m := SHARD.fullmatch(f))}
    shard = SHARD.fullmatch(name)
    listed = checkpoint.weights[name].tensors.keys() & checkpoint.index.keys()
    return bool(listed) or bool(shard and shard.group("stem", "count") in series)


def _agree(checkpoint: Checkpoint, one: list[str], other: list[str]) -> bool:
    """Whether the tensors that both lists of files hold begin alike."""
    first, second = (
        {name: t for file in files for name, t in checkpoint.weights[file].tensors.items()}
        for files in (one, other)
    )
    shared = sorted(name for name in first.keys() & second.keys() if first[name] != second[name])
    pairs = ((first[name], second[name]) for name in shared[:: len(shared) // _SAMPLES + 1])
    return all(checkpoint.begin_alike(*pair) for pair in pairs)


def _whole_saves(checkpoint: Checkpoint) -> list[list[str]]:
    saves: dict[object, list[str]] = {}
    for name in _sound(checkpoint):
        shard = SHARD.fullmatch(name)
        saves.setdefault(shard.group("stem", "count") if shard else name, []).append(name)
    return [files for files in saves.values() if _is_whole(files)]


def _sound(checkpoint: Checkpoint) -> list[str]:
    weights = checkpoint.weights
    return [n for n in checkpoint.candidates if weights[n].known and not weights[n].damage]


def _rival_saves(checkpoint: Checkpoint) -> Iterator[Finding]:
    """Transformers prefers a single file, and the engines prefer the index."""
    if _disjoint(checkpoint, checkpoint.candidates):
        return
    for one, other in combinations(_whole_saves(checkpoint)[:4], 2):
        if not _agree(checkpoint, one, other):
            indexed = bool(checkpoint.index_name)
            reads = "reads only the one in the index" if indexed else "would mix them"
            summary = "Move the save that you do not mean out of the folder, with its index"
            yield Finding(
                code="saves-differ",
                family="checkpoint-mismatch",
                confidence="proven",
                severity="warning" if indexed else "error",
                cause=f"The folder holds two saves with different weights, and the engine {reads}",
                evidence=[f"files: {units.some(files, 2)}" for files in (one, other)],
                fixes=[Fix(kind="checkpoint", safety="manual", summary=summary)],
            )
            return


def _one_save(checkpoint: Checkpoint) -> list[str]:
    """Sound files that hold no tensor twice. Of several saves, the only whole one."""
    if _disjoint(checkpoint, sound := _sound(checkpoint)):
        return sound
    whole = _whole_saves(checkpoint)
    listed = [files for files in whole if set(files) & set(checkpoint.index.values())]
    chosen = listed or whole
    return chosen[0] if len(chosen) == 1 else []


def _disjoint(checkpoint: Checkpoint, files: list[str]) -> bool:
    names = [tensor for file in files for tensor in checkpoint.weights[file].tensors]
    return len(names) == len(set(names))


def _is_whole(files: list[str]) -> bool:
    shards = [shard for name in files if (shard := SHARD.fullmatch(name))]
    return all(int(shard["count"]) <= len(shards) for shard in shards)


def _strays(checkpoint: Checkpoint) -> Iterator[Finding]:
    every = [n for n in checkpoint.files if n.endswith(".safetensors") and not n.startswith(".")]
    strays = [] if checkpoint.native else [n for n in every if n not in checkpoint.candidates]
    # What is left of an earlier, sharded save beside a whole one.
    if not _disjoint(checkpoint, checkpoint.candidates) and (save := _one_save(checkpoint)):
        strays += [name for name in checkpoint.candidates if name not in save]
    if not strays:
        return
    adapter = any(name.startswith("adapter") for name in strays)
    caveat = "; if the adapter was never merged, this serves the model without it" * adapter
    yield Finding(
        code="stray-weight-file",
        family="checkpoint-mismatch",
        confidence="proven",
        cause=f"With no index the engine reads every safetensors file, {units.some(strays)} too",
        fixes=[
            Fix(
                kind="checkpoint",
                safety="tradeoff" if adapter else "safe",
                summary=f"Leave out {units.some(strays)}{caveat}",
                changes=[HideFile(file=name) for name in strays],
            )
        ],
    )
