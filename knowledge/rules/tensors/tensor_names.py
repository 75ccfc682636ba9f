"""Tensors that are all there, under other names or in another arrangement than the model's."""

import re
from collections.abc import Collection, Iterator
from functools import partial

from load_doctor.knowledge.models.leftovers import LORA
from load_doctor.knowledge.models.misfit import by_table
from load_doctor.knowledge.models.tensor_layout import (
    OUTLINES,
    is_native,
    tensor_layout_of,
)
from load_doctor.knowledge.operators.align import alignments
from load_doctor.knowledge.operators.alignment.renaming import as_recipes, without_clashes
from load_doctor.knowledge.operators.convert import adapter_apart, holds_adapter, merge_adapter
from load_doctor.knowledge.operators.tensors import rename_tensors
from load_doctor.knowledge.rules import Stage
from load_doctor.knowledge.rules.verdict import advice, finding
from load_doctor.tools import units
from load_doctor.tools.domain.change import MapTensors
from load_doctor.tools.domain.findings import Finding, Fix
from load_doctor.tools.facts import Facts

STAGE = Stage.NAMES
CODES = {
    "tensor-names-wrapped": "Tensor names carry a training wrapper's prefix.",
    "tensors-misaligned": "Tensors are misnamed, transposed, or fused or split unlike the model's.",
    "adapter-not-merged": "The weights hold a LoRA adapter that was never merged.",
}
_WRAPPERS = (
    r"^(?:module\.|base_model\.model\.|_orig_mod\.|_forward_module\.|pretrained_model\.)+"
    r"|\b(?:_orig_mod|_fsdp_wrapped_module|_checkpoint_wrapped_module|_fpw_module|base_layer)\."
)
_MARKS = ("module.", "base_", "_orig_mod", "pretrained_model")


def check(facts: Facts) -> Iterator[Finding]:
    checkpoint = facts.checkpoint
    if not checkpoint.complete or checkpoint.format == "gguf":
        return
    if _is_unmerged(facts):
        held = [name for name in checkpoint.tensors if LORA.search(name) or ".base_layer." in name]
        cause = "The weights were saved with a LoRA adapter still attached"
        evidence = [f"tensors: {units.some(held, 1)}"]
        yield finding(
            "adapter-not-merged", "checkpoint-mismatch", cause, evidence, merge_adapter(facts)
        )
    elif fixes := _fixes(facts):
        yield _misaligned(facts, fixes)
    elif (apart := adapter_apart(facts)) and checkpoint.index_name:
        summary = "If it was never merged, serve it with the engine's LoRA flags, or merge it"
        yield finding(
            "adapter-not-merged",
            "checkpoint-mismatch",
            f"The engine serves these weights without the adapter in {apart}",
            fixes=[advice("args", summary)],
            confidence="possible",
            severity="warning",
        )


def is_wrapped(facts: Facts) -> bool:
    """Until the names are corrected, they cannot show which tensors are missing or extra."""
    return _is_unmerged(facts) or bool(_fixes(facts))


def _is_unmerged(facts: Facts) -> bool:
    """Some architectures have LoRA layers of their own, as Phi-4-multimodal does."""
    peft = any(name.startswith("base_model.") for name in facts.checkpoint.tensors)
    known = peft or tensor_layout_of(facts) or is_native(facts) or adapter_apart(facts)
    return bool(known) and holds_adapter(facts)


def _fixes(facts: Facts) -> list[Fix]:
    """Memoized, since several rules ask."""
    return facts.checkpoint.once(
        (
            "alignments",
            repr(facts.config),
            facts.call.command.shell(),
            *(e.key for e in facts.checkpoint.files.values()),
        ),
        lambda: alignments(facts, partial(by_table, facts)) or _known_wrappers(facts),
    )


def _known_wrappers(facts: Facts) -> list[Fix]:
    """All that can be said without a table or a rehearsal of the architecture."""
    tensors = facts.checkpoint.tensors
    prefix = _common_prefix(tensors) if is_native(facts) else ""
    if not prefix and not any(mark in " ".join(tensors) for mark in _MARKS):
        return []
    names = without_clashes(
        {n: re.sub(_WRAPPERS, "", n.removeprefix(prefix)) for n in tensors}, tensors
    )
    patterns = {recipe.read[0]: recipe.write[0] for recipe in as_recipes(names, tensors)}
    return rename_tensors(facts, patterns) if names else []


def _misaligned(facts: Facts, fixes: list[Fix]) -> Finding:
    before, after = facts.checkpoint, facts.checkpoint.after(fixes[0].changes)
    new = {n: t for n, t in after.tensors.items() if before.tensors.get(n, t[:0])[:2] != t[:2]}
    first = min(new or after.tensors)
    old = min(name for name in before.tensors if before.lineage(name) & after.lineage(first))
    count = units.counted(len(new), "tensor")
    recipes = (
        r for change in fixes[0].changes if isinstance(change, MapTensors) for r in change.recipes
    )
    if fixes[0].safety == "safe" and all(recipe.read[0].endswith("{*}") for recipe in recipes):
        cause, evidence = (
            f"{count} kept a training wrapper's name",
            [f"stored: {old}", f"wanted: {first}"],
        )
        return finding("tensor-names-wrapped", "checkpoint-mismatch", cause, evidence, fixes)
    cause = f"The files hold {count} under another name or shape than {facts.architecture} reads"
    evidence = [
        f"stored: {old} {list(before.tensors[old].shape)}",
        f"wanted: {first} {list(after.tensors[first].shape)}",
    ]
    return finding("tensors-misaligned", "checkpoint-mismatch", cause, evidence, fixes)


def _common_prefix(names: Collection[str]) -> str:
    """The prefix that every name has in front of the usual one, such as `policy.model.`."""
    ends = tuple(f".{outline.trunks[0]}{outline.embedding}.weight" for outline in OUTLINES)
    embedding = next((name for name in names if name.endswith(ends)), "")
    prefix = next(
        (embedding.removesuffix(end) + "." for end in ends if embedding.endswith(end)), ""
    )
    # Loaders know the text part of a multimodal model under that name.
    shared = "language_model" not in prefix and all(name.startswith(prefix) for name in names)
    return prefix if shared else ""
