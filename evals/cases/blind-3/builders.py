"""Helpers that several cases of this set share."""

from pathlib import Path

import kit
import numpy as np


def write_splits(fields, parts, stem="model"):
    """Write one GGUF per dict of tensors, as gguf-split would, and return the paths."""
    paths = []
    for number, part in enumerate(parts):
        split = {
            "general.architecture": fields["general.architecture"],
            "split.no": np.uint16(number),
            "split.count": np.uint16(len(parts)),
            "split.tensors.count": np.int32(sum(map(len, parts))),
        }
        paths.append(kit.MODEL / f"{stem}-{number + 1:05}-of-{len(parts):05}.gguf")
        kit.write_gguf(paths[-1], split if number else fields | split, part)
    return paths


def deal(tensors, count):
    """Cut a dict of tensors into runs of about the same length."""
    runs = np.array_split(list(tensors), count)
    return [{str(name): tensors[name] for name in run} for run in runs]


def write_index(parts):
    """Write the safetensors index for these shards and return their file names."""
    names = [f"model-{n + 1:05}-of-{len(parts):05}.safetensors" for n in range(len(parts))]
    index = {
        "metadata": {"total_size": sum(a.nbytes for part in parts for a in part.values())},
        "weight_map": {key: name for name, part in zip(names, parts, strict=False) for key in part},
    }
    kit.write_json(kit.MODEL / "model.safetensors.index.json", index)
    return names


def shard(count):
    """Replace model.safetensors with shards and their index."""
    parts = deal(kit.load(), count)
    for name, part in zip(write_index(parts), parts, strict=False):
        kit.save(part, kit.MODEL / name)
    kit.WEIGHTS.unlink()


def replace_bytes(path, data):
    """Write a file without following a link that may stand in its place."""
    Path(path).unlink(missing_ok=True)
    Path(path).write_bytes(data)
