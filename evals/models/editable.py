"""A working copy of a safetensors checkpoint, with methods that edit or damage it."""

import hashlib
import json
import shutil
import time
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from load_doctor.tools.checkpoint.files import CheckpointFile
from load_doctor.tools.checkpoint.formats import safetensors

INDEX = "model.safetensors.index.json"


class Stored(NamedTuple):
    dtype: str
    shape: tuple[int, ...]
    data: bytes


def write_safetensors(path: Path, tensors: Mapping[str, Stored]) -> None:
    header: dict[str, object] = {"__metadata__": {"format": "pt"}}
    offset = 0
    for name, (dtype, shape, data) in tensors.items():
        header[name] = {
            "dtype": dtype,
            "shape": shape,
            "data_offsets": [offset, offset + len(data)],
        }
        offset += len(data)
    encoded = json.dumps(header).encode()
    encoded += b" " * (-len(encoded) % 8)
    with path.open("wb") as file:
        file.write(len(encoded).to_bytes(8, "little") + encoded)
        file.writelines(tensor.data for tensor in tensors.values())


@dataclass(frozen=True)
class Copy:
    path: Path

    @classmethod
    def of(cls, source: Path, path: Path) -> "Copy":
        shutil.copytree(source, path, copy_function=shutil.copyfile)
        return cls(path)

    @property
    def weight_files(self) -> list[Path]:
        return sorted(self.path.glob("*.safetensors"))

    def edit_json(self, name: str, *remove: str, **values: Any) -> None:
        data = json.loads((self.path / name).read_bytes()) | values
        kept = {key: value for key, value in data.items() if key not in remove}
        (self.path / name).write_text(json.dumps(kept, indent=2) + "\n")

    def edit_config(self, *remove: str, **values: Any) -> None:
        self.edit_json("config.json", *remove, **values)

    def tensors(self) -> dict[str, Stored]:
        return dict(self._each_tensor())

    def _each_tensor(self) -> Iterator[tuple[str, Stored]]:
        for path in self.weight_files:
            entry = CheckpointFile.of_path(path)
            for name, t in safetensors.read(path.name, entry).tensors.items():
                yield name, Stored(t.dtype, t.shape, entry.read(t.start, t.end - t.start))

    def save(self, tensors: Mapping[str, Stored], shards: int | None = None) -> None:
        """Save like `save_pretrained`, by default with the current number of shards."""
        count, names = shards or max(1, len(self.weight_files)), list(tensors)
        for old in (*self.weight_files, self.path / INDEX):
            old.unlink(missing_ok=True)
        if count == 1:
            write_safetensors(self.path / "model.safetensors", tensors)
            return
        placed: dict[str, str] = {}
        for number in range(count):
            file = f"model-{number + 1:05d}-of-{count:05d}.safetensors"
            part = names[number * len(names) // count : (number + 1) * len(names) // count]
            write_safetensors(self.path / file, {name: tensors[name] for name in part})
            placed |= dict.fromkeys(part, file)
        (self.path / INDEX).write_text(json.dumps({"metadata": {}, "weight_map": placed}))

    def reshard(self, shards: int) -> None:
        self.save(self.tensors(), shards)

    def rename(self, new_name: Callable[[str], str | None]) -> None:
        """A tensor whose new name is None is dropped."""
        self.save({new: t for old, t in self.tensors().items() if (new := new_name(old))})

    def add(self, tensors: Mapping[str, Stored]) -> None:
        self.save(self.tensors() | dict(tensors))

    def record_download(self, commit: str) -> None:
        """Write the metadata that `hf download --local-dir` leaves: the commit and file hashes."""
        notes = self.path / ".cache/huggingface/download"
        notes.mkdir(parents=True, exist_ok=True)
        for file in filter(Path.is_file, self.path.iterdir()):
            data = file.read_bytes()
            blob = hashlib.sha1(b"blob %d\0" % len(data) + data)
            digest = hashlib.sha256(data) if file.suffix in (".safetensors", ".gguf") else blob
            text = f"{commit}\n{digest.hexdigest()}\n{time.time()}\n"
            (notes / f"{file.name}.metadata").write_text(text)

    def truncate(self, name: str, fraction: float = 0.6) -> None:
        with (self.path / name).open("r+b") as file:
            file.truncate(int((self.path / name).stat().st_size * fraction))

    def overwrite(self, name: str, at: float, data: bytes) -> None:
        """Overwrite bytes in place. `at` is a fraction of the file's length."""
        size = (self.path / name).stat().st_size
        with (self.path / name).open("r+b") as file:
            start = file.seek(int(size * at))
            file.write(data[: size - start])

    def leave_lfs_pointer(self, name: str) -> None:
        data = (self.path / name).read_bytes()
        digest = hashlib.sha256(data).hexdigest()
        pointer = (
            f"version https://git-lfs.github.com/spec/v1\noid sha256:{digest}\nsize {len(data)}\n"
        )
        (self.path / name).write_text(pointer)
