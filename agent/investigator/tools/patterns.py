"""Tensor names folded over their numbers, so that a model of any depth fits on a page."""

import re
from collections.abc import Iterable, Iterator

from load_doctor.tools.checkpoint.checkpoint import Checkpoint
from load_doctor.tools.domain.rehearsal import Rehearsal

_NUMBER = re.compile(r"(?<=\.)\d+(?=\.)")


def folded(described: Iterable[tuple[str, str]]) -> Iterator[str]:
    """From names, each with its description. A pattern that skips numbers lists those it has."""
    groups: dict[tuple[str, str], list[str]] = {}
    for name, text in described:
        groups.setdefault((_NUMBER.sub("N", name), text), []).append(name)
    for (pattern, text), names in groups.items():
        numbers = sorted({int(match[0]) for name in names if (match := _NUMBER.search(name))})
        whole = numbers == list(range(len(numbers)))
        which = (
            ""
            if whole
            else f" (N = {', '.join(map(str, numbers[:8]))}{' ...' * (len(numbers) > 8)})"
        )
        yield f"{pattern} {text} x{len(names)}{which}" if names[1:] else f"{names[0]} {text}"


def stored(checkpoint: Checkpoint, text: str = "") -> Iterator[str]:
    tensors = checkpoint.tensors.items()
    return folded((name, f"{t.dtype} {list(t.shape)}") for name, t in tensors if text in name)


def verdict(rehearsal: Rehearsal, checkpoint: Checkpoint) -> Iterator[str]:
    """The engine's error, and the difference between the expected and the stored tensors."""

    def shape(name: str) -> list[int]:
        return list(checkpoint.tensors[name].shape) if name in checkpoint.tensors else []

    if refusal := rehearsal.refusal:
        yield f"the engine raises, at the stage {refusal.stage}: {refusal.type}: {refusal.message}"
        yield from (
            f"  at {f.file}:{f.line} in {f.function}: {f.code}" for f in refusal.frames[-4:]
        )
    elif rehearsal.passed:
        yield "the engine takes the flags, config and tokenizer, and every parameter is filled"
    elif not rehearsal.faults:
        yield f"not rehearsed: {rehearsal.why_not}"
    differences = {
        "missing": [(name, f"{list(wanted)}") for name, wanted in rehearsal.missing.items()],
        "wrong shape": [
            (name, f"{shape(name)}, needed as {list(wanted)}")
            for name, wanted in rehearsal.misshapen.items()
        ],
        "refused": [(name, f"{shape(name)}") for name in rehearsal.unexpected],
        "skipped": [(name, f"{shape(name)}") for name in rehearsal.ignored],
    }
    for kind, described in differences.items():
        yield from (f"{kind}: {line}" for line in folded(described))
