"""One file of a checkpoint, wherever its bytes are."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from load_doctor.tools.checkpoint import hub
from load_doctor.tools.checkpoint.content import Content, Span
from load_doctor.tools.domain.change import (
    FetchFile,
)

TEXT_LIMIT = 256 << 20
Lineage = frozenset[tuple[object, str]]
"""Stored tensors, each as its file's key and its name."""


@dataclass(frozen=True)
class CheckpointFile:
    """One file: on disk, on the Hub, given as text, made from others, or still to be fetched."""

    size: int
    path: Path | None = None
    remote: hub.RemoteFile | None = None
    text: str | None = None
    awaited: FetchFile | None = None
    content: Content | None = None
    made_from: "Files" = field(default_factory=dict)
    """The stored weight files whose tensors `content` holds, which may be damaged too."""
    lineage: Mapping[str, Lineage] = field(default_factory=dict)
    """For each tensor of `content`, the stored ones that it was made from."""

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
        return self.content.read(start, length) if self.content else b""

    def cut(self, start: int, size: int) -> Content:
        return self.content.cut(start, size) if self.content else Content([Span(self, start, size)])

    @property
    def key(self) -> object:
        """Equal for two entries only if their bytes are the same."""
        return self.path, self.remote, self.text, self.content, self.awaited is None


Files = Mapping[str, CheckpointFile]


def lineage_of(entry: CheckpointFile, tensor: str) -> Lineage:
    return entry.lineage.get(tensor) or frozenset({(entry.key, tensor)})


def dump_json(data: object) -> str:
    return json.dumps(data, indent=2, ensure_ascii=False) + "\n"
