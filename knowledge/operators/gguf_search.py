"""Repairs a GGUF file of any architecture, by trying what llama.cpp's own error suggests.

llama.cpp names only its first fault. Each step answers that one, and a chain of steps is offered
only if the rehearsal then loads the whole file.
"""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any, NamedTuple

from load_doctor.knowledge.models.conversion import gguf_recipe
from load_doctor.knowledge.models.gguf_model import GgufModel
from load_doctor.knowledge.models.leftovers import TOO_MANY, unread
from load_doctor.knowledge.models.tensor_names import LAYER, parse, roles_of
from load_doctor.knowledge.operators import operator
from load_doctor.knowledge.operators.files import edit_files
from load_doctor.knowledge.operators.gguf import set_gguf_metadata
from load_doctor.tools import units
from load_doctor.tools.checkpoint.formats.gguf import Array
from load_doctor.tools.checkpoint.weights import Tensor
from load_doctor.tools.domain.change import Change, EditMetadata, MapTensors, Recipe
from load_doctor.tools.domain.errors import DoctorError
from load_doctor.tools.domain.findings import Fix
from load_doctor.tools.facts import Facts

MOST_REHEARSALS = 40
_SHAPE = re.compile(r"tensor '(.+?)' has wrong shape; expected ([\d, ]+), got ([\d, ]+)")
_MISSING = re.compile(r"missing tensor '(.+?)'|tensor '(.+?)' not found")
_WIDTH = re.compile(
    r"(?<!context)_length$|head_count(_kv)?$|expert_count$|_size$|_rank$|group_count$"
)
_SAME_NETWORK = {"mistral": "llama", "mixtral": "llama", "qwen25": "qwen2", "gemma3text": "gemma3"}
_WITH_MORE_NORMS = {"qwen2": "qwen3", "qwen2moe": "qwen3moe", "gemma2": "gemma3"}
"""Architectures that have the same order of rotary rows, and differ in the norms of q and k."""
_FUSED = {"attn_qkv": ("attn_q", "attn_k", "attn_v"), "ffn_up": ("ffn_gate", "ffn_up")}


class Step(NamedTuple):
    summary: str
    values: Mapping[str, Any] = {}
    recipes: tuple[Recipe, ...] = ()
    architecture: str = ""


@dataclass(frozen=True)
class Attempt:
    model: GgufModel
    steps: tuple[Step, ...] = ()

    @property
    def architecture(self) -> str:
        named = (step.architecture for step in reversed(self.steps) if step.architecture)
        return next(named, self.model.architecture)

    @property
    def values(self) -> dict[str, Any]:
        """The corrected keys, without the architecture's name."""
        return {key: value for step in self.steps for key, value in step.values.items()}

    @property
    def settings(self) -> dict[str, Any]:
        prefix, stated = self.model.key(""), self.model.metadata
        own = {k.removeprefix(prefix): v for k, v in stated.items() if k.startswith(prefix)}
        return own | self.values

    @property
    def changes(self) -> list[Change]:
        model, name = self.model, self.architecture
        changes: list[Change] = [
            MapTensors(recipes=list(s.recipes)) for s in self.steps if s.recipes
        ]
        if name == model.architecture:
            fixes = set_gguf_metadata(
                model.facts, {model.key(k): v for k, v in self.values.items()}
            )
            return [*changes, *(change for fix in fixes for change in fix.changes)]
        if any(isinstance(value, Array) for value in self.settings.values()):
            raise DoctorError("a long array cannot be renamed")
        values = {f"{name}.{key}": value for key, value in self.settings.items()}
        old = [model.key(key) for key in self.settings]
        renamed = EditMetadata(
            file=model.file, set={"general.architecture": name, **values}, remove=old
        )
        return [*changes, renamed]

    @property
    def tensors(self) -> Mapping[str, Tensor]:
        return self.model.facts.checkpoint.after(self.changes).tensors


@operator
def reconcile_gguf(facts: Facts) -> list[Fix]:
    """Search for the metadata, tensor names and shapes with which llama.cpp loads a GGUF file."""
    model, refusal = GgufModel.of(facts), facts.rehearsal.refusal
    if not model or not refusal:
        return []
    for attempt in islice(_search(Attempt(model), [refusal.message]), MOST_REHEARSALS):
        if attempt:
            summary = "; ".join(dict.fromkeys(step.summary for step in attempt.steps))
            changes, summary = attempt.changes, f"{summary}. llama.cpp then loads the file"
            fix = edit_files(summary[0].upper() + summary[1:], changes, "tradeoff")
            return [fix]
    return []


def _search(attempt: Attempt, errors: list[str]) -> Iterator[Attempt | None]:
    """Yields once for each rehearsal: the attempt if it passed, or else None."""
    further = []
    for step in _steps(attempt, errors[-1]):
        tried = replace(attempt, steps=(*attempt.steps, step))
        with suppress(DoctorError):
            result = attempt.model.facts.rehearse(tried.changes)
            yield tried if result.passed else None
            if result.refusal and _subject(result.refusal.message) not in map(_subject, errors):
                further.append((tried, result.refusal.message))
    for tried, error in further:
        yield from _search(tried, [*errors, error])


def _subject(error: str) -> str:
    """Another wrong shape of the same tensor is no progress."""
    return error.partition("; expected")[0]


def _steps(attempt: Attempt, error: str) -> Iterator[Step]:
    if shape := _SHAPE.search(error):
        wanted, stored = ([int(n) for n in shape[group].split(",")] for group in (2, 3))
        yield from _reshaped(attempt, shape[1], wanted, stored[: len(wanted)])
    elif missing := _MISSING.search(error):
        yield from _found(attempt, parse(missing[1] or missing[2]).pattern)
    elif TOO_MANY in error:
        yield from _all_read(attempt)
    elif "unknown model architecture" in error:
        plain = re.sub(r"forcausallm$|[\W_]", "", attempt.architecture.lower())
        meant = _SAME_NETWORK.get(plain, plain)
        yield Step(f"call the architecture {meant}", architecture=meant)


def _reshaped(attempt: Attempt, name: str, wanted: list[int], stored: list[int]) -> Iterator[Step]:
    tensors, pattern = attempt.tensors, parse(name).pattern
    if len(wanted) == 2 and wanted == stored[::-1]:
        # A square matrix does not show that it is transposed, so all of them are tried first.
        every = (parse(n).pattern for n, t in tensors.items() if len(t.shape) == 2 and "blk." in n)
        for patterns in (sorted(set(every)), [pattern]):
            recipes = tuple(Recipe(read=[p], write=[p], transpose=True) for p in patterns)
            yield Step(f"transpose {units.some(patterns, 1)}", recipes=recipes)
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


def _dimensions(attempt: Attempt) -> dict[str, int]:
    """With llama.cpp's defaults for those that are absent."""
    stated = {k: v for k, v in attempt.settings.items() if type(v) is int and v > 0}
    heads, hidden = stated.get("attention.head_count"), stated.get("embedding_length")
    if not heads or not hidden or hidden < heads:
        return stated
    sizes = dict.fromkeys(("attention.key_length", "attention.value_length"), hidden // heads)
    return {"attention.head_count_kv": heads, **sizes, **stated}


def _found(attempt: Attempt, pattern: str) -> Iterator[Step]:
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


def _all_read(attempt: Attempt) -> Iterator[Step]:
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
