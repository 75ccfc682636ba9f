"""FSDP's sharded saves: a torch.distributed.checkpoint folder, or a file of DTensors per rank."""

import math
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any

from load_doctor.tools.checkpoint import lazy
from load_doctor.tools.checkpoint.files import CheckpointFile
from load_doctor.tools.checkpoint.formats.opcodes import Call, Global, trace
from load_doctor.tools.checkpoint.formats.pickle import Saved, load
from load_doctor.tools.checkpoint.lazy import LazyTensor
from load_doctor.tools.checkpoint.training.nested import (
    attributes_of,
    items_of,
    leaves,
    model_in,
    size_of,
)
from load_doctor.tools.domain.errors import DoctorError

METADATA = ".metadata"
_MOST_OPERATIONS = 30_000_000
"""The metadata has an entry for each rank's part of each tensor."""
Offset = tuple[int, ...]


def distributed(folder: Path) -> dict[str, LazyTensor]:
    with (folder / METADATA).open("rb") as file:
        metadata = attributes_of(trace(file, _MOST_OPERATIONS))
    entry_of = cache(lambda name: CheckpointFile.of_path(folder / Path(name).name))
    places: dict[str, dict[Offset, Mapping[str, Any]]] = {}
    for index, place in metadata["storage_data"].items():
        if (key := attributes_of(index)).get("offset") is not None:
            places.setdefault(key["fqn"], {})[size_of(key["offset"])] = attributes_of(place)

    def chunk(place: Mapping[str, Any]) -> LazyTensor:
        content = entry_of(place["relative_path"]).cut(place["offset"], place["length"])
        saved = load(CheckpointFile(content.size, content=content))
        return saved.tensor(saved.root)

    paths = items_of(metadata.get("planner_data"))
    names = model_in({tuple(map(str, paths.get(name, [name]))): name for name in places})
    return {
        name: _assembled(
            {offset: chunk(place) for offset, place in places[stored].items()},
            size_of(attributes_of(metadata["state_dict_metadata"][stored])["size"]),
        )
        for name, stored in names.items()
    }


def _assembled(chunks: Mapping[Offset, LazyTensor], shape: Offset, axis: int = 0) -> LazyTensor:
    """Joins chunks that tile a tensor. An uneven split leaves some ranks with an empty one."""
    chunks = {at: tensor for at, tensor in chunks.items() if math.prod(tensor.shape)} or chunks
    if axis == len(shape):
        return next(iter(chunks.values()))
    parts = [
        _assembled({at: t for at, t in chunks.items() if at[axis] == start}, shape, axis + 1)
        for start in sorted({at[axis] for at in chunks})
    ]
    if (whole := lazy.concatenate(parts, axis)).shape[axis] != shape[axis]:
        raise DoctorError(f"parts of a tensor of shape {list(shape)} are missing")
    return whole


def by_rank(ranks: Sequence[Saved]) -> dict[str, LazyTensor]:
    values = [model_in(dict(leaves(saved.root))) for saved in ranks]
    return {name: _gathered(ranks, [held[name] for held in values]) for name in values[0]}


def _gathered(ranks: Sequence[Saved], values: Sequence[Any]) -> LazyTensor:
    match values[0]:
        case Call(Global("torch._tensor._rebuild_from_type_v2"), (_, _, (_, _, size, *_), _)):
            shape = size_of(size)
        case plain:
            return ranks[0].tensor(plain)
    states = [attributes_of(Call(None, None, state=value.arguments[3])) for value in values]
    placements = attributes_of(states[0]["_spec"])["placements"]
    kinds = [placement.function.name.rpartition(".")[2] for placement in placements]
    # Replicas of the outer mesh axis repeat the inner one, so the first ranks hold everything.
    if set(kinds[:-1]) - {"Replicate"} or kinds[-1] not in ("Shard", "Replicate"):
        raise DoctorError("its tensors are split over more than one axis of the device mesh")
    parts = [
        saved.tensor(state["_local_tensor"]) for saved, state in zip(ranks, states, strict=True)
    ]
    axis = next((n for n, length in enumerate(shape) if parts[0].shape[n] != length), None)
    if axis is None:
        return parts[0]
    chunks, at = {}, 0
    for part in parts:
        if at < shape[axis]:
            chunks[tuple(at * (n == axis) for n in range(len(shape)))] = part
            at += part.shape[axis]
    return _assembled(chunks, shape)
