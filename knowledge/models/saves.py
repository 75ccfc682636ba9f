"""Which weight files of a folder make up one save, and whether the index describes them."""

from load_doctor.tools import units
from load_doctor.tools.checkpoint.checkpoint import SHARD, Checkpoint

_SAMPLES = 16


def index_disagreement(checkpoint: Checkpoint) -> tuple[str, list[str]] | None:
    """What is wrong with the index and which files it should list, if no weights are lost."""
    document, index = checkpoint.document(checkpoint.index_name or ""), checkpoint.index
    if not document.known or checkpoint.format != "safetensors":
        return None
    gone = sorted(set(index.values()) - checkpoint.files.keys())
    files = one_save(checkpoint)
    unlisted = sorted(set(files) - set(index.values()))
    held = {tensor for name in files for tensor in checkpoint.weights[name].tensors}
    if not index:
        problem = document.damage.detail if document.damage else "lists no tensors"
        return (problem, files) if files and _is_whole(files) else None
    if gone:
        covered = index.keys() - held <= {"lm_head.weight"}
        another_save = files == unlisted and _is_whole(files) and any(".0." in t for t in held)
        problem = f"names {units.some(gone, 2)}, and the tensors lie elsewhere"
        same = same_weights(checkpoint, checkpoint.loaded, files)
        return (problem, files) if (covered or another_save) and same else None
    needed = [name for name in unlisted if _belongs(checkpoint, name)]
    if needed:
        return f"leaves out {units.some(needed)}", [f for f in files if f not in unlisted] + needed
    return None


def _belongs(checkpoint: Checkpoint, name: str) -> bool:
    """An unlisted file may be an optional part, such as a draft head, left out on purpose."""
    series = {m.group("stem", "count") for f in checkpoint.loaded if (m := SHARD.fullmatch(f))}
    shard = SHARD.fullmatch(name)
    listed = checkpoint.weights[name].tensors.keys() & checkpoint.index.keys()
    return bool(listed) or bool(shard and shard.group("stem", "count") in series)


def same_weights(checkpoint: Checkpoint, one: list[str], other: list[str]) -> bool:
    """Compares the first bytes of a sample of the tensors that both lists of files hold."""
    first, second = (
        {name: t for file in files for name, t in checkpoint.weights[file].tensors.items()}
        for files in (one, other)
    )
    shared = sorted(name for name in first.keys() & second.keys() if first[name] != second[name])
    pairs = ((first[name], second[name]) for name in shared[:: len(shared) // _SAMPLES + 1])
    return all(checkpoint.begin_alike(*pair) for pair in pairs)


def whole_saves(checkpoint: Checkpoint) -> list[list[str]]:
    saves: dict[object, list[str]] = {}
    for name in _sound(checkpoint):
        shard = SHARD.fullmatch(name)
        saves.setdefault(shard.group("stem", "count") if shard else name, []).append(name)
    return [files for files in saves.values() if _is_whole(files)]


def _sound(checkpoint: Checkpoint) -> list[str]:
    weights = checkpoint.weights
    return [n for n in checkpoint.candidates if weights[n].known and not weights[n].damage]


def one_save(checkpoint: Checkpoint) -> list[str]:
    """The intact files, if no tensor is in two of them; otherwise the only complete save."""
    if disjoint(checkpoint, sound := _sound(checkpoint)):
        return sound
    whole = whole_saves(checkpoint)
    listed = [files for files in whole if set(files) & set(checkpoint.index.values())]
    chosen = listed or whole
    return chosen[0] if len(chosen) == 1 else []


def disjoint(checkpoint: Checkpoint, files: list[str]) -> bool:
    names = [tensor for file in files for tensor in checkpoint.weights[file].tensors]
    return len(names) == len(set(names))


def _is_whole(files: list[str]) -> bool:
    shards = [shard for name in files if (shard := SHARD.fullmatch(name))]
    return all(int(shard["count"]) <= len(shards) for shard in shards)
