"""A file's tensors after edits, each with the byte ranges of the original that it consists of."""

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from load_doctor.tools.checkpoint.files import CheckpointFile
from load_doctor.tools.checkpoint.weights import Tensor

CHUNK = 8 << 20


class Piece(NamedTuple):
    tensor: Tensor
    spans: tuple[tuple[int, int], ...]
    text: str | None = None
    """Replaces the stored content."""

    @property
    def size(self) -> int:
        return self.tensor.end - self.tensor.start

    def content(self, entry: CheckpointFile) -> Iterator[bytes]:
        if self.text is not None:
            yield self.text.encode()
            return
        for start, end in self.spans:
            yield from (entry.read(at, min(CHUNK, end - at)) for at in range(start, end, CHUNK))


def pieces_of(stored: Mapping[str, Tensor], entry: CheckpointFile) -> dict[str, Piece]:
    pieces = {name: Piece(t, ((t.start, t.end),)) for name, t in stored.items()}
    for edit in entry.edits:
        dropped = set(edit.drop)
        pieces = {
            edit.rename.get(name, name): piece._replace(text=edit.texts.get(name, piece.text))
            for name, piece in pieces.items()
            if name not in dropped
        }
        for name in [name for name in edit.split if name in pieces]:
            pieces |= _split(pieces.pop(name).tensor, edit.split[name])
        for name, members in edit.stack.items():
            if all(member in pieces for member in members):
                pieces[name] = _stacked([pieces.pop(member) for member in members])
    return pieces


def _split(whole: Tensor, shapes: Mapping[str, Sequence[int]]) -> dict[str, Piece]:
    pieces, start = {}, whole.start
    for name, shape in shapes.items():
        end = start + (whole.end - whole.start) * math.prod(shape) // math.prod(whole.shape)
        part = whole._replace(shape=tuple(shape), start=start, end=end)
        pieces[name], start = Piece(part, ((start, end),)), end
    return pieces


def _stacked(members: Sequence[Piece]) -> Piece:
    """The members need not be adjacent, so `end` of the result only encodes its size."""
    first, size = members[0].tensor, sum(member.size for member in members)
    whole = first._replace(shape=(len(members), *first.shape), end=first.start + size)
    return Piece(whole, tuple(span for member in members for span in member.spans))
