"""Matches the spare tensors of one layer with its missing ones, by role and shape."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from typing import NamedTuple

from load_doctor.knowledge.models.tensor_names import (
    FUSED,
    LAYER,
    Name,
    block_of,
    is_of_other_model,
    roles_of,
)


class Slot(NamedTuple):
    """A tensor, or the same tensor of several experts."""

    name: Name
    shape: tuple[int, ...]
    """Of one expert."""
    experts: tuple[int, ...] = ()
    packed: bool = False
    """Whether the experts lie along the first axis of one tensor."""
    plain: bool = True
    """False for packed integers, which cannot be transposed."""

    @property
    def roles(self) -> frozenset[str]:
        return roles_of(self.name.module)

    @property
    def parent(self) -> str:
        return self.name.module.rpartition(".")[0]

    @property
    def is_matrix(self) -> bool:
        return self.plain and len(self.shape) == 2 and self.name.kind == "weight"


@dataclass(frozen=True)
class Move:
    read: tuple[Slot, ...]
    write: tuple[Slot, ...]
    role: str = ""
    """The role that the names on both sides give it. Empty if only the shapes agree."""
    transpose: bool = False
    axis: int = 0
    reshape: bool = False
    tied: bool = False
    """Whether another tensor fitted equally well."""

    @property
    def score(self) -> tuple[bool, bool, float]:
        one, other = (
            slots[0].name.module.rpartition(LAYER)[2] for slots in (self.read, self.write)
        )
        alike = SequenceMatcher(None, one, other).ratio()
        # A faint resemblance of two names is chance, and leaves the order of the tensors to decide.
        return bool(self.role), not self.transpose, alike if alike > 0.85 or self.role else 0


def match(spare: Sequence[Slot], wanted: Sequence[Slot], *, reverse: bool = False) -> list[Move]:
    """The best moves that use no tensor twice. `reverse` settles ties the other way."""
    found = [
        move
        for move in _possible(spare[::-1] if reverse else spare, wanted)
        if not is_of_other_model(move.read[0].name.module, move.write[0].name.module)
    ]
    scores = {move: move.score for move in found}
    found.sort(key=scores.__getitem__, reverse=True)
    chosen = []
    while found:
        best, *rest = found
        rivals = [m for m in rest if set(m.read) & set(best.read) or set(m.write) & set(best.write)]
        ties = [move for move in rivals if scores[move] == scores[best]]
        # Two whole copies of a model would both pass a launch, so the choice is the user's.
        if not any(m.read != best.read and _last_word(m) == _last_word(best) for m in ties):
            chosen.append(replace(best, tied=bool(ties)))
        found = [move for move in rest if move not in rivals]
    return chosen


def _last_word(move: Move) -> str:
    return move.read[0].name.module.rpartition(".")[2]


def refit(stored: Slot, shape: tuple[int, ...]) -> Move | None:
    """For a tensor that has the right name and the wrong shape."""
    move = Move((stored,), (stored._replace(shape=shape),), min(stored.roles, default="same"))
    if stored.is_matrix and stored.shape[::-1] == shape:
        return replace(move, transpose=True)
    return (
        replace(move, reshape=True) if stored.plain and _same_order(stored.shape, shape) else None
    )


def _same_order(stored: tuple[int, ...], wanted: tuple[int, ...]) -> bool:
    """Whether a reshape is all it takes: axes of length 1, or a flattened parameter."""
    one, other = ([length for length in shape if length != 1] for shape in (stored, wanted))
    return bool(wanted) and (one == other or one == [math.prod(wanted)])


def _possible(spare: Sequence[Slot], wanted: Sequence[Slot]) -> Iterator[Move]:
    for target in wanted:
        for source in (slot for slot in spare if _may_be(slot, target)):
            role = min(source.roles & target.roles, default="")
            if source.roles and target.roles and not role:
                continue
            move = Move((source,), (target,), role)
            if source.shape == target.shape:
                yield move
            elif source.is_matrix and source.shape[::-1] == target.shape:
                yield replace(move, transpose=True)
            elif role and source.plain and _same_order(source.shape, target.shape):
                yield replace(move, reshape=True)
    for role, parts in FUSED.items():
        for family in _families(wanted, parts):
            for whole in (
                s for s in spare if _may_be(s, family[0]) and (role in s.roles or not s.roles)
            ):
                yield from _fusing(Move((whole,), family, role * bool(whole.roles)), whole, family)
        for family in _families(spare, parts):
            for whole in (s for s in wanted if _may_be(family[0], s) and role in s.roles):
                yield from _fusing(Move(family, (whole,), role), whole, family)


def _may_be(source: Slot, target: Slot) -> bool:
    blocks = {block_of(slot.name.module) for slot in (source, target)} - {""}
    return (source.name.kind, source.experts) == (target.name.kind, target.experts) and len(
        blocks
    ) < 2


def _families(slots: Sequence[Slot], parts: Sequence[str]) -> Iterator[tuple[Slot, ...]]:
    """Sibling tensors that have the given roles, in that order."""
    for first in (slot for slot in slots if parts[0] in slot.roles):
        siblings = [
            s for s in slots if s.parent == first.parent and _may_be(s, first) and s != first
        ]
        rest = [[slot for slot in siblings if part in slot.roles] for part in parts[1:]]
        if all(len(found) == 1 for found in rest):
            yield (first, *(found[0] for found in rest))


def _fusing(move: Move, whole: Slot, family: Sequence[Slot]) -> Iterator[Move]:
    for axis in range(min(len(slot.shape) for slot in family)):
        if len({(*slot.shape[:axis], *slot.shape[axis + 1 :]) for slot in family}) > 1:
            continue
        first, total = family[0].shape, sum(slot.shape[axis] for slot in family)
        joined = (*first[:axis], total, *first[axis + 1 :])
        if joined == whole.shape:
            yield replace(move, axis=axis)
        elif joined == whole.shape[::-1] and all(slot.is_matrix for slot in move.read):
            # A recipe transposes first, so its axis is counted in the shapes that it writes.
            yield replace(move, transpose=True, axis=axis if whole in move.read else 1 - axis)
