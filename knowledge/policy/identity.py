"""Whether a checkpoint still holds the same model after some changes."""

import re
from collections.abc import Iterator, Mapping, Sequence

from load_doctor.knowledge.models.leftovers import is_leftover, unread
from load_doctor.knowledge.models.lora import loras
from load_doctor.knowledge.models.tensor_layout import tensor_layout_of
from load_doctor.knowledge.policy import Refusal
from load_doctor.tools import units
from load_doctor.tools.checkpoint.files import lineage_of
from load_doctor.tools.domain.change import Change, FetchFile, GatherWeights, SetProgram
from load_doctor.tools.facts import Facts

_COUNT = re.compile(
    r"(^|_)(layers?|experts?|blocks|depth)$|(block|expert|expert_used|expert_shared)_count$"
    r"|experts_per_tok|moe_top_?k"
)
_ROUTER = re.compile(r"\.(gate|router|router\.layer|ffn_gate_inp)\.weight$")


def settings_of(facts: Facts) -> dict[str, object]:
    """Every setting of the model by its dotted name, with the command's overrides."""
    found: dict[str, object] = dict(_flat(facts.config))
    found |= _flat(facts.checkpoint.document("params.json").data, "params.")
    if facts.checkpoint.format == "gguf":
        for weights in facts.checkpoint.weights.values():
            found |= weights.metadata
    for argument in facts.call.arguments:
        if argument.name == "--override-kv":
            for key, value in re.findall(r"([^,=]+)=\w+:([^,]*)", ",".join(argument.values)):
                found[key] = int(value) if value.isdecimal() else value
    return found


def _flat(data: Mapping[str, object], prefix: str = "") -> Iterator[tuple[str, object]]:
    for key, value in data.items():
        if isinstance(value, Mapping):
            yield from _flat(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value


def check_fetches(before: Facts, changes: Sequence[Change]) -> None:
    save = (
        before.checkpoint.training_save
        if any(isinstance(c, GatherWeights) for c in changes)
        else None
    )
    if any(c.source != (save and save.source) for c in changes if isinstance(c, GatherWeights)):
        raise Refusal("only the save in the checkpoint's own folder holds this model")
    if any(c.path != before.installed_program for c in changes if isinstance(c, SetProgram)):
        raise Refusal("another program is another engine")
    for fetch in (change for change in changes if isinstance(change, FetchFile)):
        record = before.checkpoint.provenance.records.get(fetch.file)
        if not (fetch.digest or fetch.revision):
            raise Refusal(f"no recorded hash or revision proves where {fetch.file} came from")
        if fetch.in_place and not (record and record.digest == fetch.digest):
            raise Refusal("the user's checkpoint is never modified in place")


def check_counts(before: Facts, after: Facts) -> None:
    """A count of layers or experts may fall only to a number that is proven."""
    old, new = settings_of(before), settings_of(after)
    moved = [value for key, value in new.items() if key not in old and _is_count(key)]
    for key, was in old.items():
        now = new.get(key)
        if not _is_count(key) or type(was) is not int:
            continue
        # The removal of a whole section shows in the shape, if it was one that is read.
        if key not in new and (was in moved or "." in key):
            continue
        if type(now) is not int or (now < was and not _is_proven(before, key, now)):
            raise Refusal(f"{key} is {was}; with fewer it is another model")
    for count in ("layers", "experts"):
        now = getattr(after.shape, count)
        if now < getattr(before.shape, count) and not _is_proven(
            before, before.shape.key(count), now
        ):
            raise Refusal(f"with fewer {count} it is another model")


def _is_count(key: str) -> bool:
    return _COUNT.search(key.rpartition(".")[2]) is not None


def _is_proven(facts: Facts, key: str, count: int) -> bool:
    checkpoint, stated = facts.checkpoint, settings_of(facts)
    # Multi-token-prediction layers only draft tokens. GGUF counts them among its blocks.
    drafting = stated.get(key.replace("block_count", "nextn_predict_layers"))
    if "nextn_predict" in key or (
        key.endswith("block_count") and type(drafting) is int and stated[key] == count + drafting
    ):
        return True
    # A router has one row for each expert that the model was trained with.
    routers = {t.shape[:1] for name, t in checkpoint.tensors.items() if _ROUTER.search(name)}
    if re.search(r"experts$|expert_count$", key) and routers == {(count,)}:
        return True
    stored = (weights.metadata for weights in checkpoint.weights.values())
    if any(dict(_flat(data)).get(key) == count for data in (checkpoint.config, *stored)):
        return True
    return dict(_flat(checkpoint.published_config)).get(key) == count


def check_tensors(before: Facts, after: Facts) -> None:
    """Every weight is still read: under any name, regrouped, or from another copy of its file."""
    old, new = before.checkpoint, after.checkpoint
    if old.source.reference != new.source.reference:
        return
    read = {source for name in new.tensors for source in new.lineage(name)}
    # A damaged file, or a trainer's empty placeholders, may give way to the real tensors.
    replaced = {name for name, entry in new.files.items() if entry.awaited} | set(old.damage)
    gone = [
        name
        for name, tensor in old.tensors.items()
        if not old.lineage(name) <= read
        and not (name in new.tensors and (tensor.file not in new.loaded or old.training_save))
        and tensor.file not in replaced
    ]
    if lost := _weights_among(gone, before):
        raise Refusal(
            f"the model would lose its weights {units.some(lost)}; only a trainer's state, "
            "a buffer, or a head that this architecture never reads may go"
        )


def _weights_among(names: list[str], facts: Facts) -> list[str]:
    weights = [name for name in names if not is_leftover(name)]
    unused = unread(facts) if weights else set()
    if weights and (layout := tensor_layout_of(facts)):
        unused |= {name for name, in_layer in layout.unexpected() if not in_layer}
        unused.update(layout.predicting)
    return [name for name in weights if name not in unused]


def check_companions(before: Facts, after: Facts) -> None:
    """A repaired adapter keeps each of its tensors that the model does not hold itself."""
    adapters = {lora.adapter.path: lora for lora in loras(before)}
    for edit in after.companion_edits[len(before.companion_edits) :]:
        if any(isinstance(change, FetchFile) for change in edit.changes):
            raise Refusal(f"{edit.path} is repaired only from files on this machine")
        # The main model checks each drafted token, so no change to a draft changes an answer.
        if edit.path == before.service.draft_model:
            continue
        if (lora := adapters.get(edit.path)) is None:
            raise Refusal(f"{edit.path} is no adapter or draft model of this command")
        files = after.companions.load(edit.path).files.values()
        kept = {
            source for entry in files for sources in entry.lineage.values() for source in sources
        }
        if lora.file and (entry := lora.stored.files[lora.file]) not in files:
            gone = (name for name in lora.weights.tensors if not lineage_of(entry, name) <= kept)
            if lost := [name for name in gone if not lora.is_redundant(lora.file, name)]:
                raise Refusal(f"the adapter would lose its weights {units.some(lost)}")
