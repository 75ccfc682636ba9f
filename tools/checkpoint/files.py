"""A checkpoint's files as the engine would find them once some changes are made.

Rules read this view, so faults hidden behind an earlier one are found before anything is written.
The overlay is the same view written to disk.
"""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from load_doctor.tools.checkpoint import hub
from load_doctor.tools.domain.change import (
    Change,
    EditJson,
    EditTensors,
    FetchFile,
    HideFile,
    JoinFiles,
    LinkFile,
    RenameFiles,
    WriteFile,
)
from load_doctor.tools.domain.errors import DoctorError

TEXT_LIMIT = 256 << 20


@dataclass(frozen=True)
class CheckpointFile:
    """One file: on disk, on the Hub, given as text, in slices, or still to be fetched."""

    size: int
    path: Path | None = None
    remote: hub.RemoteFile | None = None
    text: str | None = None
    awaited: FetchFile | None = None
    edits: tuple[EditTensors, ...] = field(default=())
    slices: tuple["CheckpointFile", ...] = ()

    @classmethod
    def of_path(cls, path: Path) -> "CheckpointFile":
        return cls(path.stat().st_size, path)

    @classmethod
    def of_text(cls, text: str) -> "CheckpointFile":
        return cls(len(text.encode()), text=text)

    def read(self, start: int = 0, length: int = TEXT_LIMIT) -> bytes:
        length = max(0, min(length, self.size - start))
        if self.text is not None:
            return self.text.encode()[start : start + length]
        if self.path:
            with self.path.open("rb") as file:
                file.seek(start)
                return file.read(length)
        if self.remote:
            return self.remote.read(start, length) if length else b""
        data = b""
        for piece in self.slices:
            data += piece.read(start, length - len(data)) if start < piece.size else b""
            start = max(0, start - piece.size)
        return data

    def final_name(self, tensor: str) -> str | None:
        """What a stored tensor is called after the edits; None if it is dropped."""
        for edit in self.edits:
            if tensor in edit.drop:
                return None
            tensor = edit.rename.get(tensor, tensor)
        return tensor

    def final_text(self, tensor: str) -> str | None:
        """The content that the edits give a stored tensor, if they give it any."""
        text = None
        for edit in self.edits:
            text = edit.texts.get(tensor, text)
            tensor = edit.rename.get(tensor, tensor)
        return text


Files = Mapping[str, CheckpointFile]


def dump_json(data: object) -> str:
    return json.dumps(data, indent=2, ensure_ascii=False) + "\n"


def edited(files: Files, changes: Iterable[Change], fetched: Mapping[str, Path]) -> Files:
    """`fetched` gives the paths of files that have already been downloaded."""
    view = dict(files)
    for change in changes:
        if isinstance(change, WriteFile):
            view[change.file] = CheckpointFile.of_text(change.text)
        elif isinstance(change, EditJson):
            view[change.file] = CheckpointFile.of_text(dump_json(_edit_json(view, change)))
        elif isinstance(change, LinkFile):
            view[change.file] = CheckpointFile.of_path(Path(change.source))
        elif isinstance(change, HideFile):
            view.pop(change.file, None)
        elif isinstance(change, RenameFiles):
            moved = {new: view.pop(old) for old, new in change.names.items() if old in view}
            view = dict(sorted((view | moved).items()))
        elif isinstance(change, JoinFiles):
            slices = tuple(view.pop(name) for name in change.slices if name in view)
            view[change.file] = CheckpointFile(sum(piece.size for piece in slices), slices=slices)
        elif isinstance(change, FetchFile):
            path = fetched.get(change.file)
            view[change.file] = (
                CheckpointFile.of_path(path)
                if path
                else CheckpointFile(change.size or 0, awaited=change)
            )
        elif isinstance(change, EditTensors):
            _edit_tensors(view, change)
    return view


def final_name(name: str, changes: Iterable[Change]) -> str:
    """What a file is called after the changes."""
    for change in changes:
        if isinstance(change, RenameFiles):
            name = change.names.get(name, name)
        elif isinstance(change, JoinFiles) and name in change.slices:
            name = change.file
    return name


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


def _edit_tensors(view: dict[str, CheckpointFile], change: EditTensors) -> None:
    for name, entry in view.items():
        if name.endswith((".safetensors", ".bin", ".gguf")):
            view[name] = replace(entry, edits=(*entry.edits, change))
        elif name.endswith(".index.json") and not entry.awaited:
            index, dropped = _load(view, name), set(change.drop)
            index["weight_map"] = {
                new: file
                for tensor, file in index.get("weight_map", {}).items()
                if tensor not in dropped
                for new in change.split.get(tensor) or [change.rename.get(tensor, tensor)]
            }
            view[name] = CheckpointFile.of_text(dump_json(index))
