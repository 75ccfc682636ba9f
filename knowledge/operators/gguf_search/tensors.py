"""The steps that answer a tensor that is missing, unread or of the wrong shape."""

import re
from collections.abc import Iterator
from contextlib import suppress

from load_doctor.knowledge.models.conversion import Original, gguf_recipe
from load_doctor.knowledge.models.leftovers import unread
from load_doctor.knowledge.models.tensor_names import LAYER, parse, roles_of
from load_doctor.knowledge.operators.gguf_search.attempt import Attempt, Step
from load_doctor.tools import units
from load_doctor.tools.domain.change import Recipe
from load_doctor.tools.domain.errors import DoctorError

_WIDTH = re.compile(
    r"(?<!context)_length$|head_count(_kv)?$|expert_count$|_size$|_rank$|group_count$"
)
_WITH_MORE_NORMS = {"qwen2": "qwen3", "qwen2moe": "qwen3moe", "gemma2": "gemma3"}
"""Architectures that have the same order of rotary rows, and differ in the norms of q and k."""
_SHOWN_BY = {
    "feed_forward_length": "ffn_down",
    "attention.head_count": "attn_q",
    "attention.head_count_kv": "attn_k",
}
_FUSED = {"attn_qkv": ("attn_q", "attn_k", "attn_v"), "ffn_up": ("ffn_gate", "ffn_up")}


def reshaped(attempt: Attempt, name: str, wanted: list[int], stored: list[int]) -> Iterator[Step]:
    tensors, pattern = attempt.tensors, parse(name).pattern
    if len(wanted) == 2 and wanted == stored[::-1]:
        # A square matrix does not show that it is transposed, so all of them are tried first.
        every = (parse(n).pattern for n, t in tensors.items() if len(t.shape) == 2 and "blk." in n)
        for patterns in (sorted(set(every)), [pattern]):
            recipes = tuple(Recipe(read=[p], write=[p], transpose=True) for p in patterns)
            yield Step(f"transpose {units.some(patterns, 1)}", recipes=recipes)
    if name in tensors and [n for n in tensors[name].shape if n > 1] == wanted[::-1]:
        recipe = Recipe(read=[pattern], write=[pattern], shape=wanted[::-1])
        yield Step(f"take the extra axes off {pattern}", recipes=(recipe,))
    yield from _regrouped(attempt, pattern)
    numbers = {key: value for key, value in _dimensions(attempt).items() if _WIDTH.search(key)}
    for need, held in sorted(
        {pair for pair in zip(wanted, stored, strict=False) if pair[0] != pair[1]}
    ):
        for key, value in numbers.items():
            if key != "attention.value_length" and need % value == 0 and held * value % need == 0:
                keys = [key, *["attention.value_length"] * (key == "attention.key_length")]
                right = held * value // need
                yield Step(f"read {key} as {right}", dict.fromkeys(keys, right))
    yield from filter(
        None, (per_layer(attempt, key) for key, part in _SHOWN_BY.items() if part[:4] in name)
    )


def per_layer(attempt: Attempt, key: str) -> Step | None:
    """A dimension as each layer's own tensor shows it. A layer without that tensor has none."""
    if not (part := _SHOWN_BY.get(key)):
        return None
    tensors, sizes = attempt.tensors, _dimensions(attempt)
    unit = sizes.get("attention.key_length", 0) if "head" in key else 1
    stored = [
        tensors.get(f"blk.{n}.{part}.weight") for n in range(min(sizes.get("block_count", 0), 512))
    ]
    # Only a list that already has empty layers shows that an absent tensor is not a lost one.
    stated = attempt.settings.get(key)
    if (
        not unit
        or not any(stored)
        or (None in stored and not (isinstance(stated, list) and 0 in stated))
    ):
        return None
    axis = -1 if part == "ffn_down" else 0
    values = [tensor.shape[axis] // unit if tensor and tensor.shape else 0 for tensor in stored]
    return Step(
        f"read each layer's {key} from its tensors",
        {key: values if len(set(values)) > 1 else values[0]},
    )


def _dimensions(attempt: Attempt) -> dict[str, int]:
    """With llama.cpp's defaults for those that are absent."""
    stated = {k: v for k, v in attempt.settings.items() if type(v) is int and v > 0}
    heads, hidden = stated.get("attention.head_count"), stated.get("embedding_length")
    if not heads or not hidden or hidden < heads:
        return stated
    sizes = dict.fromkeys(("attention.key_length", "attention.value_length"), hidden // heads)
    return {"attention.head_count_kv": heads, **sizes, **stated}


def found(attempt: Attempt, pattern: str) -> Iterator[Step]:
    """Where a missing tensor may be: under Transformers' name, fused, or under a name like it."""
    from gguf import MODEL_ARCH_NAMES, MODEL_TENSORS, TENSOR_NAMES

    kinds = (
        MODEL_TENSORS.get(n, ())
        for n, name in MODEL_ARCH_NAMES.items()
        if name == attempt.architecture
    )
    own = {TENSOR_NAMES[kind].replace("{bid}", LAYER) for listed in kinds for kind in listed}
    names = [parse(name) for name in attempt.tensors]
    spare = sorted({name.pattern for name in names if own and name.module not in own})
    recipes = []
    for stored in spare:
        with suppress(DoctorError):
            recipes.append(
                Recipe(read=[stored], write=gguf_recipe(attempt.architecture, stored, 0).write)
            )
    if recipes := [recipe for recipe in recipes if recipe.read != recipe.write]:
        yield Step("give the tensors llama.cpp's names", recipes=tuple(recipes))
    yield from _regrouped(attempt, pattern)
    roles = set(roles_of(parse(pattern).module))
    for stored in spare:
        alike = (LAYER in stored, parse(stored).kind) == (LAYER in pattern, parse(pattern).kind)
        if alike and (len(spare) == 1 or roles & set(roles_of(parse(stored).module))):
            yield Step(
                f"rename {stored} to {pattern}", recipes=(Recipe(read=[stored], write=[pattern]),)
            )
    for plainer, richer in _WITH_MORE_NORMS.items():
        if richer == attempt.architecture and "attn_q_norm" in pattern and _has_biases(attempt):
            yield Step(f"call the architecture {plainer}", architecture=plainer)
    original = Original.beside(attempt.model)
    tied = original and original.shape.config.get("tie_word_embeddings")
    if pattern == "token_embd.weight" and (tied or attempt.architecture.startswith("gemma")):
        recipe = Recipe(read=["output.weight"], write=[pattern])
        yield Step("read the tied output matrix as the embeddings", recipes=(recipe,))
    if "ffn_gate." in pattern and (router := attempt.tensors.get("blk.0.ffn_gate_inp.weight")):
        yield Step(f"read expert_count as {router.shape[0]}", {"expert_count": router.shape[0]})


def _has_biases(attempt: Attempt) -> bool:
    """They tell a Qwen2 from a Qwen3 that has lost its norms."""
    return "blk.0.attn_q.bias" in attempt.tensors


def _regrouped(attempt: Attempt, pattern: str) -> Iterator[Step]:
    held, sizes = {parse(name).pattern for name in attempt.tensors}, _dimensions(attempt)
    heads = [sizes.get(f"attention.head_count{end}", 1) for end in ("", "_kv", "_kv")]
    for fused, parts in _FUSED.items():
        if not pattern.endswith(tuple(f".{name}.weight" for name in (fused, *parts))):
            continue
        forms = [
            ([f"blk.{LAYER}.{fused}{leaf}"], [f"blk.{LAYER}.{part}{leaf}" for part in parts])
            for leaf in (".weight", ".bias")
        ]
        if apart := [(whole, split) for whole, split in forms if held.issuperset(split)]:
            recipes = tuple(Recipe(read=split, write=whole) for whole, split in apart)
            yield Step(f"join {', '.join(parts)}", recipes=recipes)
        elif joined := [(whole, split) for whole, split in forms if held.issuperset(whole)]:
            shares = heads if len(parts) == 3 else []
            recipes = tuple(
                Recipe(read=whole, write=split, sizes=shares) for whole, split in joined
            )
            yield Step(f"split {fused}", recipes=recipes)


def all_read(attempt: Attempt) -> Iterator[Step]:
    tensors = attempt.tensors
    layers = 1 + max((parse(name).layer or 0 for name in tensors), default=0)
    if layers > attempt.settings.get("block_count", layers):
        yield Step(f"read block_count as {layers}", {"block_count": layers})
    if (
        richer := _WITH_MORE_NORMS.get(attempt.architecture)
    ) and "blk.0.attn_q_norm.weight" in tensors:
        yield Step(f"call the architecture {richer}", architecture=richer)
    inert = sorted(unread(attempt.model.facts) & tensors.keys())
    for names in (inert, [name for name in inert if name != "output.weight"]):
        if names:
            recipes = tuple(Recipe(read=[name]) for name in names)
            yield Step(f"leave out {units.some(names, 1)}, with no effect", recipes=recipes)
