"""Writes a view of a checkpoint to a folder that an engine can open, without copying weights."""

import json
from pathlib import Path

from load_doctor.tools.checkpoint.weights import WeightFile
from load_doctor.tools.rehearsal.launch import Launch


def write_view(launch: Launch, folder: Path) -> None:
    """Python files are left out, so that no setting can make the engine run them."""
    checkpoint = launch.checkpoint
    folder.mkdir(parents=True)
    for name, entry in launch.documents.items():
        if Path(name).name != name:
            continue
        if entry.path:
            (folder / name).symlink_to(entry.path.absolute())
        else:
            (folder / name).write_bytes(entry.read())
    for name in checkpoint.candidates:
        _write_header(checkpoint.weights[name], folder / Path(name).name)
    # Pooling heads and the like are in subfolders.
    for child in checkpoint.source.root.iterdir() if checkpoint.source.root else ():
        if child.is_dir() and not child.name.startswith(".") and not (folder / child.name).exists():
            (folder / child.name).symlink_to(child.absolute())


def write_gguf_view(launch: Launch, folder: Path) -> None:
    for name in launch.checkpoint.loaded:
        entry, path = launch.checkpoint.files[name], folder / Path(name).name
        if entry.path:
            path.symlink_to(entry.path.absolute())
            continue
        tensors = launch.checkpoint.weights[name].tensors.values()
        with path.open("wb") as file:
            file.write(entry.read(0, min((tensor.start for tensor in tensors), default=entry.size)))
            file.truncate(entry.size)


def _write_header(weights: WeightFile, path: Path) -> None:
    """A sparse file: safetensors insists that a file is as long as its header says."""
    header, end = {}, 0
    for name, tensor in weights.tensors.items():
        start, end = end, end + tensor.end - tensor.start
        header[name] = {"dtype": tensor.dtype, "shape": tensor.shape, "data_offsets": [start, end]}
    encoded = json.dumps(header).encode()
    with path.open("wb") as file:
        if weights.format == "safetensors":
            file.truncate(file.write(len(encoded).to_bytes(8, "little") + encoded) + end)
