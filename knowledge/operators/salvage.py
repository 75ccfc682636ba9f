"""Weight files whose tensors are all there: mislabelled, in slices, with a tail, or big-endian."""

import re
import sys
from collections.abc import Iterator
from contextlib import suppress

from load_doctor.knowledge.operators import operator
from load_doctor.knowledge.operators.files import edit_files
from load_doctor.tools.checkpoint.formats.gguf import BIG_ENDIAN
from load_doctor.tools.checkpoint.gguf_source import slice_order
from load_doctor.tools.checkpoint.weights import INDEXES
from load_doctor.tools.domain.change import (
    Change,
    CutFile,
    HideFile,
    JoinFiles,
    RenameFiles,
    SwapByteOrder,
)
from load_doctor.tools.domain.errors import DoctorError
from load_doctor.tools.domain.findings import Fix, Safety
from load_doctor.tools.facts import Facts

_SLICE = re.compile(r"(.+\.(?:safetensors|bin))[._-](?:part)?[._-]?(?:\d+(?:of\d+)?|[a-z]{2})")


@operator
def salvage_weights(facts: Facts) -> list[Fix]:
    """Correct a weight file's suffix, join its slices, or cut off stray bytes at its end."""
    checkpoint = facts.checkpoint
    if checkpoint.source.file:
        return _byte_order(facts)
    views = (
        (checkpoint.after(changes), summary, changes, safety)
        for summary, changes, safety in _ways(facts)
        if changes
    )
    return [
        edit_files(summary, changes, safety)
        for view, summary, changes, safety in views
        if view.complete and not view.damage
    ]


def _byte_order(facts: Facts) -> list[Fix]:
    names = [
        name for name, damage in facts.checkpoint.damage.items() if damage.detail == BIG_ENDIAN
    ]
    changes = [SwapByteOrder(file=name) for name in names]
    with suppress(DoctorError):
        if changes and sys.byteorder == "little" and facts.checkpoint.after(changes).complete:
            return [edit_files("Write a little-endian copy; no value changes", changes)]
    return []


def _ways(facts: Facts) -> Iterator[tuple[str, list[Change], Safety]]:
    checkpoint = facts.checkpoint
    malformed = [
        name
        for name in checkpoint.loaded
        if (d := checkpoint.weights[name].damage) and d.kind == "malformed"
    ]
    other = {".safetensors": ".bin", ".bin": ".safetensors"}
    names = {
        n: n.removesuffix(old) + new
        for n in malformed
        for old, new in other.items()
        if n.endswith(old)
    }
    names = {
        old: re.sub(r"^(pytorch_)?model", "pytorch_model" if new.endswith(".bin") else "model", new)
        for old, new in names.items()
    }
    indexes: list[Change] = [
        HideFile(file=name) for name in INDEXES.values() if name in checkpoint.files
    ]
    if names and len(names) == len(checkpoint.loaded):
        yield (
            "Give them the suffix of the format that they are in",
            [RenameFiles(names=names), *indexes],
            "safe",
        )
    slices: dict[str, list[str]] = {}
    for found in filter(None, map(_SLICE.fullmatch, sorted(checkpoint.files, key=slice_order))):
        if found[1] not in checkpoint.files:
            slices.setdefault(found[1], []).append(found[0])
    yield (
        "Join the slices",
        [JoinFiles(file=whole, slices=parts) for whole, parts in slices.items()],
        "safe",
    )
    # A download that was resumed at the wrong place has a tail too, and wrong bytes before it.
    ends = {
        n: max((t.end for t in checkpoint.weights[n].tensors.values()), default=0)
        for n in malformed
    }
    summary = "Cut off the stray bytes; no hash proves the rest intact, but the relaunch tests it"
    unrecorded = not ends.keys() & checkpoint.provenance.records.keys()
    yield (
        summary,
        [CutFile(file=name, size=end) for name, end in ends.items() if end and unrecorded],
        "tradeoff",
    )
