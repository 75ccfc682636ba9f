"""Operators on a checkpoint's files: restore, link or hide them, or write them again."""

from collections.abc import Iterable
from pathlib import Path

from load_doctor.knowledge.models.saves import index_disagreement
from load_doctor.knowledge.operators import operator
from load_doctor.knowledge.operators.config import CONFIG
from load_doctor.tools import units
from load_doctor.tools.checkpoint.files import dump_json
from load_doctor.tools.domain.change import Change, FetchFile, HideFile, LinkFile, SetEnv, WriteFile
from load_doctor.tools.domain.findings import Fix, Safety
from load_doctor.tools.facts import Facts


def fetch_again(facts: Facts, names: Iterable[str]) -> Fix | None:
    """None unless a recorded hash or revision identifies every one of the files."""
    checkpoint, fetches = facts.checkpoint, list[FetchFile]()
    for name in names:
        fetch = checkpoint.replacement(name)
        if fetch is None:
            return None
        record = checkpoint.provenance.records.get(name)
        # A config with the wrong hash may hold the user's own edits, so it is never replaced.
        proven = record is not None and record.digest == fetch.digest
        in_place = proven and checkpoint.writable(name) and name != CONFIG
        fetches.append(fetch.model_copy(update={"in_place": in_place}))
    if not fetches:
        return None
    remote = next((fetch.repo for fetch in fetches if not fetch.copy_of), None)
    total = units.size(sum(fetch.size or 0 for fetch in fetches))
    summary = (
        f"Fetch {units.some(f.file for f in fetches)} ({total}) again from "
        f"{remote or 'an intact copy on this machine'}, and check the hash"
    )
    return Fix(kind="checkpoint", safety="safe", summary=summary, changes=list(fetches))


def restore_by_hand(facts: Facts, what: str) -> Fix:
    checkpoint = facts.checkpoint
    repo = checkpoint.provenance.repo or checkpoint.source.repo
    if repo:
        summary = f"Download {what} again from {repo}"
    elif checkpoint.provenance.records:
        summary = f"Download {what} again, or name the repository with --origin OWNER/NAME"
    else:
        summary = (
            f"Copy or download {what} again from where this checkpoint came from, or save it "
            "anew. No recorded hash or revision says which file it was, so I fetch none"
        )
    return Fix(kind="checkpoint", safety="manual", summary=summary)


def edit_files(summary: str, changes: Iterable[Change], safety: Safety = "safe") -> Fix:
    return Fix(kind="checkpoint", safety=safety, summary=summary, changes=list(changes))


def relink_blobs(facts: Facts, names: list[str]) -> Fix | None:
    """A blob of the Hub cache is named by its hash, so any blob of that name is the same file."""
    fetches = filter(None, map(facts.checkpoint.replacement, names))
    links = [LinkFile(file=f.file, source=f.copy_of) for f in fetches if f.copy_of]
    summary = "Link them to the files with those hashes in the Hub cache"
    return edit_files(summary, links) if len(links) == len(names) else fetch_again(facts, names)


def use_hub_cache(facts: Facts, cache: Path) -> Fix:
    # The config and the tokenizer are read from HF_HUB_CACHE, whatever --download-dir says.
    moved = [facts.call.setting(download_dir=cache)] if facts.call.get("download_dir") else []
    changes: list[Change] = [SetEnv(name="HF_HUB_CACHE", value=str(cache)), *moved]
    return Fix(kind="env", safety="safe", summary=f"Use the cache {cache}", changes=changes)


@operator
def hide_files(facts: Facts, names: list[str]) -> list[Fix]:
    """Keep the engine from reading files of the checkpoint."""
    names = [name for name in names if name in facts.checkpoint.files]
    adapter = any(name.startswith("adapter") for name in names)
    caveat = "; if the adapter was never merged, this serves the model without it" * adapter
    summary, changes = f"Leave out {units.some(names)}{caveat}", [HideFile(file=n) for n in names]
    return [edit_files(summary, changes, "tradeoff" if adapter else "safe")] if names else []


@operator
def rebuild_index(facts: Facts) -> list[Fix]:
    """Write model.safetensors.index.json again from the headers of the weight files."""
    checkpoint = facts.checkpoint
    if not checkpoint.index_name or not (found := index_disagreement(checkpoint)):
        return []
    tensors = {n: t for file in found[1] for n, t in checkpoint.weights[file].tensors.items()}
    index = {
        "metadata": {"total_size": sum(t.end - t.start for t in tensors.values())},
        "weight_map": {name: tensors[name].file for name in sorted(tensors)},
    }
    change = WriteFile(file=checkpoint.index_name, text=dump_json(index))
    return [edit_files("Write the index anew from the files' own headers", [change])]


@operator
def repair_json(facts: Facts, name: str) -> list[Fix]:
    """Rewrite a JSON file that does not parse, or fetch it again if values would be lost."""
    readings = facts.checkpoint.document(name).readings

    def write(reading: object, summary: str, safety: Safety) -> Fix:
        change = WriteFile(file=name, text=dump_json(reading))
        return Fix(kind="config", safety=safety, summary=summary, changes=[change])

    if len(readings) == 1:
        return [write(readings[0], "Write it as valid JSON, with every value kept", "safe")]
    return [*filter(None, [fetch_again(facts, [name])])] + [
        write(
            reading, f"Take the {side} side of the merge conflict, and lose the other", "tradeoff"
        )
        for side, reading in zip(("first", "second"), readings, strict=False)
    ]
