"""Operators on a GGUF model: its metadata, its files and its experts."""

import re
from collections.abc import Mapping
from contextlib import suppress

from pydantic import JsonValue

from load_doctor.knowledge.models.gguf_model import GgufModel, beside
from load_doctor.knowledge.operators import operator
from load_doctor.knowledge.operators.files import edit_files
from load_doctor.knowledge.operators.paths import point_at
from load_doctor.tools import units
from load_doctor.tools.checkpoint.files import CheckpointFile
from load_doctor.tools.checkpoint.formats import gguf
from load_doctor.tools.checkpoint.gguf_source import SLICE, quantization_tags, slice_order
from load_doctor.tools.checkpoint.weights import WeightFile
from load_doctor.tools.domain.change import (
    EditArgs,
    EditMetadata,
    JoinFiles,
    MapTensors,
    Recipe,
    RenameFiles,
    SplitFile,
)
from load_doctor.tools.domain.errors import DoctorError
from load_doctor.tools.domain.findings import Fix, Keep, Safety
from load_doctor.tools.facts import Facts

GGUF_EXPERT = re.compile(r"(blk\.\d+\.ffn_(?:gate|up|down))\.\d+\.weight")
PER_LAYER = ("feed_forward_length", "attention.head_count", "attention.head_count_kv")
_NUMBERED = re.compile(r"(.+)-\d+-of-\d+.*")
CONVERT_AGAIN = Fix(
    kind="checkpoint",
    safety="manual",
    summary="Download the file again, or convert it anew with a current convert_hf_to_gguf.py",
)
UPDATE = Fix(kind="package", safety="manual", summary="Update llama.cpp to a current build")


def override_metadata(
    model: GgufModel,
    values: Mapping[str, object],
    summary: str = "",
    safety: Safety = "safe",
    gives_up: Keep | None = None,
) -> Fix:
    if model.facts.engine.server.importing or model.facts.is_companion:
        # No flag overrides the metadata of an import or of a draft model.
        summary = summary or f"Write {units.some(values)} into a copy of {model.file}"
        fix = edit_files(summary, [EditMetadata(file=model.file, set=dict(values))], safety)
        return fix.model_copy(update={"gives_up": gives_up})
    kept = [item for item in model.given if item.partition("=")[0] not in values]
    added = [
        f"{key}={type(value).__name__}:{str(value).lower() if type(value) is bool else value}"
        for key, value in values.items()
    ]
    change = EditArgs(remove=["--override-kv"], add=["--override-kv", ",".join([*kept, *added])])
    summary = (
        summary or f"Have llama.cpp read {', '.join(f'{k} as {v}' for k, v in values.items())}"
    )
    return Fix(kind="args", safety=safety, summary=summary, changes=[change], gives_up=gives_up)


@operator
def set_gguf_metadata(facts: Facts, values: dict[str, JsonValue]) -> list[Fix]:
    """Correct metadata values of a GGUF model, such as llama.block_count. Null removes a key."""
    if not (model := GgufModel.of(facts)) or not values:
        return []
    # --override-kv takes short scalars, and for a per-layer key only if the file has a scalar.
    types = model.stored.metadata_types
    absent = any(k.endswith(PER_LAYER) and types.get(k) in (None, "arr") for k in values)
    if not absent and all(
        re.fullmatch(r"[^,\[{]{1,127}", str(v)) and v is not None for v in values.values()
    ):
        return [override_metadata(model, values)]
    kept = {key: value for key, value in values.items() if value is not None}
    change = EditMetadata(file=model.file, set=kept, remove=sorted(values.keys() - kept.keys()))
    return [edit_files(f"Write {units.some(values)} into a copy of {model.file}", [change])]


@operator
def restore_gguf_vocabulary(facts: Facts) -> list[Fix]:
    """Give a GGUF file its missing tokens or merges from its original tokenizer.json."""
    checkpoint, model = facts.checkpoint, GgufModel.of(facts)
    for files in (checkpoint.source.files, *checkpoint.relatives.values()) if model else ():
        if model and (entry := files.get("tokenizer.json")) and entry.path:
            change = EditMetadata(file=model.file, tokenizer=str(entry.path))
            with suppress(DoctorError):
                checkpoint.after([change])
                same = "tokenizer.ggml.tokens" in model.metadata
                summary = f"Take them from {entry.path}, which has "
                summary += (
                    "the same tokens" if same else "as many tokens; nothing else proves it right"
                )
                return [edit_files(summary, [change], "safe" if same else "tradeoff")]
    return []


def use_file(facts: Facts, name: str, summary: str = "", safety: Safety = "safe") -> Fix:
    path = beside(facts, name)
    return point_at(path, summary or f"Load {path}").model_copy(update={"safety": safety})


def use_as_adapter(facts: Facts, adapter: str, base: str, summary: str) -> Fix:
    fix, flag = use_file(facts, base, summary), EditArgs(add=["--lora", beside(facts, adapter)])
    return fix.model_copy(update={"changes": [*fix.changes, flag]})


def slices_of(facts: Facts, whole: str) -> list[str]:
    names = (name for name in facts.checkpoint.files if name.startswith(whole) and name != whole)
    return sorted(names, key=slice_order)


@operator
def join_slices(facts: Facts) -> list[Fix]:
    """Join the plain slices, such as model.gguf.part1of3, that a large GGUF file was cut into."""
    if not (named := SLICE.fullmatch(facts.checkpoint.source.file or "")):
        return []
    change = JoinFiles(file=named[1], slices=slices_of(facts, named[1]))
    after = facts.checkpoint.after([change])
    joined = after.header(change.file)
    end = max((tensor.end for tensor in joined.tensors.values()), default=0)
    # Only padding may follow the last tensor. Otherwise a slice is lost, or is another file's.
    whole = not joined.damage and 0 <= after.files[change.file].size - end < 4096
    return [edit_files(f"Join the {len(change.slices)} slices", [change])] if whole else []


def part_ending(number: int, count: int) -> str:
    return f"-{number + 1:05d}-of-{count:05d}.gguf"


@operator
def rename_parts(facts: Facts) -> list[Fix]:
    """Name the parts of a split GGUF after the part numbers in their headers."""
    file = facts.checkpoint.source.file
    parts = _parts(facts, facts.checkpoint.header(file)) if file else []
    stems = {match[1] for name in parts if (match := _NUMBERED.fullmatch(name))}
    tags = {tuple(found) for name in parts if (found := quantization_tags(name))}
    # Only the first part names its model, so file names that disagree may mean two models.
    if file not in parts or len(stems) > 1 or len(tags) > 1:
        return []
    stem = stems.pop() if stems else parts[0].removesuffix(".gguf")
    wanted = [stem + part_ending(number, len(parts)) for number in range(len(parts))]
    names = {old: new for old, new in zip(parts, wanted, strict=True) if old != new}
    summary = f"Give the {len(parts)} parts the names that their headers call for"
    first = [] if file == parts[0] else use_file(facts, parts[0]).changes
    return [edit_files(summary, [*first, RenameFiles(names=names)])]


def _parts(facts: Facts, given: WeightFile) -> list[str]:
    """In order, if the folder holds each part exactly once and together they hold every tensor."""

    def series(stored: WeightFile) -> list[object]:
        return [stored.metadata.get(key) for key in ("split.count", "split.tensors.count")]

    files = {name: facts.checkpoint.header(name) for name in facts.checkpoint.files}
    alike = {name: stored for name, stored in files.items() if series(stored) == series(given)}
    by_number = {stored.metadata.get("split.no"): name for name, stored in alike.items()}
    held = {tensor for stored in alike.values() for tensor in stored.tensors}
    whole = series(given) == [len(alike), len(held)] and set(by_number) == set(range(len(alike)))
    return [by_number[number] for number in range(len(alike))] if whole else []


@operator
def separate_parts(facts: Facts) -> list[Fix]:
    """Take apart a split GGUF whose parts were joined with cat, as plain slices would be."""
    if not (file := facts.checkpoint.source.file) or file not in facts.checkpoint.files:
        return []
    entry, first = facts.checkpoint.files[file], facts.checkpoint.header(file).metadata
    if type(count := first.get("split.count")) is not int or count < 2:
        return []
    stem = named[1] if (named := _NUMBERED.fullmatch(file)) else file.removesuffix(".gguf")
    sizes, offset, held = {}, 0, set[str]()
    for number in range(count):
        rest = entry.cut(offset, entry.size - offset)
        part = gguf.read(file, CheckpointFile(rest.size, content=rest))
        if not part.extent or part.damage or part.metadata.get("split.no") != number:
            return []
        sizes[stem + part_ending(number, count)] = size = min(part.extent, rest.size)
        offset, held = offset + size, held | part.tensors.keys()
    if offset != entry.size or len(held) != first.get("split.tensors.count"):
        return []
    summary = f"Separate the {count} parts that {file} holds end to end"
    return [edit_files(summary, [SplitFile(file=file, sizes=sizes)])]


@operator
def stack_experts(facts: Facts) -> list[Fix]:
    """Stack the per-expert tensors of an old GGUF file, as llama.cpp now wants them."""
    model, tensors = GgufModel.of(facts), facts.checkpoint.tensors
    found = [match for name in tensors if (match := GGUF_EXPERT.fullmatch(name))]
    # The experts are counted by the router's rows, so that a missing one is noticed.
    routers = {t.shape[:1] for n, t in tensors.items() if n.endswith("ffn_gate_inp.weight")}
    if not model or not found or len(routers) != 1:
        return []
    count = min(next(iter(routers.pop()), 0), len(found) + 1)
    stems = dict.fromkeys(match[1] for match in found)
    stack = {stem: [f"{stem}.{number}.weight" for number in range(count)] for stem in stems}
    whole = {match[0] for match in found} == {name for names in stack.values() for name in names}
    alike = whole and all(len({tensors[n][:2] for n in names}) == 1 for names in stack.values())
    parts = dict.fromkeys(stem.rpartition(".")[2] for stem in stems)
    recipes = [
        Recipe(
            read=[f"blk.{{layer}}.{p}.{{expert}}.weight"], write=[f"blk.{{layer}}.{p}_exps.weight"]
        )
        for p in parts
    ]
    fix = edit_files("Stack each layer's experts; no value changes", [MapTensors(recipes=recipes)])
    return [fix if alike else CONVERT_AGAIN]
