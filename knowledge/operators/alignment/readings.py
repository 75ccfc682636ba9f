"""The ways to regroup a checkpoint's tensors that fit the shapes, the most likely one first."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import combinations
from typing import Any, Literal, NamedTuple

from load_doctor.knowledge.models.leftovers import is_leftover
from load_doctor.knowledge.models.misfit import Misfit
from load_doctor.knowledge.models.tensor_names import EXPERT, LAYER, Name, numbered, parse
from load_doctor.knowledge.operators.alignment.matching import Move, Slot, match, refit
from load_doctor.tools.checkpoint.weights import FLOATS
from load_doctor.tools.domain.change import Recipe

Choice = Literal["ties", "rotary", "interleaving", "squares", "gate order"]
"""What shapes cannot tell. Each has a usual answer, and the opposite one."""
_CHOICES: tuple[Choice, ...] = ("ties", "rotary", "interleaving", "squares", "gate order")
_MOST = 4
_PACKED = r"expert|moe|switch_mlp|_exps"
_BY_HEAD = re.compile(r"query_key_value|linear_qkv|attention\.wqkv")
"""NeoX, Falcon, Megatron and InternLM2 store q, k and v together for each KV head."""
_IN_PAIRS = re.compile(r"\b(w[qk]|attn_[qk])$")
"""Meta's checkpoints and GGUF files of Llama rotate adjacent rows. Transformers rotates halves."""


class Heads(NamedTuple):
    kv_heads: int = 0
    size: int = 0
    llama: bool = False


@dataclass
class Reading:
    recipes: list[Recipe] = field(default_factory=list)
    choices: set[Choice] = field(default_factory=set)
    """Those that had to be made."""
    flipped: Sequence[Choice] = ()
    """Those that got the unusual answer."""
    by_shape: bool = False
    """Whether a tensor was placed without support from its name."""


def readings(misfit: Misfit, heads: Heads) -> Iterator[Reading]:
    if not (misfit.spare or misfit.misshapen or misfit.missing):
        return
    layers = _Layers(misfit)
    usual = layers.read(heads, ())
    if usual.recipes:
        choices = [choice for choice in _CHOICES if choice in usual.choices]
        others = [*combinations(choices, 1), *combinations(choices, 2)][: _MOST - 1]
        yield from (usual, *(layers.read(heads, flipped) for flipped in others))


def _slots(
    tensors: Iterable[tuple[str, tuple[int, ...], bool]],
) -> dict[int | None, tuple[Slot, ...]]:
    experts: dict[tuple[int | None, Slot], list[int]] = {}
    for text, shape, plain in tensors:
        name = parse(text)
        slot = Slot(Name(name.module, name.leaf), shape, plain=plain)
        if name.expert is None and len(shape) == 3 and re.search(_PACKED, name.module):
            slot = slot._replace(shape=shape[1:], experts=tuple(range(shape[0])), packed=True)
        experts.setdefault((name.layer, slot), []).extend(
            [] if name.expert is None else [name.expert]
        )
    layers = defaultdict(list)
    for (layer, slot), numbers in experts.items():
        layers[layer].append(slot._replace(experts=slot.experts or tuple(sorted(numbers))))
    return {layer: tuple(slots) for layer, slots in layers.items()}


class _Layers:
    def __init__(self, misfit: Misfit) -> None:
        def stored(names: Iterable[str]) -> dict[int | None, tuple[Slot, ...]]:
            tensors = ((name, misfit.stored[name]) for name in names)
            return _slots((name, t.shape, t.dtype in FLOATS) for name, t in tensors)

        faulty = {*misfit.spare, *misfit.misshapen}
        self.spare = stored(n for n in misfit.spare if not is_leftover(n) and "lora_" not in n)
        self.misshapen = stored(misfit.misshapen)
        self.accepted = stored(name for name in misfit.stored if name not in faulty)
        self.wanted = _slots((name, shape, True) for name, shape in misfit.missing.items())
        self.needed = _slots((name, shape, True) for name, shape in misfit.misshapen.items())
        names = [parse(name) for name in misfit.stored]
        self.counts = Counter((name.pattern, name.layer) for name in names)
        self.counts.update((name.pattern, -1) for name in names)

    def read(self, heads: Heads, flipped: Sequence[Choice]) -> Reading:
        reading = Reading(flipped=flipped)
        alike: dict[tuple[tuple[Slot, ...], ...], list[int | None]] = defaultdict(list)
        tables = (self.spare, self.wanted, self.misshapen, self.needed, self.accepted)
        for layer in dict.fromkeys([*self.wanted, *self.misshapen]):
            alike[tuple(tuple(sorted(t.get(layer, ()))) for t in tables)].append(layer)
        places: dict[tuple[str, Slot], list[int | None]] = defaultdict(list)
        for layers in alike.values():
            spare, wanted, misshapen, needed, accepted = (t.get(layers[0], ()) for t in tables)
            moves = match(spare, wanted, reverse="ties" in flipped)
            shapes = {slot.name: slot.shape for slot in needed}
            moves += filter(None, (refit(slot, shapes[slot.name]) for slot in misshapen))
            for move in _with_squares(moves, accepted, reading) if layers[0] is not None else moves:
                places[_recipe(move, heads, reading).model_dump_json(), move.read[0]] += layers
        for (recipe, slot), layers in places.items():
            reading.recipes += self._placed(Recipe.model_validate_json(recipe), slot, layers)
        return reading

    def _placed(self, recipe: Recipe, slot: Slot, layers: Sequence[int | None]) -> Iterator[Recipe]:
        """Keeps a placeholder only where the recipe is meant for every tensor that fits it."""
        each = len(slot.experts) if EXPERT in slot.name.module else 1
        if self.counts[slot.name.pattern, -1] == each * len(layers):
            yield recipe
            return
        for layer in layers:
            every = self.counts[slot.name.pattern, layer] == each
            for expert in [None] if every else slot.experts:
                read, write = (
                    [numbered(p, layer, expert) for p in ps] for ps in (recipe.read, recipe.write)
                )
                yield recipe.model_copy(update={"read": read, "write": write})


def _with_squares(moves: list[Move], accepted: Sequence[Slot], reading: Reading) -> list[Move]:
    """A square matrix was probably transposed if all the other matrices around it were."""
    every = [*moves, *(Move((slot,), (slot,), "same") for slot in accepted)]
    matrices = [m for m in every if m.read[0].is_matrix and "router" not in m.read[0].roles]
    squares = [m for m in matrices if len(set(m.read[0].shape)) == 1 and len(m.read + m.write) == 2]
    others = [move for move in matrices if move not in squares]

    def is_suspect(square: Move) -> bool:
        siblings = [m for m in others if m.write[0].parent == square.write[0].parent] or others
        return bool(siblings) and all(move.transpose for move in siblings)

    if suspects := list(filter(is_suspect, squares)):
        reading.choices.add("squares")
    if "squares" in reading.flipped:
        return moves
    return [
        *(m for m in moves if m not in suspects),
        *(replace(m, transpose=True) for m in suspects),
    ]


def _recipe(move: Move, heads: Heads, reading: Reading) -> Recipe:
    def chosen(choice: Choice, usual: object) -> bool:
        reading.choices.add(choice)
        return bool(usual) != (choice in reading.flipped)

    source, target = move.read[0], move.write[0]
    read, write, both_packed = move.read, move.write, source.packed and target.packed
    whole, parts = (source, write) if len(write) > 1 else (target, read)
    sizes = [slot.shape[move.axis] for slot in parts] if len(parts) > 1 else []
    steps: dict[str, Any] = {
        "transpose": move.transpose,
        "axis": move.axis + both_packed * bool(sizes),
    }
    reading.by_shape |= not move.role
    reading.choices |= {"ties"} if move.tied else set()
    if move.reshape:
        steps["shape"] = [*[len(target.experts)] * both_packed, *target.shape]
    if len(parts) == 2 and "gate" in parts[0].roles and chosen("gate order", False):
        read, write = read[::-1], write[::-1]
    divides = heads.kv_heads > 1 and not any(size % heads.kv_heads for size in sizes)
    if len(parts) == 3 and divides and chosen("interleaving", _BY_HEAD.search(whole.name.module)):
        steps["groups"] = heads.kv_heads
    if len(write) > 1 and len(set(sizes)) > 1:
        steps["sizes"] = [size // math.gcd(*sizes) for size in sizes]
    was, becomes = (bool(_IN_PAIRS.search(slot.name.module)) for slot in (source, target))
    rotated = move.role in ("q", "k") and LAYER in target.name.module and was != becomes
    if (
        rotated
        and heads.size
        and not target.shape[0] % heads.size
        and chosen("rotary", was and heads.llama)
    ):
        steps |= {"rotary": "halves" if was else "pairs", "head_size": heads.size}
    return Recipe(
        read=[s.name.pattern for s in read], write=[s.name.pattern for s in write], **steps
    )
