"""Adapters and speculation that are written in a way that vLLM refuses."""

import json
from collections.abc import Iterator
from pathlib import PurePath

from load_doctor.tools.engines.base import Conflict
from load_doctor.tools.engines.parsed import ParsedCommand
from load_doctor.tools.engines.requested import adapters, is_set, values
from load_doctor.tools.engines.vllm.extras import (
    SPECULATIVE,
    VllmExtras,
    speculating,
    speculative_config,
)

FLAG = "--lora-modules"
_FIELDS = {"name", "path", "base_model_name", "is_3d_lora_weight"}


def _field(key: str) -> str:
    """The field that a key means: lora_name is name, and local_path is path."""
    ending = key.lower().rpartition("_")[2]
    return key if key in _FIELDS or "base" in key else {"dir": "path"}.get(ending, ending)


def _rewritten(word: str) -> str | None:
    """The word as vLLM reads it, or None if its meaning is unclear."""
    if word.lstrip().startswith("{"):
        import json_repair

        given = json_repair.loads(word)
        fields = {_field(k): v for k, v in given.items()} if isinstance(given, dict) else {}
        kept = {key: value for key, value in fields.items() if key in _FIELDS}
        return json.dumps(kept) if {"name", "path"} <= kept.keys() else None
    name, equals, path = word.partition("=")
    # vLLM takes any word with a comma for JSON.
    return json.dumps({"name": name, "path": path}) if equals else f"{PurePath(word).name}={word}"


def _is_valid(word: str) -> bool:
    if not word or ("=" in word and "," not in word):
        return True
    try:
        return {"name", "path"} <= set(json.loads(word).keys()) <= _FIELDS
    except (ValueError, AttributeError):
        return False


def _split(word: str) -> list[str]:
    """`a=x,b=y` is two adapters."""
    items = [item.strip() for item in word.split(",") if item.strip()]
    return items if "{" not in word and all("=" in item for item in items) else [word]


def adapter_conflicts(call: ParsedCommand) -> Iterator[Conflict]:
    words = values(call, FLAG)
    uses = [a for a in call.arguments if a.name == FLAG]
    if len(uses) > 1:
        every = dict.fromkeys(word for use in uses for word in use.values)
        cause = f"{FLAG} is given {len(uses)} times, and only the last one counts"
        yield Conflict(cause, f"Name every adapter after one {FLAG}", add=(FLAG, *every))
    elif wrong := next((word for word in words if not _is_valid(word)), None):
        split = (item for word in words for item in _split(word))
        meant = [item if _is_valid(item) else _rewritten(item) for item in split]
        add = (FLAG, *filter(None, meant)) if all(meant) else ()
        cause = f"{FLAG} takes NAME=PATH or JSON with a name and a path, not {wrong!r}"
        yield Conflict(cause, f"Write {' '.join(add) or 'each adapter as NAME=PATH'}", add=add)
    if words and not is_set(call, "--enable-lora"):
        yield Conflict(f"{FLAG} needs --enable-lora", "Add --enable-lora", add=("--enable-lora",))
    kept, active = (
        call.syntax.size(call.value(f) or "") for f in ("--max-cpu-loras", "--max-loras")
    )
    if kept and active and kept < active:
        cause = f"--max-cpu-loras {kept} is below --max-loras {active}"
        yield Conflict(cause, f"Raise it to {active}", add=("--max-cpu-loras", str(active)))
    names = [adapter.name for adapter in adapters(filter(_is_valid, words), "name", "path")]
    served = values(call, "--served-model-name") or (call.get("model"),)
    if taken := next((n for n in names if names.count(n) > 1 or n in served), None):
        other = "the model" if taken in served else "another adapter"
        cause = f"The adapter {taken} has the name of {other}"
        yield Conflict(cause, "Give each adapter a name of its own")


def speculation_conflicts(call: ParsedCommand) -> Iterator[Conflict]:
    config = speculative_config(call)
    needs_count = config.get("method") == "ngram" or VllmExtras().drafting(call).kind == "model"
    # A model that predicts several tokens itself states their number in its config.
    named = config.get("method") in ("ngram", "draft_model") and config.get("model") != call.get(
        "model"
    )
    if needs_count and named and "num_speculative_tokens" not in config:
        edit = speculating(call, "Draft 3 tokens at a time", config | {"num_speculative_tokens": 3})
        yield Conflict(
            f"{SPECULATIVE} lacks num_speculative_tokens", edit.summary, edit.remove, edit.add
        )
