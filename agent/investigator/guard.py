"""Checks a model's raw changes as untrusted input: well formed, and confined to this launch.

Whether they keep the model the same is the policy's question. Each refusal is a `DoctorError`.
"""

import json
import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from packaging.requirements import InvalidRequirement, Requirement

from load_doctor.agent.investigator import patches
from load_doctor.agent.investigator.bounds import inside, is_of_launch, leads_outside, locate
from load_doctor.knowledge.matching.library import load_entries
from load_doctor.knowledge.models.leftovers import is_leftover
from load_doctor.knowledge.policy.arguments import is_essential
from load_doctor.knowledge.policy.permissions import needs_of
from load_doctor.tools import units
from load_doctor.tools.apply import diff
from load_doctor.tools.checkpoint.weights import format_of
from load_doctor.tools.domain.change import (
    Change,
    ChangePackages,
    EditArgs,
    EditJson,
    EditMetadata,
    EditTensors,
    FetchFile,
    HideFile,
    LinkFile,
    MapTensors,
    MergeAdapter,
    PatchSource,
    SetEnv,
    SetModel,
    WriteFile,
)
from load_doctor.tools.domain.errors import DoctorError
from load_doctor.tools.engines.arguments import Argument, split
from load_doctor.tools.facts import Facts
from load_doctor.tools.host.environment import normalized

_TUNING = re.compile(
    r"(VLLM|SGLANG|SGL|GGML|NCCL|GLOO|CUDA|CUBLAS|HIP|ROCR|HSA|(PY)?TORCH\w*?|TRITON|FLASHINFER|OMP"
    r"|MKL|RAY|TOKENIZERS)_\w+|(HF_HUB|TRANSFORMERS)_OFFLINE|\w+_NUM_THREADS|MAX_JOBS"
    r"|HF_HUB_(ENABLE_HF_TRANSFER|DISABLE_XET|\w+_TIMEOUT)"
)
_SILENCES = re.compile(
    r"(skip|disable|ignore|no)[-_]\w*[-_]?(check|valid|verif)|allow_(long|overwrite)|dummy", re.I
)
_PLACE = re.compile(
    r"(^|[-_.])(file|path|dir|folder|url|endpoint|addr|address|ip|host|server)s?$|lookup-cache",
    re.IGNORECASE,
)
_PLAIN = re.compile(r"[\w\s.,:=+*^\"{}\[\]-]*")
_VOCABULARIES = re.compile(r"(tokenizer|vocab|tekken|added_tokens)\.\w+|merges\.txt|.*\.model")
_INDEX = re.compile(r"(?<![^.])(\d+|\{\w+\})(?=\.)")
_VOCABULARY_KEY = re.compile(r"tokenizer\.ggml\.(tokens|merges|scores)")
_READS_PATH = re.compile(r"template|lora|adapter|draft|mmproj|tokenizer|generation-config")


def completed(change: Change, facts: Facts) -> Change:
    """Where a file comes from is the doctor's to work out."""
    checkpoint = facts.checkpoint
    if isinstance(change, LinkFile) and checkpoint.source.root:
        return change.model_copy(update={"source": str(checkpoint.source.root / change.source)})
    if isinstance(change, PatchSource):
        return change.model_copy(update={"path": locate(facts.environment, change.path)[0]})
    if not isinstance(change, FetchFile):
        return change
    if change.in_place:
        raise DoctorError("the user's checkpoint is never modified in place")
    if proven := checkpoint.replacement(change.file):
        return proven
    raise DoctorError(f"no recorded hash or revision proves where {change.file} came from")


def check(changes: Sequence[Change], facts: Facts) -> None:
    patched = [change.path for change in changes if isinstance(change, PatchSource)]
    if len(set(patched)) < len(patched):
        raise DoctorError("give one patch for each file, so that it can be judged whole")
    for change in changes:
        _check(change, facts)


def _check(change: Change, facts: Facts) -> None:
    match change:
        case EditArgs():
            for argument in split(change.add, 0, facts.call.resolve):
                _check_flag(argument, facts)
        case SetEnv():
            _check_variable(change)
        case EditJson() | WriteFile() | LinkFile() | HideFile():
            _check_file(change, facts)
        case EditTensors():
            _check_tensors(change, facts)
        case ChangePackages():
            _check_packages(change, facts)
        case PatchSource():
            patches.check(change, facts)
        case MapTensors():
            for recipe in change.recipes:
                _check_places(recipe.read, recipe.write)
        case EditMetadata():
            if (
                change.tokenizer
                or change.control_tokens
                or any(map(_VOCABULARY_KEY.fullmatch, [*change.set, *change.remove]))
            ):
                raise DoctorError("that makes another tokenizer; see restore_gguf_vocabulary")
        case SetModel():
            base = change.path == facts.checkpoint.base_name and not facts.checkpoint.format
            if not (base or is_of_launch(facts, facts.call.command.path(change.path))):
                close = "".join(f", or {path}" for path in facts.nearby)
                raise DoctorError(
                    f"another path is another model; an adapter's base may be named{close}"
                )
        case FetchFile() | MergeAdapter():
            pass
        case _:
            raise DoctorError(
                f"changes of the kind {change.op} are left to the rules; see `operators`"
            )


def _check_flag(argument: Argument, facts: Facts) -> None:
    name, declared = argument.name, facts.abilities.spellings
    if not argument.typed:
        raise DoctorError(f"`{argument.values[0]}` belongs to no flag; give each word by itself")
    typed = facts.engine.syntax.normalize(argument.typed)
    # An abbreviation would hide the flag from the grading of its safety.
    if declared and typed.partition(".")[0] not in declared:
        raise DoctorError(f"the engine has no flag {argument.typed}; see the tool `flags`")
    usual = [flag for flags in facts.engine.syntax.spellings.values() for flag in flags]
    if not declared and typed not in usual and any(flag.startswith(typed) for flag in usual):
        raise DoctorError(f"write {argument.typed} in full")
    if _SILENCES.search(typed):
        raise DoctorError(f"{name} silences a check")
    if needs_of([EditArgs(add=[argument.typed, *argument.values])]):
        return
    for value in argument.values:
        if ("chat-template" in name and "{" in value) or _names_own_file(name, value, facts):
            continue
        _check_value(name, value)
        if not declared and re.fullmatch(r"[a-z_]\w*(\.[a-z_]\w*)+", value, re.IGNORECASE):
            raise DoctorError(f"{value} may be code, and the engine's flags cannot be read here")


def _names_own_file(flag: str, value: str, facts: Facts) -> bool:
    """Whether a flag that only reads is given a file of this launch, perhaps as NAME=PATH."""
    path = value.rpartition("=")[2]
    reads = _READS_PATH.search(flag) and facts.exists(path)
    return bool(reads) and is_of_launch(facts, facts.call.command.path(path))


def _check_value(name: str, value: str) -> None:
    """A setting that names a place could read, overwrite or send what is not the model's."""
    keys = [name, *re.findall(r'"(\w+)"\s*:', value)]
    if value != "127.0.0.1" and (any(map(_PLACE.search, keys)) or not _PLAIN.fullmatch(value)):
        raise DoctorError(f"{name} may not name a file or an address")


def _check_variable(change: SetEnv) -> None:
    name = change.name
    if not re.fullmatch(r"[A-Za-z_]\w*", name, re.ASCII) or "\0" in (change.value or ""):
        raise DoctorError(f"`{name}` cannot be set")
    if change.value is not None and _SILENCES.search(name):
        raise DoctorError(f"{name} silences a check")
    if needs_of([change]) or (change.value is None and not is_essential(name)):
        return
    if not _TUNING.fullmatch(name) or re.search("KEY|TOKEN$|MODELSCOPE|REDIRECT|DEV_MODE", name):
        raise DoctorError(f"{name} is not among the variables that tune an engine")
    if change.value is not None:
        _check_value(name, change.value)


def _check_file(change: EditJson | WriteFile | LinkFile | HideFile, facts: Facts) -> None:
    name, checkpoint = change.file, facts.checkpoint
    if not re.fullmatch(r"\w[\w.+-]*", name):
        raise DoctorError(f"`{name}` is no file at the top of the checkpoint")
    if isinstance(change, HideFile):
        if name not in checkpoint.files or name in checkpoint.loaded:
            raise DoctorError(f"{name} is not there, or holds the model's weights")
    elif isinstance(change, LinkFile):
        source = Path(change.source)
        if not inside(checkpoint, source) or not source.is_file():
            raise DoctorError(f"{source} is no file inside the checkpoint")
        if source.suffix != Path(name).suffix or name in checkpoint.files:
            raise DoctorError("a link may only supply a missing file, from one of the same type")
    elif format_of(name) or _VOCABULARIES.fullmatch(name):
        raise DoctorError(f"other content in {name} makes another model or tokenizer")
    elif isinstance(change, WriteFile):
        _check_text(change)
    elif leads_outside(checkpoint, name):
        raise DoctorError(f"{name} is a link that leaves the checkpoint")


def _check_tensors(change: EditTensors, facts: Facts) -> None:
    if change.texts:
        raise DoctorError("the content of a tensor cannot be changed")
    if change.split or change.stack:
        raise DoctorError("split and stack are left to the rules; use the op `map`")
    if absent := [n for n in (*change.rename, *change.drop) if n not in facts.checkpoint.tensors]:
        raise DoctorError(f"there is no tensor {units.some(absent)}; for patterns use the op `map`")
    for old, new in change.rename.items():
        _check_places([old], [new])


def _check_places(read: list[str], written: list[str]) -> None:
    """A tensor stays in its layer, and a weight is not disguised as something to drop."""

    def layers(names: list[str]) -> set[str]:
        return {match[0] for name in names if (match := _INDEX.search(name))}

    disguised = any(map(is_leftover, written)) and not all(map(is_leftover, read))
    if written and (layers(read) != layers(written) or disguised):
        raise DoctorError(f"as {written[0]}, {read[0]} would have another place in the model")


def _check_text(change: WriteFile) -> None:
    text = change.text
    with suppress(ValueError):
        text = json.dumps(json.loads(text.lstrip("\ufeff")))
    if "auto_map" in text:
        raise DoctorError("set auto_map with the op `json`, so that it is approved as code")
    lines = change.text.splitlines()
    if needs_of([change]) and (len(lines) > diff.MOST_LINES or any(len(x) > 190 for x in lines)):
        raise DoctorError(f"the user is shown {diff.MOST_LINES} lines, so code may have no more")


def _check_packages(change: ChangePackages, facts: Facts) -> None:
    engine = facts.environment.packages.get(facts.engine.package or "")
    shipped = (entry.case for entry in load_entries() if not entry.own)
    named = [text for case in shipped for fix in case.fixes for text in fix.packages]
    named += [engine.name, *engine.requirements()] if engine else []
    known = {normalized(re.split(r"[^\w.-]", text)[0]) for text in named}
    for text in (*change.install, *change.uninstall):
        try:
            requirement = Requirement(text)
        except InvalidRequirement as error:
            raise DoctorError(f"`{text}` is no requirement such as name>=1.2") from error
        if requirement.url:
            raise DoctorError("a package is given by its name, never by an address")
        if normalized(requirement.name) not in known:
            raise DoctorError(f"neither the engine nor a known case names {requirement.name}")
