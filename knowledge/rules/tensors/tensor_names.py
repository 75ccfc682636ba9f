"""Tensor names that a training wrapper left behind."""

import re
from collections.abc import Collection, Iterator

from load_doctor.knowledge.models.leftovers import adds_nothing
from load_doctor.knowledge.models.tensor_layout import (
    HEAD,
    OUTLINES,
    Blueprint,
    is_native,
    tensor_layout_of,
)
from load_doctor.knowledge.operators.tensors import leave_out, rename_tensors
from load_doctor.knowledge.rules import Stage
from load_doctor.knowledge.rules.verdict import advice, finding
from load_doctor.tools import units
from load_doctor.tools.checkpoint.checkpoint import Checkpoint
from load_doctor.tools.domain.findings import Finding
from load_doctor.tools.facts import Facts

STAGE = Stage.NAMES
CODES = {
    "tensor-names-wrapped": "Tensor names carry a training wrapper's prefix.",
    "adapter-not-merged": "The weights hold a LoRA adapter that was never merged.",
}
_WRAPPERS = re.compile(
    r"^(?:module\.|base_model\.model\.|_orig_mod\.|_forward_module\.|pretrained_model\.)+"
    r"|\b(?:_orig_mod|_fsdp_wrapped_module|_checkpoint_wrapped_module|_fpw_module|base_layer)\."
)
_INNER = re.compile(r"(?<=\.)(?:module|original_module)\.|(?<=lm_head\.)0\.")
"""Wrappers too, but only in a model whose own names are known."""
_MARKS = ("module.", "base_", "_orig_mod", "pretrained_model")
_LORA = re.compile(r"\.lora_(A|B|embedding_[AB]|magnitude_vector)\b|\.modules_to_save\.")
_COPY = re.compile(r"ema|ref|teacher|critic|reward|target")


def check(facts: Facts) -> Iterator[Finding]:
    checkpoint = facts.checkpoint
    if not checkpoint.complete or checkpoint.format == "gguf":
        return
    adapter = [name for name in checkpoint.tensors if "lora_" in name or "_to_save" in name]
    adapter = [name for name in adapter if _LORA.search(name)]
    apart = _adapter_apart(facts)
    if adapter and tensor_layout_of(facts):
        yield _unmerged(checkpoint, adapter)
    elif apart and any(".base_layer." in name for name in checkpoint.tensors):
        # Renaming these tensors would serve the base model as if it were the fine-tune.
        yield _unmerged(checkpoint, [name for name in checkpoint.tensors if ".base_layer." in name])
    elif rename := renaming(facts):
        old, new = min(rename.items())
        cause = f"{units.counted(len(rename), 'tensor')} kept a training wrapper's name"
        evidence, fixes = [f"stored: {old}", f"wanted: {new}"], rename_tensors(facts, rename)
        yield finding("tensor-names-wrapped", "checkpoint-mismatch", cause, evidence, fixes)
    elif apart and checkpoint.index_name:
        summary = "If it was never merged, serve it with the engine's LoRA flags, or merge it"
        yield finding(
            "adapter-not-merged",
            "checkpoint-mismatch",
            f"The engine serves these weights without the adapter in {apart}",
            fixes=[advice("args", summary)],
            confidence="possible",
            severity="warning",
        )


def _adapter_apart(facts: Facts) -> str | None:
    """An adapter's file beside the weights, which the command does not ask for."""
    asked = any("lora" in argument.name for argument in facts.call.arguments)
    files = (name for name in facts.checkpoint.files if name.startswith("adapter_model."))
    return None if asked else next(files, None)


def is_wrapped(facts: Facts) -> bool:
    """Until the names are corrected, they cannot show which tensors are missing or extra."""
    return any(found.severity == "error" for found in check(facts))


def renaming(facts: Facts) -> dict[str, str]:
    tensors = facts.checkpoint.tensors
    layout, joined = tensor_layout_of(facts), " ".join(tensors)
    marked = any(mark in joined for mark in _MARKS)
    prefix = "" if layout or not is_native(facts) else _common_prefix(tensors)
    if not (marked or layout or prefix):
        return {}
    names = {
        n: _WRAPPERS.sub("", n.removeprefix(prefix)) if marked or prefix else n for n in tensors
    }
    if layout:
        names = {old: _INNER.sub("", new) for old, new in names.items()}
        moved = _to_trunk(names.values(), layout.blueprint)
        names = {old: moved.get(new, new) for old, new in names.items()}
    # A name that is taken already marks a second copy, which is extra and not misnamed.
    taken = set(tensors)
    rename = {}
    for old, new in names.items():
        if new not in taken:
            taken.add(new)
            rename[old] = new
    return rename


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


def _to_trunk(names: Collection[str], blueprint: Blueprint) -> dict[str, str]:
    """Replaces whatever prefix the first layer has with the one that the architecture uses."""
    first = f"{blueprint.stack}.0."
    starts = {name.partition(first)[0] for name in names if first in name}
    starts = {
        s for s in starts if s[-1:] in ("", ".") and (len(starts) == 1 or not _COPY.search(s))
    }
    if len(starts) != 1 or starts & set(blueprint.trunks):
        return {}
    start = starts.pop()
    parts = tuple(
        f"{start}{part}." for part in (blueprint.stack, blueprint.embedding, *blueprint.outer)
    )
    moved = {n: blueprint.trunks[0] + n.removeprefix(start) for n in names if n.startswith(parts)}
    for name in names:
        before, head, after = name.partition(f"{HEAD}.")
        if head and start.startswith(before):
            moved[name] = head + after
    return moved


def _unmerged(checkpoint: Checkpoint, adapter: list[str]) -> Finding:
    if adds_nothing(checkpoint, adapter):
        fix = leave_out(adapter, "Drop the adapter, which is all zeros and changes no output")
    else:
        summary = "Load it with PEFT, call merge_and_unload() and save that. "
        summary += "Dropping these tensors would serve the base model in place of yours"
        fix = advice("checkpoint", summary)
    cause = "The weights were saved with a LoRA adapter still attached"
    evidence = [f"tensors: {units.some(adapter, 1)}"]
    return finding("adapter-not-merged", "checkpoint-mismatch", cause, evidence, [fix])
