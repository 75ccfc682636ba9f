"""Everything that is known about a checkpoint. Each part is read when a rule first asks for it."""

import math
import os
import re
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Literal, TypeVar

from load_doctor.tools.checkpoint import neighbours
from load_doctor.tools.checkpoint.documents import Document, read_document
from load_doctor.tools.checkpoint.files import CheckpointFile, Files, Lineage, lineage_of
from load_doctor.tools.checkpoint.hub import Record
from load_doctor.tools.checkpoint.integrity import Inspection, Integrity, examine
from load_doctor.tools.checkpoint.origin import Origin, find_origin, intact_copy, published
from load_doctor.tools.checkpoint.payload import floats
from load_doctor.tools.checkpoint.reader import Memo, header_of
from load_doctor.tools.checkpoint.records import Provenance, read_provenance
from load_doctor.tools.checkpoint.source import Source
from load_doctor.tools.checkpoint.weights import (
    INDEXES,
    Damage,
    Tensor,
    WeightFile,
    format_of,
    is_gguf,
    lfs_pointer,
)
from load_doctor.tools.checkpoint.weights import SHARD as SHARD
from load_doctor.tools.domain.change import (
    Change,
    CheckpointChange,
    FetchFile,
    GatherWeights,
    LinkFile,
    TensorChange,
)

Depth = Literal["headers", "sample", "deep"]
_T = TypeVar("_T")


@dataclass(frozen=True, eq=False, repr=False)
class Checkpoint:
    source: Source
    files: Files
    depth: Depth = "sample"
    preferred: str | None = None
    """The weight format that the command asks for."""
    origin_hint: str | None = None
    progress: Callable[[int, int], None] = lambda done, total: None
    """Called with the bytes hashed so far and the total."""
    memo: Memo = field(default_factory=dict)

    def document(self, name: str) -> Document:
        entry = self.files.get(name)
        if entry is None:
            return Document(known=False)
        return self.once(("document", entry.key), lambda: read_document(entry))

    def header(self, name: str) -> WeightFile:
        """The header of any file in the folder, whether or not the engine would load it."""
        return header_of(name, self.files[name], self.memo)

    def read(self, name: str, start: int = 0, length: int = 1 << 20) -> bytes:
        """Empty if the file is absent, unreadable or only on the Hub."""
        entry = self.files.get(name)
        with suppress(OSError):
            if entry and not entry.remote:
                key = ("bytes", entry.key, start, length)
                return self.once(key, lambda: entry.read(start, length))
        return b""

    @property
    def unchanged(self) -> "Checkpoint":
        """Every file of the folder, as it is before any change."""
        return replace(self, files=self.source.files)

    def after(self, changes: Iterable[Change], fetched: Mapping[str, Path] = {}) -> "Checkpoint":
        """The view with more changes made. `fetched` has the files that were already downloaded."""
        view = self
        for change in changes:
            if isinstance(change, FetchFile) and change.file in fetched:
                change = LinkFile(file=change.file, source=str(fetched[change.file]))
            if isinstance(change, CheckpointChange):
                view = view._changed(change)
        return view

    def _changed(self, change: CheckpointChange) -> "Checkpoint":
        from load_doctor.tools.checkpoint.view import edited, final_name

        loaded = self.loaded if isinstance(change, TensorChange) else []
        key = (
            "view",
            change.model_dump_json(),
            *loaded,
            *((n, e.key) for n, e in self.files.items()),
        )
        files = self.once(key, lambda: edited(self.files, loaded, change, self.memo))
        file = final_name(self.source.file or "", [change]) or None
        return replace(self, source=replace(self.source, file=file), files=files)

    def lineage(self, tensor: str) -> Lineage:
        """The stored tensors that a tensor of this view is made from."""
        return lineage_of(self.files[self.tensors[tensor].file], tensor)

    def once(self, key: object, compute: Callable[[], _T]) -> _T:
        if key not in self.memo:
            self.memo[key] = compute()
        found: _T = self.memo[key]
        return found

    @property
    def config(self) -> dict[str, Any]:
        """Empty for a GGUF file, which holds its own config and ignores config.json."""
        own = self.source.file and self.format == "gguf"
        return {} if own else self.document("config.json").data

    @cached_property
    def format(self) -> str | None:
        if self.source.file:
            entry = self.files.get(self.source.file, CheckpointFile(0))
            return "gguf" if is_gguf(entry) else format_of(self.source.file)
        present: set[str | None] = {format_of(name) for name in self.files}
        present |= {
            kind for kind, index in INDEXES.items() if not present - {None} and index in self.files
        }
        preference = (self.preferred, "safetensors", "pickle", "gguf")
        return next((kind for kind in preference if kind and kind in present), None)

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
        """Whether it is in Mistral's format, with its own tensor names and params.json."""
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
        if not any(self.files[name].remote for name in self.candidates):
            return {name: self.header(name) for name in self.candidates}
        from concurrent.futures import ThreadPoolExecutor

        with ThreadPoolExecutor(16) as pool:
            return dict(zip(self.candidates, pool.map(self.header, self.candidates), strict=True))

    @cached_property
    def tensors(self) -> dict[str, Tensor]:
        return {k: t for name in self.loaded for k, t in self.weights[name].tensors.items()}

    @cached_property
    def absent(self) -> list[str]:
        """Weight files that are missing, judging by the index or by the shard numbers."""
        named = {file for file in self.index.values() if "/" not in file}
        if self.format == "gguf":
            # A merged file may keep the name of its first part.
            stated = [self.weights[name].metadata for name in self.loaded]
            if all(metadata and not metadata.get("split.count") for metadata in stated):
                return []
        if not named:
            shards = filter(None, map(SHARD.fullmatch, self.loaded))
            for stem, count, suffix in {m.group("stem", "count", "suffix") for m in shards}:
                first = 0 if f"{stem}-{0:05d}-of-{count}{suffix}" in self.files else 1
                numbers = range(first, first + min(int(count), 10_000))
                present = sum(n.startswith(stem) and n.endswith(count + suffix) for n in self.files)
                if present < len(numbers):
                    named |= {f"{stem}-{number:05d}-of-{count}{suffix}" for number in numbers}
        return sorted(named - self.files.keys())

    @cached_property
    def complete(self) -> bool:
        """Whether every header was read, so that a name not in `tensors` is really missing."""
        files = [self.weights[name] for name in self.loaded]
        index = self.document(self.index_name) if self.index_name else Document()
        sound = all(file.known and not file.damage for file in files)
        return bool(files) and sound and not self.absent and index.known and not index.damage

    @cached_property
    def provenance(self) -> Provenance:
        def read() -> Provenance:
            found = read_provenance(self.source.root) if self.source.root else Provenance()
            for name, entry in self.source.files.items():
                with suppress(OSError):
                    if pointer := lfs_pointer(entry):
                        found.records[name] = pointer
            return found

        return self.once(("provenance", self.source.root), read)

    @property
    def origin(self) -> Origin | None:
        """The Hub repository that a hash or revision proves these weights came from."""
        key = ("origin", self.source.reference, self.base_name)
        hints = [hint for hint in (self.origin_hint, self.base_name) if hint]
        return self.once(key, lambda: find_origin(self.source, self.provenance, hints))

    @property
    def recorded(self) -> list[str]:
        """The files that the download recorded or its origin lists, present or not."""
        return list({**self.provenance.records, **(self.origin.records if self.origin else {})})

    @property
    def base_name(self) -> str | None:
        """The model that this one started from, which need not have the same weights."""
        adapter = self.document("adapter_config.json").data.get("base_model_name_or_path")
        name = adapter or self.config.get("_name_or_path")
        return name if isinstance(name, str) and name else None

    @cached_property
    def base(self) -> Origin | None:
        name = self.origin_hint or self.base_name or ""
        is_id = re.fullmatch(r"\w[\w.-]*/[\w.-]+", name)
        return published(self.source.hub, name, None) if is_id else None

    @cached_property
    def published_config(self) -> dict[str, Any]:
        """The config that was published with exactly these weights; empty if there is none."""
        origin = None if self.integrity.edited else self.origin
        entry = origin.entry("config.json") if origin else None
        return read_document(entry).data if entry else {}

    @cached_property
    def integrity(self) -> Integrity:
        records = self.provenance.records
        inspection = Inspection(self.depth, records, lambda: self.origin, self.progress)
        stored = (self.files[name].made_from or {name: self.files[name]} for name in self.loaded)
        originals = {name: e for files in stored for name, e in files.items() if e.path}

        def read() -> Integrity:
            headers = {name: header_of(name, e, self.memo) for name, e in originals.items()}
            return examine(originals, headers, inspection)

        return self.once(("integrity", *((n, e.path) for n, e in originals.items())), read)

    @cached_property
    def damage(self) -> Mapping[str, Damage]:
        """The damaged ones among the weight files that the engine would read."""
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
        """Whether two tensors start with the same values, up to rounding between float types."""
        raw = [self._first_bytes(tensor, 1 << 16) for tensor in (one, other)]
        if one.dtype == other.dtype:
            return raw[0] == raw[1]
        pairs = zip(floats(one.dtype, raw[0]), floats(other.dtype, raw[1]), strict=False)
        return all(math.isclose(a, b, rel_tol=0.01, abs_tol=1e-6) for a, b in pairs)

    @cached_property
    def base_folders(self) -> list[Path]:
        root, name = self.source.root, self.base_name
        return neighbours.base_folders(root, name, self.source.hub) if root and name else []

    @cached_property
    def twins(self) -> list[Path]:
        """Other folders on this machine that hold the same intact weight files."""
        root, files = self.source.root, self.unchanged
        intact = {
            n: files.files[n] for n in files.loaded if files.files[n].path and n not in files.damage
        }
        return self.once(
            ("twins", root), lambda: neighbours.twins(root, self.source.hub, intact) if root else []
        )

    @cached_property
    def annexes(self) -> list[Path]:
        absent = (
            self.absent
            if self.candidates or self.index
            else ["model.safetensors", "pytorch_model.bin"]
        )
        return neighbours.annexes(self.source.root, absent) if self.source.root else []

    @cached_property
    def relatives(self) -> dict[Path, Files]:
        """Folders that may hold this model's config and tokenizer, the closest relative first."""
        root = self.source.root
        same_run = neighbours.same_run(root) if root else []
        folders = (*self.twins, *same_run, *self.base_folders, *self.annexes)
        return {folder: neighbours.listed(folder) for folder in folders}

    @cached_property
    def training_save(self) -> GatherWeights | None:
        """A trainer's save in this folder, unless the engine has weights that it can load."""
        root = self.source.root
        if root is None or self.source.file or self.source.problem or self.format == "gguf":
            return None
        if any(entry.content or entry.awaited for entry in self.files.values()):
            return None
        empty = sum(tensor.shape == (0,) for tensor in self.tensors.values()) > 1
        read = (name for name in self.loaded if not name.endswith(".pth") or self.native)
        if any(self.weights[name].known or self.files[name].remote for name in read) and not empty:
            return None
        from load_doctor.tools.checkpoint.training.saves import find_save

        return self.once(("training save", root), lambda: find_save(root))

    def writable(self, name: str) -> bool:
        entry = self.source.files.get(name) or CheckpointFile(0)
        return entry.path is not None and os.access(entry.path.resolve().parent, os.W_OK)

    def path(self, name: str) -> Path | None:
        return self.source.root / name if self.source.root else None
