"""Tensors that are right but for a wrapper's prefix, an inner wrapper, or their layer's number."""

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence

from load_doctor.knowledge.models.leftovers import is_leftover
from load_doctor.knowledge.models.misfit import Misfit
from load_doctor.knowledge.models.tensor_names import (
    LAYER,
    Name,
    is_of_other_model,
    numbered,
    parse,
)
from load_doctor.tools.domain.change import Recipe

Places = dict[tuple[int | None, int | None], tuple[int, ...]]
"""The shape of a module's weight at each layer and expert."""


def unwrapped(misfit: Misfit) -> dict[str, str]:
    """New names for spare tensors whose own name holds that of a missing one.

    Shapes only break ties, because a wrong config must not hide a wrapper.
    """
    spare = {name: parse(name) for name in misfit.spare}
    have = _modules((spare[n], misfit.stored[n].shape) for n in spare if not is_leftover(n))
    want = _modules((parse(name), shape) for name, shape in misfit.missing.items())
    # A checkpoint that holds nothing but an EMA copy is that model.
    only_copy = all(is_of_other_model(module, "") for module in have) and len(spare) == len(
        misfit.stored
    )
    pairs: dict[str, str] = {}
    ranked = [
        (_likeness(old, have[old], new, want[new]), old, new)
        for new in want
        for old in have
        if _holds(old, new)
        and have[old].keys() & want[new].keys()
        and (only_copy or not is_of_other_model(old, new))
    ]
    for score, old, new in sorted(ranked, reverse=True):
        # Of two copies that fit equally well, no launch could tell which one was meant.
        rivals = (
            o for s, o, n in ranked if n == new and o != old and (s == score or pairs.get(o) == new)
        )
        if old not in pairs and not any(have[o].keys() & have[old].keys() for o in rivals):
            pairs[old] = new
    prefixes = dict(sorted((_prefixes(*pair) for pair in pairs.items()), key=lambda p: -len(p[0])))
    names: dict[str, tuple[str, str]] = {}
    for name, parsed in spare.items():
        start = next((old for old in prefixes if f"{parsed.module}.".startswith(old)), None)
        if start is not None:
            moved = (prefixes[start] + f"{parsed.module}.".removeprefix(start))[:-1]
            module = pairs.get(parsed.module, moved)
            names[name] = (start, numbered(module + parsed.leaf, parsed.layer, parsed.expert))
    # A prefix under which most names exist already is a second copy, not a wrapper.
    votes: Counter[str] = Counter()
    for start, new in names.values():
        votes[start] += -1 if new in misfit.stored and new not in names else 1
    renamed = {old: new for old, (start, new) in names.items() if votes[start] > 0}
    return without_clashes(renamed, misfit.stored)


def without_clashes(renamed: Mapping[str, str], stored: Iterable[str]) -> dict[str, str]:
    """A name that is taken already marks a duplicate, which is extra and not misnamed."""
    taken, kept = set(stored), {}
    for old, new in renamed.items():
        if new not in taken:
            taken.add(new)
            kept[old] = new
    return kept


def _modules(tensors: Iterable[tuple[Name, tuple[int, ...]]]) -> dict[str, Places]:
    found: dict[str, Places] = defaultdict(dict)
    for name, shape in tensors:
        place = (name.layer, name.expert)
        found[name.module][place] = max(found[name.module].get(place, ()), shape, key=math.prod)
    return found


def _holds(stored: str, wanted: str) -> bool:
    """Whether the stored module's path has the wanted one's words after the layer, in order."""
    needed = wanted.partition(LAYER)[2].split(".")[1:] or wanted.split(".")[-1:]
    words = iter((stored.partition(LAYER)[2] or stored).split("."))
    return stored != wanted and all(word in words for word in needed)


def _likeness(old: str, have: Places, new: str, want: Places) -> tuple[int, bool]:
    shared = (Counter(old.split(".")) & Counter(new.split("."))).total()
    return shared, any(want.get(place) == shape for place, shape in have.items())


def _prefixes(old: str, new: str) -> tuple[str, str]:
    """What is left of two paths without their common ending. The first is never empty."""
    before, after = old.split("."), new.split(".")
    while len(before) > 1 and after and before[-1] == after[-1]:
        before, after = before[:-1], after[:-1]
    return "".join(f"{word}." for word in before), "".join(f"{word}." for word in after)


def renumbered(misfit: Misfit, layers: int) -> dict[str, str]:
    """Closes the gaps that pruning leaves, if the config already counts the layers that remain."""
    stacks = {parse(name).module.partition(LAYER)[0] for name in misfit.missing}
    names = {name: parse(name) for name in misfit.stored}
    for stack in sorted(stacks):
        inside = {n: p for n, p in names.items() if p.module.startswith(stack + LAYER)}
        numbers = sorted({parsed.layer or 0 for parsed in inside.values()})
        if layers and len(numbers) == layers and numbers[-1] >= layers:
            moved = {
                n: numbered(p.pattern, numbers.index(p.layer or 0), p.expert)
                for n, p in inside.items()
            }
            return {old: new for old, new in moved.items() if old != new}
    return {}


def as_recipes(renamed: Mapping[str, str], stored: Collection[str]) -> list[Recipe]:
    """The few patterns that give exactly these names, and touch no other tensor."""
    recipes, left = list[Recipe](), {name: parse(name) for name in stored}
    for old, new in renamed.items():
        if old not in left:
            continue
        for start, replacement in _patterns(old, new):
            literal = LAYER not in start and "{expert}" not in start
            hit = {n: p for n, p in left.items() if (n if literal else p.pattern).startswith(start)}
            results = {
                n: numbered(
                    replacement + (n if literal else p.pattern)[len(start) :], p.layer, p.expert
                )
                for n, p in hit.items()
            }
            if old in hit and all(renamed.get(name) == result for name, result in results.items()):
                recipes.append(Recipe(read=[f"{start}{{*}}"], write=[f"{replacement}{{*}}"]))
                left = {name: parsed for name, parsed in left.items() if name not in hit}
                break
        else:
            recipes.append(Recipe(read=[old], write=[new]))
            del left[old]
    return recipes


def _patterns(old: str, new: str) -> Sequence[tuple[str, str]]:
    """Pairs of prefixes that turn `old` into `new`, from the shortest to the most specific."""
    found = []
    for source, target in ((parse(old).pattern, parse(new).pattern), (old, new)):
        start, replacement = _prefixes(source, target)
        for word in source[len(start) :].split("."):
            if source.startswith(start) and start.count("{") == replacement.count("{"):
                found.append((start, replacement))
            start, replacement = f"{start}{word}.", f"{replacement}{word}."
    return found
