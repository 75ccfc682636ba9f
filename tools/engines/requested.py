"""Readers that the engines share for the flags that ask for parts of a service."""

import json
from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Any

from load_doctor.tools.domain.service import Adapter, Modality
from load_doctor.tools.engines.parsed import ParsedCommand

_ENCODERS: dict[Modality, tuple[str, ...]] = {
    "image": ("vision_config", "vision_encoder", "img_processor"),
    "audio": ("audio_config", "audio_processor"),
}


def is_set(call: ParsedCommand, *flags: str) -> bool:
    """Whether a switch is on, by its flag or by its environment variable."""
    if argument := call.named(*flags):
        return not argument.negated
    return any(call.from_variable(flag) in ("1", "true", "on", "enabled") for flag in flags)


def values(call: ParsedCommand, flag: str) -> tuple[str, ...]:
    argument = call.named(flag)
    return argument.values if argument else ()


def json_option(call: ParsedCommand, flag: str) -> dict[str, Any] | None:
    """An object given as JSON or as `--flag.key value`. Empty if malformed, None if absent."""
    main, present = call.resolve(flag)[0], False
    found: dict[str, Any] = {}
    for argument in call.arguments:
        name, _, key = argument.name.partition(".")
        present |= name == main
        if name == main and argument.values:
            with suppress(ValueError, TypeError, RecursionError):
                text = argument.values[0]
                found |= {key.replace("-", "_"): text} if key else dict(json.loads(text))
    return found if present else None


def adapters(words: Iterable[str], name_key: str, path_key: str) -> tuple[Adapter, ...]:
    """Each word is `NAME=PATH`, a JSON object with these keys, or a path that is also the name."""
    found = []
    for word in filter(None, words):
        name, _, path = word.partition("=")
        with suppress(ValueError, TypeError, LookupError):
            given = json.loads(word)
            name, path = str(given[name_key]), str(given[path_key])
        found.append(Adapter(name, path or name))
    return tuple(found)


def template_text(call: ParsedCommand, given: str | None) -> str | None:
    """The Jinja text in a flag's value or in the file that it names. None for anything else."""
    text = given or ""
    with suppress(OSError, ValueError):
        if call.command.path(text).is_file():
            with call.command.path(text).open(errors="replace") as file:
                text = file.read(1 << 20)
    return text if "{{" in text or "{%" in text else None


def modalities(config: Mapping[str, Any], limits: Mapping[str, Any]) -> frozenset[Modality]:
    """The inputs that the model has an encoder for, and that the command has not limited to 0."""
    nested = config.get("thinker_config")
    config = nested if isinstance(nested, dict) else config
    # A multimodal config may be loaded as its language model alone.
    text_only = "ForCausalLM" in str(config.get("architectures")) and "text_config" in config
    return frozenset(
        modality
        for modality, keys in _ENCODERS.items()
        if any(map(config.get, keys)) and not text_only
        if str(limits.get(modality)) not in ("0", "{'count': 0}")
    )
