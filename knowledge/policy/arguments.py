"""The flags that decide which model is served, and who can reach it."""

import re

from load_doctor.knowledge.models.companion_files import absence, foreign_tokenizer
from load_doctor.knowledge.models.gguf_model import is_model
from load_doctor.knowledge.models.lora import CONFIG, loras
from load_doctor.knowledge.policy import Refusal
from load_doctor.tools.checkpoint.hub import REPO_ID
from load_doctor.tools.engines.arguments import Argument
from load_doctor.tools.engines.invocation import Invocation
from load_doctor.tools.facts import Facts

_MODEL = re.compile(
    r"-m|--(model|model-(path|url|id)|tokenizer|tokenizer-path|(.*-)?revision|config|docker-repo"
    r"|hf-(config-path|repo|file).*|models-.*|ignore-patterns|skip-tokenizer-init"
    # llama.cpp's presets each download a model of their own.
    r"|model-loader-extra-config.*|(embd|fim|gpt-oss|tts|vision)-.*-(default|spec))"
)
# Dropping one of these leaves the same model, and less of the service.
_EXTRAS = re.compile(
    r"--(mmproj(-url)?|lora(-modules|-paths|-scaled)?|control-vector.*|served-model-name|alias)"
)
_ACCESS = re.compile(r"--(host|uds|ssl.*|allowed-.*|allow-cred.*|.*api-key.*|hf-token|.*mcp.*|rpc)")
_ESSENTIAL_VARIABLE = r"KEY|TOKEN$|SECRET|HOST|MODELSCOPE|OFFLINE|NO_USAGE|PLUGINS"
_OTHER_WEIGHTS = ("dummy", "remote", "ipc", "modelexpress")


def is_essential(name: str) -> bool:
    """Whether a flag or variable is part of what the user asked for, and no mere tuning."""
    if not name.startswith("-"):
        return bool(re.search(_ESSENTIAL_VARIABLE, name))
    protected = any(pattern.fullmatch(name) for pattern in (_MODEL, _EXTRAS, _ACCESS))
    return protected or bool(re.search(r"lora|^--port$|middleware|remote-code", name))


def only_in(one: Invocation, other: Invocation) -> list[Argument]:
    held = [(a.name, a.values, a.negated) for a in other.arguments]
    return [a for a in one.arguments if (a.name, a.values, a.negated) not in held]


def is_mistyped(argument: Argument, call: Invocation) -> bool:
    """Whether the engine's parser would refuse it, so that it never had an effect."""
    flag, value = argument.flag, next(iter(argument.values), None)
    if flag is None:
        unknown = bool(call.abilities.flags) or not argument.typed
        return unknown and argument is not call.argument("model")
    if value is None or flag.takes == "none":
        return (value is None) != (flag.takes in ("none", "optional"))
    if flag.type in ("int", "size"):
        return value not in flag.choices and not re.fullmatch(r"-?\d+(\.\d+)?[kKmMgG]?", value)
    return flag.type == "text" and bool(flag.choices) and value not in flag.choices


def check(before: Facts, after: Invocation) -> None:
    """A protected flag may be respelt, or pointed at the file that was meant, and no more."""
    removed, added = only_in(before.call, after), only_in(after, before.call)
    written = " ".join(word for a in removed for word in (a.typed, *a.values) if word)
    respelt = any(is_mistyped(argument, before.call) for argument in removed)
    for argument in added:
        meant = all(v in written or _was_meant(before, argument, v) for v in argument.values)
        if argument.name in after.engine.extras.adapter_flags:
            meant = meant or _same_adapters(before, after, written)
        if not (meant and (argument.values or respelt)):
            _refuse(argument, before, _EXTRAS.fullmatch(argument.name) is not None)
    now = {argument.name for argument in added}
    for argument in removed:
        moved = argument.values and set(argument.values) <= set(after.command.argv)
        broken = is_mistyped(argument, before.call) or _names_nothing(before, argument)
        local = argument.name.startswith("--hf-") and after.get("model") in before.local_copies
        if not (
            argument.name in now or moved or broken or (local and "token" not in argument.name)
        ):
            _refuse(argument, before, False)
    model, was = after.get("model"), before.call.get("model") or ""
    if model and model != was and model not in f"{written} {was}" and not _is_found(before, model):
        raise Refusal("another path is another model")
    load_format = after.get("load_format") or ""
    if load_format != before.call.get("load_format") and load_format.lower().startswith(
        _OTHER_WEIGHTS
    ):
        raise Refusal(f"the load format {load_format} does not read the checkpoint's weights")
    keys = [name for name in before.variables if name.endswith("API_KEY")]
    if any(after.command.environ().get(name) != before.variables[name] for name in keys):
        raise Refusal("the API key decides who reaches the server, and is the user's")


def _refuse(argument: Argument, before: Facts, extra: bool) -> None:
    name = argument.name
    if extra or _MODEL.fullmatch(name):
        raise Refusal(f"{name} decides which model is served, and must stay")
    # A host that cannot be bound, or that a container's port mapping cannot reach, serves nobody.
    unusable = name in ("--host", "--uds") and (
        before.address or (before.form and before.form.site)
    )
    if _ACCESS.fullmatch(name) and not unusable:
        raise Refusal(f"{name} decides who reaches the server, and is the user's")


def _was_meant(before: Facts, argument: Argument, value: str) -> bool:
    """Whether the value is a file of this checkpoint, or replaces a path that leads nowhere."""
    call, root, path = before.call, before.checkpoint.source.root, value.rpartition("=")[2]
    if argument.name == call.resolve(call.flag_for("model") or "")[0]:
        return _is_found(before, value)
    if value == call.engine.syntax.served_name(call.get("model") or ""):
        return True
    old = call.named(argument.name)
    if old and (path in " ".join(old.values) or _names_nothing(before, old)):
        return before.exists(path) or path in " ".join(old.values)
    return root is not None and before.exists(path) and call.command.path(path).is_relative_to(root)


def _same_adapters(before: Facts, after: Invocation, written: str) -> bool:
    """Whether each adapter was already named, or lies next to a path that holds none."""
    empty = [lora.adapter.path for lora in loras(before) if CONFIG not in lora.stored.files]
    meant = {path for old in empty for path in before.companions.near(old, CONFIG)}
    adapters = after.engine.requested(after, {}).adapters
    return bool(written) and all(a.path in written or a.path in meant for a in adapters)


def _names_nothing(before: Facts, argument: Argument) -> bool:
    if before.companions.separate_tokenizer and argument == before.call.argument("tokenizer"):
        stored = before.companions.tokenizer.checkpoint
        empty = not stored.source.problem and not any("token" in name for name in stored.files)
        damaged = before.companions.tokenizer.damaged
        if absence(stored) or empty or damaged or foreign_tokenizer(before):
            return True
    if argument.name.endswith("revision"):
        return before.checkpoint.source.problem == "not-found"
    paths = [value.rpartition("=")[2] for value in argument.values]
    takes_path = not _ACCESS.fullmatch(argument.name) or re.search("ssl|file", argument.name)
    return bool(takes_path) and any(
        not (before.exists(path) or (REPO_ID.fullmatch(path) and "/" in path) or "://" in path)
        for path in paths
    )


def _is_found(before: Facts, model: str) -> bool:
    """Whether the command named no model that could be loaded, and `model` lies close to it."""
    checkpoint, file = before.checkpoint, before.checkpoint.source.file
    if model == checkpoint.document("adapter_config.json").data.get("base_model_name_or_path"):
        return not checkpoint.format
    if file and checkpoint.format == "gguf":
        stored = checkpoint.weights.get(file)
        whole = stored is not None and is_model(stored) and not stored.metadata.get("split.no")
    else:
        whole = not file and checkpoint.format not in (None, "gguf") and bool(checkpoint.config)
    close = (*before.nearby, *before.local_copies, *checkpoint.base_folders, checkpoint.source.root)
    path = before.call.command.path
    found = (path(model).is_relative_to(path(str(place))) for place in close if place)
    return not whole and before.exists(model) and any(found)
