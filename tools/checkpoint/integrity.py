"""Checks the content of structurally valid weight files, by hash and by sampling."""

import os
import threading
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import groupby
from pathlib import Path

from load_doctor.tools.checkpoint.files import CheckpointFile
from load_doctor.tools.checkpoint.hub import Record
from load_doctor.tools.checkpoint.origin import Origin
from load_doctor.tools.checkpoint.payload import sample_payload
from load_doctor.tools.checkpoint.records import digest_of
from load_doctor.tools.checkpoint.weights import Damage, WeightFile

PROBES = {"sample": 4_000, "deep": 200_000}
QUICK_HASH_BYTES = 512 << 20
"""Up to this much is hashed even in a quick check."""
COMPARED_TENSORS = 48


@dataclass(frozen=True, eq=False, repr=False)
class Inspection:
    depth: str
    records: Mapping[str, Record]
    origin: Callable[[], Origin | None]
    progress: Callable[[int, int], None]


@dataclass
class Integrity:
    damage: dict[str, Damage] = field(default_factory=dict)
    edited: list[str] = field(default_factory=list)
    """Valid files that replaced the downloaded ones, as after a fine-tune or a merge."""
    confirmed: list[str] = field(default_factory=list)
    """Files that have their recorded hash."""


def examine(
    files: Mapping[str, CheckpointFile], weights: Mapping[str, WeightFile], inspection: Inspection
) -> Integrity:
    found = Integrity()
    sound = {n: e.path for n, e in files.items() if e.path and not weights[n].damage}
    if inspection.depth == "headers" or not sound:
        return found
    total = sum(files[name].size for name in sound)
    recorded = {name: path for name, path in sound.items() if name in inspection.records}
    hashed = recorded if inspection.depth == "deep" or total <= QUICK_HASH_BYTES else {}
    digests = _hash_all(hashed, inspection)
    for name, path in sound.items():
        record = inspection.records.get(name)
        if record and digests.get(name) == record.digest:
            found.confirmed.append(name)
            continue
        stride = total // PROBES[inspection.depth]
        damage = sample_payload(path, weights[name].tensors, stride)
        if record and not damage and name in digests:
            if _was_saved_over(name, files[name], weights[name], record, inspection):
                found.edited.append(name)
                continue
            hashes = f"{digests[name][:12]}, and {record.where} says {record.digest[:12]}"
            damage = Damage(
                "wrong-bytes", f"has the right length and wrong bytes: its hash is {hashes}"
            )
        elif record and not damage and record.size not in (None, files[name].size):
            found.edited.append(name)
        if damage:
            found.damage[name] = damage
    return found


def _hash_all(paths: Mapping[str, Path], inspection: Inspection) -> dict[str, str]:
    total, done = sum(path.stat().st_size for path in paths.values()), 0
    lock, cancelled = threading.Lock(), threading.Event()

    def advance(count: int) -> None:
        nonlocal done
        if cancelled.is_set():
            raise InterruptedError
        with lock:
            done += count
            inspection.progress(done, total)

    def digest(name: str) -> str:
        return digest_of(paths[name], inspection.records[name].digest, advance)

    if len(paths) <= 1:
        return {name: digest(name) for name in paths}
    from concurrent.futures import ThreadPoolExecutor

    with ThreadPoolExecutor(min(16, os.cpu_count() or 1)) as pool:
        try:
            return dict(zip(paths, pool.map(digest, paths), strict=True))
        finally:
            cancelled.set()


def _was_saved_over(
    name: str, entry: CheckpointFile, stored: WeightFile, record: Record, inspection: Inspection
) -> bool:
    """Tell the user's own weights, which must not be downloaded over, from a damaged download.

    Damage is one contiguous range or a few flipped bits. Training changes whole tensors.
    """
    if record.size not in (None, entry.size):
        return True
    if record.noted_at and entry.path and entry.path.stat().st_mtime <= record.noted_at:
        return False
    origin = inspection.origin()
    theirs = origin.entry(name) if origin else None
    # Offline, the published file's size is unknown, and there is nothing to compare with.
    if theirs is None or not theirs.size:
        return False
    if theirs.size != entry.size:
        return True
    matrices = [t for t in stored.tensors.values() if len(t.shape) > 1 and t.end - t.start > 1024]
    matrices.sort(key=lambda tensor: tensor.start)
    if theirs.remote and len(matrices) > COMPARED_TENSORS:
        half = COMPARED_TENSORS // 2
        matrices = matrices[:half] + matrices[-half:]
    with suppress(OSError):
        changed = [
            all(entry.read(at, 512) != theirs.read(at, 512) for at in (t.start, t.end - 512))
            for t in matrices
        ]
        stretches = sum(differs for differs, _ in groupby(changed))
        return stretches > 1 or (bool(changed) and all(changed))
    return False
