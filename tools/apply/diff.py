"""Renders changes as a diff for review."""

import difflib
import shlex
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice

from load_doctor.tools import units
from load_doctor.tools.apply.source import patched
from load_doctor.tools.checkpoint.files import CheckpointFile, dump_json
from load_doctor.tools.checkpoint.peft import SETTINGS
from load_doctor.tools.domain.change import (
    AdapterToGguf,
    Change,
    ChangePackages,
    CutFile,
    EditCompanion,
    EditJson,
    EditLaunch,
    EditMetadata,
    EditTensors,
    FetchFile,
    GatherWeights,
    HideFile,
    JoinFiles,
    LinkFile,
    MapTensors,
    MergeAdapter,
    ModelToGguf,
    PatchSource,
    PlainAdapter,
    RenameFiles,
    SetProgram,
    SplitFile,
    SwapByteOrder,
    WriteFile,
)
from load_doctor.tools.engines.invocation import Invocation
from load_doctor.tools.facts import Facts
from load_doctor.tools.text import decode

MOST_LINES = 24
SHOWN_TENSORS = 2


def describe(before: Facts, after: Facts, changes: Iterable[Change]) -> str:
    """The diff, which is empty if the changes have no effect."""
    lines = list(_command(before.call, after.call))
    for change in changes:
        lines += _change(before, after, change)
    return "\n".join(lines)


def unified(old: str, new: str, name: str, context: int = 3) -> list[str]:
    before, after = old.splitlines(), new.splitlines()
    return list(
        difflib.unified_diff(before, after, f"a/{name}", f"b/{name}", n=context, lineterm="")
    )


def _command(before: Invocation, after: Invocation) -> Iterator[str]:
    def parts(call: Invocation) -> list[str]:
        return [shlex.join(call.command.argv[a.start : a.end]) for a in call.arguments]

    old, new = parts(before), parts(after)
    yield from (f"- {part}" for part in old if part not in new)
    yield from (f"+ {part}" for part in new if part not in old)
    was, now = before.command.environ(), after.command.environ()
    for name in after.command.env:
        if was.get(name) != now.get(name):
            yield from [f"- {name}={was[name]}"] if name in was else []
            yield from [f"+ {name}={now[name]}"] if name in now else []


def _change(before: Facts, after: Facts, change: Change) -> Iterator[str]:
    match change:
        case EditJson() | WriteFile():
            yield from _text(before, after.checkpoint.files[change.file], change.file)
        case SetProgram():
            yield from (f"- {before.environment.program}", f"+ {change.path}")
        case LinkFile():
            yield f"+ {change.file}, from {change.source}"
        case HideFile():
            yield f"- {change.file}"
        case RenameFiles():
            for old_name, new_name in change.names.items():
                yield from (f"- {old_name}", f"+ {new_name}")
        case JoinFiles():
            yield from (*(f"- {name}" for name in change.slices), f"+ {change.file}")
        case SplitFile():
            yield from (f"- {change.file}", *(f"+ {name}" for name in change.sizes))
        case SwapByteOrder():
            yield from (f"- {change.file}, big-endian", f"+ {change.file}, little-endian")
        case CutFile():
            yield f"- {change.file}, after byte {change.size:,}"
        case FetchFile():
            origin = change.copy_of or f"{change.repo} at {(change.revision or 'main')[:10]}"
            if change.in_place:
                yield f"- {change.file}, which is set aside where it lies"
            yield f"+ {change.file} ({units.size(change.size or 0)}), from {origin}"
        case EditTensors():
            yield from _tensors(change)
        case MapTensors():
            yield from _recipes(before, after, change)
        case MergeAdapter() if before.checkpoint.files != after.checkpoint.files:
            yield from ("- the LoRA factors", "+ each adapted weight, with its update added")
        case PlainAdapter():
            yield from _recipes(before, after, MapTensors(recipes=change.recipes))
            yield from _text(before, after.checkpoint.files[SETTINGS], SETTINGS)
        case AdapterToGguf():
            yield f"+ {after.checkpoint.source.file}, for the {change.architecture} architecture"
        case ModelToGguf():
            count = units.counted(len(after.checkpoint.tensors), "tensor")
            yield f"+ {after.checkpoint.source.file} ({count}), from {units.some(change.files, 1)}"
        case EditCompanion():
            yield from _companion(before, change)
        case GatherWeights():
            count = units.counted(len(after.checkpoint.tensors), "tensor")
            yield f"+ {units.some(after.checkpoint.loaded, 1)} ({count}), from {change.source}"
        case EditMetadata():
            yield from (f"- {key}" for key in change.remove)
            yield from (f"+ {key} = {value!r}"[:200] for key, value in change.set.items())
            yield from [f"+ the vocabulary of {change.tokenizer}"] if change.tokenizer else []
            yield from ["+ one text, type and score for each token"] * change.tidy_vocabulary
            if change.control_tokens:
                yield f"+ the type control, for the tokens {units.some(change.control_tokens)}"
            if change.vocabulary_size:
                yield f"+ a vocabulary of {change.vocabulary_size} tokens"
        case EditLaunch():
            yield from _surroundings(change)
        case ChangePackages():
            yield from (f"- {name}" for name in change.uninstall)
            yield from (f"+ {requirement}" for requirement in change.install)
        case PatchSource():
            _, old, new = patched(change, before.environment)
            yield from unified(old, new, change.path)


def _companion(facts: Facts, edit: EditCompanion) -> Iterator[str]:
    after, lines = replace(facts, checkpoint=facts.companions.load(edit.path)), list[str]()
    for change in edit.changes:
        before, after = after, replace(after, checkpoint=after.checkpoint.after([change]))
        # The files of a PEFT adapter are only a step on its way to GGUF.
        earlier = [] if isinstance(change, AdapterToGguf) else lines
        lines = [*earlier, *_change(before, after, change)]
    yield from [f"--- {edit.path}", *lines] if lines else []


def _surroundings(change: EditLaunch) -> Iterator[str]:
    yield from (f"- {flaw.replace('-', ' ')}" for flaw in change.mend)
    yield from (f"+ mount {folder}" for folder in change.mounts)
    yield from [f"+ {units.size(change.shm)} of /dev/shm"] if change.shm else []
    yield from [f"+ {units.counted(change.gpus, 'GPU')}"] if change.gpus else []
    yield from [f"+ {change.machines} machines"] if change.machines else []
    yield from [f"+ {change.startup} s to start"] if change.startup else []


def _text(before: Facts, entry: CheckpointFile, name: str) -> Iterator[str]:
    stored, document = before.checkpoint.files.get(name), before.checkpoint.document(name)
    # Reformat valid JSON like the new file, so that the diff shows only changed values.
    old = dump_json(document.data) if document.data else decode(stored.read() if stored else b"")
    new = entry.text or ""
    if old.replace("\r\n", "\n") == new and not document.data:
        yield f"+ {name}, saved as UTF-8"
    elif len(old) + len(new) > 1 << 20:
        yield f"+ {name}, written anew ({units.size(len(new))})"
    else:
        lines = [line for line in unified(old, new, name, 0)[2:] if not line.startswith("@@")]
        yield from [f"--- {name}"] if lines else []
        yield from (line[:200] for line in lines[:MOST_LINES])
        if len(lines) > MOST_LINES:
            yield f"  and {len(lines) - MOST_LINES} more lines"


def _tensors(change: EditTensors) -> Iterator[str]:
    for old, new in islice(change.rename.items(), SHOWN_TENSORS):
        yield from (f"- {old}", f"+ {new}")
    yield from (f"- {name}" for name in change.drop[: 2 * SHOWN_TENSORS])
    yield from (f"+ {name} = {text}" for name, text in islice(change.texts.items(), SHOWN_TENSORS))
    rest = max(0, len(change.rename) - SHOWN_TENSORS) + max(0, len(change.drop) - 2 * SHOWN_TENSORS)
    for whole, parts in islice(change.split.items(), SHOWN_TENSORS):
        yield from (f"- {whole}", f"+ {units.some(parts, 1)}")
    for whole, members in islice(change.stack.items(), SHOWN_TENSORS):
        yield from (f"- {units.some(members, 1)}", f"+ {whole}")
    rest += max(0, len(change.split) - SHOWN_TENSORS) + max(0, len(change.stack) - SHOWN_TENSORS)
    if rest:
        yield f"  and {rest} more"


def _recipes(before: Facts, after: Facts, change: MapTensors) -> Iterator[str]:
    if before.checkpoint.files == after.checkpoint.files:
        return
    for recipe in change.recipes[: MOST_LINES // 2]:
        steps = recipe.model_dump(exclude={"read", "write"}, exclude_defaults=True)
        how = ", ".join(key if value is True else f"{key} {value}" for key, value in steps.items())
        yield f"- {', '.join(recipe.read)}"
        if recipe.write:
            yield f"+ {', '.join(recipe.write)}" + f"  ({how})" * bool(how)
    if len(change.recipes) > MOST_LINES // 2:
        yield f"  and {len(change.recipes) - MOST_LINES // 2} more"
