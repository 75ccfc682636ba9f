"""A model that is not where the command says."""

from collections.abc import Iterator
from pathlib import Path

from load_doctor.knowledge.operators.config import CONFIG
from load_doctor.knowledge.operators.convert import merge_adapter
from load_doctor.knowledge.operators.files import (
    fetch_again,
    relink_blobs,
    restore_by_hand,
    use_hub_cache,
)
from load_doctor.knowledge.operators.find import borrow_file, find_files
from load_doctor.knowledge.operators.options import edit_variables
from load_doctor.knowledge.operators.paths import point_at
from load_doctor.knowledge.rules import Stage
from load_doctor.knowledge.rules.verdict import finding
from load_doctor.tools import units
from load_doctor.tools.checkpoint.records import LINKED
from load_doctor.tools.domain.findings import Family, Finding, Fix
from load_doctor.tools.facts import Facts

STAGE = Stage.PATH
CODES = {
    "path-near-checkpoint": "The path is not the checkpoint, which lies close by.",
    "model-not-found": "There is no such folder, and no such model on the Hub or in its cache.",
    "model-in-other-cache": "The model is in a Hub cache that the engine does not read.",
    "model-gated": "The Hub repository needs a token and an accepted licence.",
    "adapter-only": "The folder holds a LoRA adapter, not a model.",
    "config-missing": "The checkpoint has weights and no config.json.",
    "links-lead-nowhere": "A snapshot was copied or mounted without the blobs that it links to.",
}


def check(facts: Facts) -> Iterator[Finding]:
    checkpoint = facts.checkpoint
    source, files = checkpoint.source, checkpoint.files
    if source.problem == "opaque" or (source.file and checkpoint.format == "gguf"):
        return
    if facts.engine.loader.uses_ggml and source.problem != "unreadable":
        return  # See gguf_choice.
    if (save := checkpoint.training_save) and (save.layout != "nested" or not checkpoint.format):
        return  # See conversion.
    configured = CONFIG in files or "params.json" in files or checkpoint.format == "gguf"
    on_host = facts.machine.here and not (facts.form and facts.form.contained)
    if not configured and (links := _dead_links(facts)):
        yield _dangling(facts, links)
    elif "adapter_config.json" in files and not checkpoint.format:
        yield _adapter(facts)
    elif not source.problem and not source.file and configured:
        # A trainer's output folder can hold a config, with the weights one level down.
        if not checkpoint.format and facts.nearby:
            yield _near(facts, "holds no weights")
    elif checkpoint.format and not source.file:
        yield _no_config(facts)
    elif source.problem and on_host and (cache := facts.other_cache):
        yield _cached_elsewhere(facts, cache)
    elif source.problem != "gated" and facts.nearby:
        wrong = (
            "is a file" if source.file else "holds no model" if source.root else "does not exist"
        )
        yield _near(facts, wrong)
    elif source.problem != "unreachable":
        yield _absent(facts)


def _finding(code: str, family: Family, cause: str, facts: Facts, *fixes: Fix | None) -> Finding:
    return finding(code, family, cause, [f"command: {facts.call.shown('model')}"], fixes)


def _manual(summary: str, command: str | None = None) -> Fix:
    return Fix(kind="args", safety="manual", summary=summary, command=command)


def _dead_links(facts: Facts) -> list[str]:
    checkpoint = facts.checkpoint
    records = {} if checkpoint.source.repo else checkpoint.provenance.records
    names = [n for n, r in records.items() if r.where == LINKED and n not in checkpoint.files]
    return sorted(names) if CONFIG in names else []


def _dangling(facts: Facts, names: list[str]) -> Finding:
    by_hand = _manual("Copy the snapshot with cp -L, or mount its whole models--… folder")
    cause = f"{units.some(names, 2)} are links into a Hub cache, and lead nowhere from here"
    fix = relink_blobs(facts, names)
    return _finding("links-lead-nowhere", "checkpoint-corrupt", cause, facts, fix, by_hand)


def _near(facts: Facts, wrong: str) -> Finding:
    reference, found = facts.checkpoint.source.reference, facts.nearby
    if len(found) > 1:
        cause = f"{reference} {wrong}, and {len(found)} checkpoints lie close by"
        fix = _manual(f"Name the one that you mean: {units.some(found, 5)}")
    else:
        cause = f"{reference} {wrong}; the checkpoint is {found[0]}"
        fix = point_at(found[0], f"Serve {found[0]}")
    return _finding("path-near-checkpoint", "access", cause, facts, fix)


def _cached_elsewhere(facts: Facts, cache: Path) -> Finding:
    source, fix = facts.checkpoint.source, use_hub_cache(facts, cache)
    cause = f"The engine looks for {source.reference} in {source.hub.cache}, and it lies in {cache}"
    found = _finding("model-in-other-cache", "access", cause, facts, fix)
    # The engine may be able to reach the Hub even though the doctor cannot.
    unsure = {"confidence": "likely"} if source.problem == "unreachable" else {}
    return found.model_copy(update=unsure)


def _absent(facts: Facts) -> Finding:
    source = facts.checkpoint.source
    reference = source.reference
    if source.problem == "gated":
        token = "your token has no access" if source.hub.token else "no token is set"
        cause = f"{reference} is gated, and {token}"
        fix = _manual("Accept its licence on the Hub, then log in or set HF_TOKEN", "hf auth login")
        return _finding("model-gated", "access", cause, facts, fix)
    fix = _manual("Give the folder that holds config.json and the weights, or the exact Hub id")
    if source.problem == "offline":
        cause = (
            f"{reference} is no folder here and not in the Hub cache, and the Hub is switched off"
        )
        given = (n for n in ("HF_HUB_OFFLINE", "TRANSFORMERS_OFFLINE") if n in facts.variables)
        if "/" in reference:
            summary = "Let the engine download it from the Hub"
            fix = edit_variables(summary, dict.fromkeys(given), "tradeoff")
    elif source.problem == "not-found":
        cause = f"{reference} is no folder here, and no model on the Hub that you can see"
    elif source.problem == "unreadable":
        cause = f"{reference} cannot be read: {source.detail}"
    else:
        cause = f"{reference} {'holds no model' if source.root else 'does not exist'}"
    return _finding("model-not-found", "access", cause, facts, fix)


def _adapter(facts: Facts) -> Finding:
    reference = facts.checkpoint.source.reference
    base = facts.checkpoint.document("adapter_config.json").data.get("base_model_name_or_path")
    serve = f"vllm serve {base or 'BASE'} --enable-lora --lora-modules tuned={reference}"
    return _finding(
        "adapter-only",
        "checkpoint-mismatch",
        f"{reference} holds a LoRA adapter for {base or 'another model'}, not a whole model",
        facts,
        *merge_adapter(facts),
        _manual("Serve the base model with the adapter, and ask for the adapter by name", serve),
        _manual("Merge the adapter into its base with PEFT's merge_and_unload(), and serve that"),
    )


def _no_config(facts: Facts) -> Finding:
    cause = f"{facts.checkpoint.source.reference} has weights and no {CONFIG}"
    fixes = [
        fetch_again(facts, [CONFIG]),
        *(borrow_file(facts, CONFIG) or find_files(facts, [CONFIG])),
        restore_by_hand(facts, CONFIG),
    ]
    return _finding("config-missing", "checkpoint-corrupt", cause, facts, *fixes)
