"""Everything that is known about a checkpoint. Each part is read when a rule first asks for it."""

import math
import os
import re
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Literal

from load_doctor.tools.checkpoint.documents import Document, read_document
from load_doctor.tools.checkpoint.files import CheckpointFile, Files
from load_doctor.tools.checkpoint.hub import Record
from load_doctor.tools.checkpoint.integrity import Inspection, Integrity, examine
from load_doctor.tools.checkpoint.origin import Origin, find_origin, intact_copy, published
from load_doctor.tools.checkpoint.payload import floats
from load_doctor.tools.checkpoint.records import Provenance, read_provenance
from load_doctor.tools.checkpoint.source import Source
from load_doctor.tools.checkpoint.weights import (
    Damage,
    Tensor,
    WeightFile,
    format_of,
    is_gguf,
    lfs_pointer,
    read_weights,
)
from load_doctor.tools.domain.change import FetchFile

Depth = Literal["headers", "sample", "deep"]
INDEXES = {"safetensors": "model.safetensors.index.json", "pickle": "pytorch_model.bin.index.json"}
SHARD = re.compile(r"(?P<stem>.+)-(?P<number>\d+)-of-(?P<count>\d{1,6})(?P<suffix>\.\w+)")
_STAND_IN = Document(known=False)


@dataclass(frozen=True)
class Checkpoint:
    source: Source
    files: Files
    depth: Depth = "sample"
    preferred: str | None = None
    """The weight format that the command asks for."""
    origin_hint: str | None = None
    progress: Callable[[int, int], None] = lambda done, total: None
    """Told of the bytes hashed so far."""
    memo: dict[object, Any] = field(default_factory=dict)
    """Shared between the views of one inspection, so that no file is read twice."""

    def document(self, name: str) -> Document:
        entry = self.files.get(name)
        if entry is None:
            return _STAND_IN
        key = ("document", entry.path, entry.remote, entry.text, entry.awaited is None)
        if key not in self.memo:
            self.memo[key] = read_document(entry)
        found: Document = self.memo[key]
        return found

    @property
    def config(self) -> dict[str, Any]:
        """A GGUF file holds its own, whatever lies beside it."""
        return (
            {} if self.source.file and self.format == "gguf" else self.document("config.json").data
        )

    @cached_property
    def format(self) -> str | None:
        if self.source.file:
            entry = self.files.get(self.source.file, CheckpointFile(0))
            return "gguf" if is_gguf(entry) else format_of(self.source.file)
        present: set[str | None] = {format_of(name) for name in self.files}
        present |= {
            kind for kind, index in INDEXES.items() if not present - {None} and index in self.files
        }
        return next(
            (k for k in (self.preferred, "safetensors", "pickle", "gguf") if k and k in present),
            None,
        )

    @cached_property
    def candidates(self) -> list[str]:
        """The files of the format in use, listed in the index or not."""
        names = [name for name in self.files if self.format and format_of(name) == self.format]
        if self.source.file:
            split = SHARD.fullmatch(self.source.file)
            series = split and split.group("stem", "count")
            return [
                n
                for n in self.files
                if (self.format and n == self.source.file)
                or (n in names and (m := SHARD.fullmatch(n)) and m.group("stem", "count") == series)
            ]
        if self.format == "pickle":
            return [name for name in names if name.endswith(".bin")] or names
        return [name for name in names if name.startswith("consolidated")] or names

    @property
    def native(self) -> bool:
        """Whether it is in Mistral's own layout, whose names and config are not Transformers'."""
        return any(name.startswith("consolidated") for name in self.candidates)

    @property
    def index_name(self) -> str | None:
        name = INDEXES.get(self.format or "")
        return name if name in self.files and not self.native else None

    @cached_property
    def index(self) -> dict[str, str]:
        listed = self.document(self.index_name or "").data.get("weight_map")
        return {k: str(v) for k, v in listed.items()} if isinstance(listed, dict) else {}

    @cached_property
    def loaded(self) -> list[str]:
        """The files that the engine would read."""
        listed = set(self.index.values()) if self.format == "safetensors" else None
        return [name for name in self.candidates if not listed or name in listed]

    @cached_property
    def weights(self) -> dict[str, WeightFile]:
        def read(name: str) -> WeightFile:
            entry = self.files[name]
            key = ("weights", name, entry.path, entry.remote, tuple(map(id, entry.edits)))
            if key not in self.memo:
                self.memo[key] = (read_weights(name, entry), entry)
            found: WeightFile = self.memo[key][0]
            return found

        if not any(self.files[name].remote for name in self.candidates):
            return {name: read(name) for name in self.candidates}
        with ThreadPoolExecutor(16) as pool:
            return dict(zip(self.candidates, pool.map(read, self.candidates), strict=True))

    @cached_property
    def tensors(self) -> dict[str, Tensor]:
        return {k: t for name in self.loaded for k, t in self.weights[name].tensors.items()}

    @cached_property
    def absent(self) -> list[str]:
        """Weight files that the index or the shards' numbering calls for, and that are not here."""
        named = {file for file in self.index.values() if "/" not in file}
        if self.format == "gguf":
            # A merged file may keep the name of its first part.
            stated = [self.weights[name].metadata for name in self.loaded]
            if all(metadata and not metadata.get("split.count") for metadata in stated):
                return []
        if not named:
            for series in {
                m.group("stem", "count", "suffix") for n in self.loaded if (m := SHARD.fullmatch(n))
            }:
                stem, count, suffix = series
                first = 0 if f"{stem}-{0:05d}-of-{count}{suffix}" in self.files else 1
                numbers = range(first, first + min(int(count), 10_000))
                if sum(n.startswith(stem) and n.endswith(count + suffix) for n in self.files) < len(
                    numbers
                ):
                    named |= {f"{stem}-{number:05d}-of-{count}{suffix}" for number in numbers}
        return sorted(named - self.files.keys())

    @cached_property
    def complete(self) -> bool:
        """Whether `tensors` is all that the checkpoint holds, so that absence proves something."""
        files = [self.weights[name] for name in self.loaded]
        index = self.document(self.index_name) if self.index_name else Document()
        sound = all(file.known and not file.damage for file in files)
        return bool(files) and sound and not self.absent and index.known and not index.damage

    @cached_property
    def provenance(self) -> Provenance:
        key = ("provenance", self.source.root)
        if key not in self.memo:
            found = read_provenance(self.source.root) if self.source.root else Provenance()
            for name, entry in self.source.files.items():
                with suppress(OSError):
                    if pointer := lfs_pointer(entry):
                        found.records[name] = pointer
            self.memo[key] = found
        provenance: Provenance = self.memo[key]
        return provenance

    @property
    def origin(self) -> Origin | None:
        """The published model that this is proven to be."""
        key = ("origin", self.source.reference, self.base_name)
        if key not in self.memo:
            named = [lead for lead in (self.origin_hint, self.base_name) if lead]
            self.memo[key] = find_origin(self.source, self.source.files, self.provenance, named)
        origin: Origin | None = self.memo[key]
        return origin

    @property
    def base_name(self) -> str | None:
        """The model that this one started from, which need not have the same weights."""
        name = self.config.get("_name_or_path")
        return name if isinstance(name, str) and name else None

    @cached_property
    def base(self) -> Origin | None:
        name = self.origin_hint or self.base_name or ""
        is_id = re.fullmatch(r"\w[\w.-]*/[\w.-]+", name)
        return published(self.source.hub, name, None) if is_id else None

    @cached_property
    def published_config(self) -> dict[str, Any]:
        """The config that was published with these very weights, or nothing."""
        origin = None if self.integrity.edited else self.origin
        entry = origin.entry("config.json") if origin else None
        return read_document(entry).data if entry else {}

    @cached_property
    def integrity(self) -> Integrity:
        inspection = Inspection(
            self.depth, self.provenance.records, lambda: self.origin, self.progress
        )
        originals = {n: self.files[n] for n in self.loaded if self.files[n].path}
        key = ("integrity", tuple((name, entry.path) for name, entry in originals.items()))
        if key not in self.memo:
            stored = {
                n: read_weights(n, replace(e, edits=())) if e.edits else self.weights[n]
                for n, e in originals.items()
            }
            self.memo[key] = examine(originals, stored, inspection)
        integrity: Integrity = self.memo[key]
        return integrity

    @cached_property
    def damage(self) -> Mapping[str, Damage]:
        """Of the weight files that the engine would read."""
        structural = {n: found for n in self.loaded if (found := self.weights[n].damage)}
        return {**self.integrity.damage, **structural}

    def replacement(self, name: str) -> FetchFile | None:
        """How to get a file again, when a recorded hash or revision proves it the same file."""
        is_weights = format_of(name) is not None
        if is_weights and self.integrity.edited:
            return None
        record: Record | None = self.provenance.records.get(name)
        root = self.source.root
        if record and (copy := intact_copy(record, self.source.hub, root)):
            size = copy.stat().st_size
            return FetchFile(file=name, copy_of=str(copy), digest=record.digest, size=size)
        origin = self.origin
        if origin is None or name not in origin.records or self.source.hub.offline:
            return None
        if record:
            same = origin.records[name].digest == record.digest
        else:
            same = not is_weights or origin.revision == (self.provenance.revision or "")
        return origin.fetch(name) if same else None

    def sample(self, tensor: str, length: int = 4096) -> bytes:
        """A tensor's first bytes."""
        return self._first_bytes(self.tensors[tensor], length)

    def _first_bytes(self, tensor: Tensor, length: int) -> bytes:
        with suppress(OSError):
            stored = self.files[tensor.file]
            return stored.read(tensor.start, min(length, tensor.end - tensor.start))
        return b""

    def begin_alike(self, one: Tensor, other: Tensor) -> bool:
        """Floats of two types may differ by their rounding. Other types cannot be compared."""
        raw = [self._first_bytes(tensor, 1 << 16) for tensor in (one, other)]
        if one.dtype == other.dtype:
            return raw[0] == raw[1]
        pairs = zip(floats(one.dtype, raw[0]), floats(other.dtype, raw[1]), strict=False)
        return all(math.isclose(a, b, rel_tol=0.01, abs_tol=1e-6) for a, b in pairs)

    @cached_property
    def relatives(self) -> list[Path]:
        """Folders on this machine that a trainer's save stems from: its parent, and its base."""
        root = self.source.root
        step = root and re.fullmatch(r"(checkpoint|global_step|step|epoch|final|best).*", root.name)
        folders = [root.parent] if root and step else []
        if root and self.base_name:
            folders += [root.parent / self.base_name, Path(self.base_name).absolute()]
        return [f for f in folders if f != root and os.access(f, os.R_OK) and f.is_dir()]

    def writable(self, name: str) -> bool:
        entry = self.source.files.get(name) or CheckpointFile(0)
        return entry.path is not None and os.access(entry.path.resolve().parent, os.W_OK)

    def path(self, name: str) -> Path | None:
        return self.source.root / name if self.source.root else None
