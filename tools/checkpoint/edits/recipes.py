"""Carries out the recipes of `MapTensors`, and the older `EditTensors`."""

import math
import re
from collections.abc import Collection, Iterator, Sequence
from functools import lru_cache
from itertools import accumulate

from load_doctor.tools.checkpoint import lazy
from load_doctor.tools.checkpoint.content import Content
from load_doctor.tools.checkpoint.edits.shards import Tensors
from load_doctor.tools.checkpoint.lazy import LazyTensor
from load_doctor.tools.domain.change import EditTensors, Recipe
from load_doctor.tools.domain.errors import DoctorError

_PLACEHOLDER = re.compile(r"\{(\w+|\*)\}")
Binding = dict[str, str]


@lru_cache(maxsize=4096)
def _compiled(pattern: str) -> tuple[re.Pattern[str], list[str]]:
    parts = _PLACEHOLDER.split(pattern)
    texts, keys = parts[::2], parts[1::2]
    if keys.count("*") > 2 or len(keys) > 8:
        raise DoctorError(f"{pattern} has too many placeholders")
    groups = ["(.*)" if key == "*" else r"(\d+)" for key in keys]
    return re.compile(
        "".join(re.escape(t) + g for t, g in zip(texts, [*groups, ""], strict=True))
    ), keys


def matches(pattern: str, names: Collection[str]) -> Iterator[tuple[str, Binding]]:
    """The names that fit a pattern, each with the values of its placeholders."""
    if "{" not in pattern:
        yield from [(pattern, {})] if pattern in names else []
        return
    regex, keys = _compiled(pattern)
    for found in filter(None, map(regex.fullmatch, names)):
        yield found.string, dict(zip(keys, found.groups(), strict=True))


def filled(pattern: str, binding: Binding) -> str:
    return _PLACEHOLDER.sub(lambda found: binding.get(found[1], found[0]), pattern)


def follow(tensors: Tensors, recipes: Sequence[Recipe]) -> Tensors:
    """Each stored tensor goes to the first recipe that reads it."""
    left, made = dict(tensors), list[tuple[str, LazyTensor]]()
    for recipe in recipes:
        read, written = (
            {key for pattern in patterns for key in _compiled(pattern)[1]}
            for patterns in (recipe.read, recipe.write)
        )
        if recipe.write and (len(read ^ written) > 1 or "*" in read ^ written):
            raise DoctorError("one number placeholder at most may be only read or only written")
        gathered, spread = min(read - written, default=""), min(written - read, default="")
        stacks: dict[tuple[str, ...], dict[int, list[LazyTensor]]] = {}
        for _, binding in list(matches(recipe.read[0], left)):
            names = [filled(pattern, binding) for pattern in recipe.read]
            if absent := [name for name in names if name not in left]:
                raise DoctorError(f"there is no tensor {absent[0]} to go with {names[0]}")
            inputs = [left.pop(name) for name in dict.fromkeys(names)]
            if recipe.write:
                number = int(binding.pop(gathered, 0))
                stacks.setdefault(tuple(filled(p, binding) for p in recipe.write), {})[number] = (
                    inputs
                )
        for targets, members in stacks.items():
            made += _outputs(recipe, targets, members, gathered, spread)
    for name, tensor in made:
        if left.setdefault(name, tensor) is not tensor:
            raise DoctorError(f"two tensors would be called {name}")
    return left


def _outputs(
    recipe: Recipe,
    targets: Sequence[str],
    members: dict[int, list[LazyTensor]],
    gathered: str,
    spread: str,
) -> Iterator[tuple[str, LazyTensor]]:
    if sorted(members) != list(range(len(members))):
        raise DoctorError(f"the parts of {targets[0]} are not numbered from 0 without a gap")
    if gathered:
        parts = zip(*(_regrouped(recipe, members[n]) for n in sorted(members)), strict=True)
        yield from zip(targets, map(lazy.stack, parts), strict=True)
    elif spread:
        if len({tensor.shape[:1] for tensor in members[0]}) > 1:
            raise DoctorError(f"the tensors for {targets[0]} stack different numbers of parts")
        for number, inputs in enumerate(zip(*map(lazy.unstack, members[0]), strict=True)):
            names = (filled(target, {spread: str(number)}) for target in targets)
            yield from zip(names, _regrouped(recipe, inputs), strict=True)
    else:
        yield from zip(targets, _regrouped(recipe, members[0]), strict=True)


def _regrouped(recipe: Recipe, inputs: Sequence[LazyTensor]) -> list[LazyTensor]:
    if recipe.transpose:
        inputs = [lazy.transpose(tensor) for tensor in inputs]
    axis, groups = recipe.axis, recipe.groups
    whole = inputs[0]
    if len(inputs) > 1:
        shares = zip(*(_split(tensor, axis, [1] * groups) for tensor in inputs), strict=True)
        whole = lazy.concatenate([part for share in shares for part in share], axis)
    outputs = [whole]
    if len(recipe.write) > 1:
        sizes = recipe.sizes or [1] * len(recipe.write)
        if len(sizes) != len(recipe.write):
            raise DoctorError("sizes needs one number for each name that is written")
        parts = _split(whole, axis, sizes * groups)
        outputs = [lazy.concatenate(parts[n :: len(sizes)], axis) for n in range(len(sizes))]
    if size := recipe.head_size if recipe.rotary else 0:
        halves = [*range(0, size, 2), *range(1, size, 2)]
        order = halves if recipe.rotary == "halves" else sorted(range(size), key=halves.__getitem__)
        outputs = [lazy.reorder_rows(tensor, order) for tensor in outputs]
    if recipe.shape is not None:
        outputs = [tensor.reshaped(recipe.shape) for tensor in outputs]
    return [lazy.cast(tensor, recipe.dtype or tensor.dtype) for tensor in outputs]


def _split(tensor: LazyTensor, axis: int, shares: Sequence[int]) -> list[LazyTensor]:
    length, total = tensor.shape[axis] if axis < len(tensor.shape) else 0, sum(shares)
    if not length or any(length * share % total for share in shares):
        raise DoctorError(f"axis {axis} of {list(tensor.shape)} does not divide into {len(shares)}")
    if len(shares) == 1:
        return [tensor]
    sizes = [length * share // total for share in shares]
    starts = accumulate(sizes, initial=0)
    return [lazy.narrow(tensor, axis, at, size) for at, size in zip(starts, sizes, strict=False)]


def edit(tensors: Tensors, change: EditTensors) -> Tensors:
    texts = {name: Content.of(text.encode()) for name, text in change.texts.items()}
    tensors = {n: t._replace(content=texts[n]) if n in texts else t for n, t in tensors.items()}
    recipes = [Recipe(read=[name]) for name in change.drop]
    tensors = follow(
        tensors, [*recipes, *(Recipe(read=[a], write=[b]) for a, b in change.rename.items())]
    )
    for name in tensors.keys() & change.split.keys():
        whole, shapes = tensors.pop(name), change.split[name]
        sizes = [math.prod(shape) for shape in shapes.values()]
        parts = _split(whole.reshaped([sum(sizes)]), 0, sizes)
        tensors |= {n: p.reshaped(shapes[n]) for n, p in zip(shapes, parts, strict=True)}
    for name, members in change.stack.items():
        if members and tensors.keys() >= set(members):
            tensors[name] = lazy.stack([tensors.pop(member) for member in members])
    return tensors
