"""Folders on this machine that may hold files of the same model."""

import os
import re
from collections.abc import Collection
from contextlib import suppress
from itertools import islice
from pathlib import Path

from load_doctor.tools.checkpoint.files import CheckpointFile, Files
from load_doctor.tools.checkpoint.hub import REPO_ID, Hub
from load_doctor.tools.checkpoint.source import is_checkpoint, list_folder
from load_doctor.tools.checkpoint.weights import format_of

MOST_FOLDERS = 200
_CACHE = r"(?i)cache|hub|hugging|hf|^models(--|$)"
_CACHE_DEPTH = 4
"""As in .cache/huggingface/hub/models--OWNER--NAME."""
_STEP = (
    r"(checkpoint|ckpt|global_step|step|epoch|iter|final|best|last|merged|actor|pytorch_model).*"
)
_NUMBERED = r"(checkpoint|ckpt|global_step|step|epoch|iter)[-_]?\d+"
_SAMPLES, _SAMPLE = 256, 512
_PART = re.compile(r"huggingface|hf(_model)?|tokenizer|processor")


def listed(folder: Path) -> Files:
    with suppress(OSError):
        return list_folder(folder)
    return {}


def subfolders(folder: Path) -> list[Path]:
    with suppress(OSError), os.scandir(folder) as entries:
        found = (Path(e.path) for e in entries if not e.name.startswith(".") and e.is_dir())
        return sorted(islice(found, MOST_FOLDERS))
    return []


def caches_near(root: Path) -> list[Path]:
    """Folders that may hold the blobs of a snapshot that was moved, or copied out of its cache."""
    around = [root, *root.absolute().parents[:2]]
    found, level = list(around), around
    for _ in range(_CACHE_DEPTH):
        inside = (child for folder in level for child in folder.glob("*"))
        level = [child for child in inside if re.search(_CACHE, child.name) and child.is_dir()]
        found += level
    return found


def same_run(root: Path) -> list[Path]:
    """Where the trainer that saved `root` also writes: below it, above it, and its other steps."""
    root = Path(os.path.normpath(root))
    folders = [folder for folder in subfolders(root) if _PART.fullmatch(folder.name)]
    folders += [folder for folder in subfolders(root) if re.fullmatch(_NUMBERED, folder.name)][-1:]
    step = root
    while re.fullmatch(_STEP, step.name):
        beside = [
            f
            for f in subfolders(step.parent)
            if re.fullmatch(_NUMBERED, f.name) or _PART.fullmatch(f.name)
        ]
        folders += [step.parent, *[folder for folder in reversed(beside) if folder != step][:4]]
        step = step.parent
    return folders


def base_folders(root: Path, name: str, hub: Hub) -> list[Path]:
    """The base model by its recorded path or Hub id, or in a folder of that name nearby."""
    with suppress(OSError, ValueError):
        above = [root.parent, root.parent.parent, Path.cwd()]
        guesses = [folder / part for part in (name, Path(name).name) for folder in above]
        snapshot = hub.snapshot(name, None) if REPO_ID.fullmatch(name) else None
        guesses.insert(len(above), snapshot or root)
        found = (Path(os.path.normpath(f)) for f in guesses if f.is_dir() and not f.samefile(root))
        return sorted(dict.fromkeys(found), key=lambda folder: not is_checkpoint(folder))[:1]
    return []


def around(root: Path, hub: Hub) -> list[Path]:
    """The folders below, above and beside a checkpoint, and the snapshots of the Hub cache."""
    root = Path(os.path.normpath(root))
    below = subfolders(root)
    near = [
        *below,
        *(f for folder in below for f in subfolders(folder)),
        root.parent,
        *subfolders(root.parent),
    ]
    cached = (f for repo in subfolders(hub.cache) for f in subfolders(repo / "snapshots"))
    return [folder for folder in dict.fromkeys([*near[:MOST_FOLDERS], *cached]) if folder != root]


def twins(root: Path, hub: Hub, weights: Files) -> list[Path]:
    """Folders that hold the same bytes under these names, and so are copies of the same save."""

    def is_twin(folder: Path) -> bool:
        with suppress(OSError):
            theirs = {name: CheckpointFile.of_path(folder / name) for name in weights}
            return all(
                e.size == theirs[n].size and continues(e, theirs[n]) for n, e in weights.items()
            )
        return False

    return list(filter(is_twin, around(root, hub))) if weights else []


def annexes(root: Path, absent: Collection[str]) -> list[Path]:
    """The folders next to a checkpoint that hold no weights, other than the absent files."""
    root = Path(os.path.normpath(root))
    alone = not any(is_checkpoint(folder) for folder in subfolders(root.parent) if folder != root)
    beside = [folder for folder in subfolders(root.parent) if _PART.fullmatch(folder.name)]
    folders = [*subfolders(root), *[root.parent, *beside] * alone]
    return [f for f in folders if all(name in absent for name in listed(f) if format_of(name))]


def continues(part: CheckpointFile, whole: CheckpointFile) -> bool:
    """Whether samples of `part` are those of `whole`, wherever a download did not leave zeros."""
    places = range(0, part.size, max(_SAMPLE, part.size // _SAMPLES))
    samples = ((at, part.read(at, _SAMPLE)) for at in places)
    kept = [whole.read(at, len(data)) == data for at, data in samples if bytes(32) not in data]
    return len(kept) >= min(16, len(places)) > 0 and all(kept) and part.size * 8 >= whole.size
