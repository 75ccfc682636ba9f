"""Whether a model is still the same model after some changes."""

import re
from collections.abc import Iterator, Mapping

from load_doctor.knowledge.rules.config.quantized_tensors import placeholders
from load_doctor.knowledge.rules.tensors.tensor_set import is_leftover
from load_doctor.tools import units
from load_doctor.tools.domain.change import EditTensors
from load_doctor.tools.domain.errors import DoctorError
from load_doctor.tools.engines.arguments import Argument
from load_doctor.tools.engines.invocation import Invocation
from load_doctor.tools.facts import Facts

_CHOOSES_WEIGHTS = re.compile(
    r"--(model|model-(path|url)|tokenizer|tokenizer-path|(.*-)?revision|hf-(config-path|repo|file).*"
    r"|docker-repo|models-.*|mmproj(-url)?|lora(-modules|-paths|-scaled)?|control-vector.*|config"
    r"|ignore-patterns|skip-tokenizer-init|served-model-name|alias|model-loader-extra-config.*"
    # llama.cpp's presets each download a model of their own.
    r"|(embd|fim|gpt-oss|tts|vision)-.*-(default|spec))"
)
_REAL_FORMATS = ("auto", "hf", "safetensors", "pt", "gguf", "mistral", "bitsandbytes")
_COUNT = re.compile(
    r"(^|_)(layers?|experts?|blocks|depth)$|(block|expert|expert_used|expert_shared)_count$"
    r"|experts_per_tok|moe_top_?k"
)


def check(before: Facts, after: Facts) -> None:
    check_command(before.call, after.call)
    check_counts(before, after)
    check_tensors(before, after)


def changed_arguments(before: Invocation, after: Invocation) -> list[Argument]:
    def only(one: Invocation, other: Invocation) -> list[Argument]:
        held = [(a.name, a.values, a.negated) for a in other.arguments]
        return [a for a in one.arguments if (a.name, a.values, a.negated) not in held]

    return [*only(after, before), *only(before, after)]


def check_command(before: Invocation, after: Invocation) -> None:
    for argument in changed_arguments(before, after):
        if _CHOOSES_WEIGHTS.fullmatch(argument.name):
            raise DoctorError(f"{argument.name} decides which model is served, and must stay")
    if before.get("model") != after.get("model"):
        raise DoctorError("another path is another model")
    load_format = after.get("load_format")
    if load_format not in (None, before.get("load_format"), *_REAL_FORMATS):
        raise DoctorError(f"the load format {load_format} does not read the checkpoint's weights")


def stated(facts: Facts) -> dict[str, object]:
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


def check_counts(before: Facts, after: Facts) -> None:
    old, new = stated(before), stated(after)
    added = [value for key, value in new.items() if key not in old and _is_count(key)]
    for key, was in old.items():
        now = new.get(key)
        if not _is_count(key) or type(was) is not int or (key not in new and was in added):
            continue
        if type(now) is not int or now < was:
            raise DoctorError(f"{key} is {was}; with fewer it is another model")
    if after.shape.layers < before.shape.layers or after.shape.experts < before.shape.experts:
        raise DoctorError("with fewer layers or experts it is another model")


def _is_count(key: str) -> bool:
    return _COUNT.search(key.rpartition(".")[2]) is not None


def check_edit(change: EditTensors, facts: Facts) -> None:
    if change.texts:
        raise DoctorError("the content of a tensor cannot be changed")
    if change.split or change.stack:
        raise DoctorError("cutting and stacking tensors is left to the rules")
    if absent := [n for n in (*change.rename, *change.drop) if n not in facts.checkpoint.tensors]:
        raise DoctorError(f"there is no tensor {units.some(absent)}; give whole names")
    if real := _weights_among(change.drop, facts):
        allowed = "only a trainer's state, a buffer or a scalar placeholder may go"
        raise DoctorError(f"the model would lose its weights {units.some(real)}; {allowed}")
    for old, new in change.rename.items():
        if _numbers(old) != _numbers(new) or (is_leftover(new) and not is_leftover(old)):
            raise DoctorError(f"as {new}, {old} would have another place in the model")


def _weights_among(names: list[str], facts: Facts) -> list[str]:
    dummies = set(placeholders(facts))
    return [name for name in names if not is_leftover(name) and name not in dummies]


def _numbers(name: str) -> list[str]:
    return [part for part in name.split(".") if part.isdecimal()]


def check_tensors(before: Facts, after: Facts) -> None:
    """Each weight is still read: the same bytes under any name, or its name from another file."""
    old, new = before.checkpoint, after.checkpoint
    awaited = {name for name, entry in new.files.items() if entry.awaited}
    places = {(tensor.file, tensor.start) for tensor in new.tensors.values()}
    lost = [
        name
        for name, tensor in old.tensors.items()
        if (tensor.file, tensor.start) not in places
        and not (name in new.tensors and tensor.file not in new.loaded)
        and tensor.file not in awaited
    ]
    if lost := _weights_among(lost, before):
        raise DoctorError(f"the model would lose its weights {units.some(lost)}")
