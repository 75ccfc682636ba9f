"""A checkpoint's files as the engine would find them once some changes are made.

Rules read this view, so faults hidden behind an earlier one are found before anything is written.
The overlay is the same view written to disk.
"""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from load_doctor.tools.checkpoint.content import Content
from load_doctor.tools.checkpoint.edits import (
    adapter,
    byte_order,
    lora,
    metadata,
    recipes,
    shards,
    to_gguf,
)
from load_doctor.tools.checkpoint.files import CheckpointFile, Files, dump_json, lineage_of
from load_doctor.tools.checkpoint.reader import Memo, read_weights
from load_doctor.tools.checkpoint.training import saves
from load_doctor.tools.domain.change import (
    AdapterToGguf,
    Change,
    CheckpointChange,
    CutFile,
    EditJson,
    EditMetadata,
    EditTensors,
    FetchFile,
    GatherWeights,
    HideFile,
    JoinFiles,
    LinkFile,
    MapTensors,
    MergeAdapter,
    ModelToGguf,
    PlainAdapter,
    RenameFiles,
    SplitFile,
    SwapByteOrder,
    WriteFile,
)
from load_doctor.tools.domain.errors import DoctorError


def edited(files: Files, loaded: Sequence[str], change: CheckpointChange, memo: Memo) -> Files:
    """`loaded` names the weight files that the engine would read."""
    view = dict(files)
    match change:
        case WriteFile():
            view[change.file] = CheckpointFile.of_text(change.text)
        case EditJson():
            view[change.file] = CheckpointFile.of_text(dump_json(_edit_json(view, change)))
        case LinkFile():
            view[change.file] = CheckpointFile.of_path(Path(change.source))
        case FetchFile():
            view[change.file] = CheckpointFile(change.size or 0, awaited=change)
        case HideFile():
            view.pop(change.file, None)
        case RenameFiles():
            moved = {new: view.pop(old) for old, new in change.names.items() if old in view}
            return dict(sorted((view | moved).items()))
        case JoinFiles():
            slices = [view.pop(name) for name in change.slices if name in view]
            whole = Content.joined(entry.cut(0, entry.size) for entry in slices)
            view[change.file] = CheckpointFile(whole.size, content=whole)
        case SplitFile() if change.file in view:
            view |= _parts(view.pop(change.file), change.sizes)
        case CutFile() if change.file in view:
            start = view[change.file].cut(0, min(change.size, view[change.file].size))
            view[change.file] = CheckpointFile(start.size, content=start)
        case SwapByteOrder() if change.file in view:
            view[change.file] = byte_order.little_endian(view[change.file])
        case EditTensors():
            return shards.rewrite(view, loaded, memo, lambda tensors: recipes.edit(tensors, change))
        case MapTensors():
            return shards.rewrite(
                view, loaded, memo, lambda tensors: recipes.follow(tensors, change.recipes)
            )
        case MergeAdapter():
            return lora.merge(view, loaded, memo)
        case PlainAdapter():
            return adapter.plain(view, change, memo)
        case AdapterToGguf():
            return adapter.to_gguf(view, change, memo)
        case ModelToGguf():
            return to_gguf.convert(view, change, memo)
        case GatherWeights():
            return shards.replace_all(view, saves.gather(change), {})
        case EditMetadata():
            view[change.file] = metadata.edit(view, change, memo)
    return view


def final_name(name: str, changes: Iterable[Change]) -> str:
    """What the file that a command names is called after the changes. A folder has no name."""
    for change in changes:
        if isinstance(change, AdapterToGguf | ModelToGguf):
            name = to_gguf.MODEL_FILE if isinstance(change, ModelToGguf) else adapter.GGUF_FILE
        elif isinstance(change, RenameFiles):
            name = change.names.get(name, name)
        elif isinstance(change, JoinFiles) and name in change.slices:
            name = change.file
        elif isinstance(change, SplitFile) and name == change.file:
            name = next(iter(change.sizes))
    return name


def _parts(entry: CheckpointFile, sizes: Mapping[str, int]) -> Files:
    parts, offset = {}, 0
    for name, size in sizes.items():
        content = entry.cut(offset, max(0, min(size, entry.size - offset)))
        part = CheckpointFile(content.size, content=content)
        lineage = {t: lineage_of(entry, t) for t in read_weights(name, part).tensors}
        parts[name], offset = replace(part, lineage=lineage), offset + size
    return parts


def _load(view: Files, name: str) -> dict[str, Any]:
    try:
        data = json.loads(view[name].read())
    except (KeyError, ValueError):
        data = None
    if not isinstance(data, dict):
        raise DoctorError(f"{name} cannot be edited: it is missing or holds no JSON object")
    return data


def _edit_json(view: Files, change: EditJson) -> dict[str, Any]:
    data = _load(view, change.file)

    def holder(dotted: str) -> tuple[dict[str, Any], str]:
        *parents, key = [dotted] if dotted in data else dotted.split(".")
        section = data
        for parent in parents:
            if not isinstance(section.get(parent), dict):
                section[parent] = {}
            section = section[parent]
        return section, key

    for dotted in change.remove:
        section, key = holder(dotted)
        section.pop(key, None)
    for dotted, value in change.set.items():
        section, key = holder(dotted)
        section[key] = value
    return data
