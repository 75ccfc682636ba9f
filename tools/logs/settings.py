"""The options and environment variables that a report shows the engine was started with."""

import re
import shlex
from collections.abc import Iterator, Sequence
from contextlib import suppress

from load_doctor.tools.engines.arguments import is_flag

_LONGEST_LIST = 20_000
_CONTAINER_OPTION = re.compile(
    r"-(?:[dempuvw]|it?|ti|dit|itd)|--(?:rm|gpus|ipc|name|net(?:work)?|runtime|shm-size|volume|env"
    r"|env-file|entrypoint|privileged|restart|ulimit|cap-add|security-opt|group-add|device|user)"
)
_LISTED_OPTIONS = re.compile(
    r"^[ \t]*(?:- +|command: *\[?|args: *\[)?[\"']?--[a-z].*", re.MULTILINE
)
_QUOTED_OPTIONS = re.compile(r"`(--[a-z][^`\n]{1,2000})`")
_LOGGED = re.compile(r"non-default args: \{")
_CALL = re.compile(
    r"(?:= ?|^)(?:vllm\.|sgl\.|sglang\.)?(?:LLM|\w*EngineArgs|Engine)\(", re.MULTILINE
)
_EVERY_VALUE = re.compile(r"server_args=(?:ServerArgs\(|\{)")
_ENGINE_CONFIG = re.compile(r"LLM engine \(\S+\) with config:\s")
_ELIDED = re.compile(r"\.\.\.|\u2026|--config|--models-preset|\$@|\$\{?[A-Z_]*ARGS")
_PRESET = re.compile(r"^\[[^\]\n]{1,100}\]\n(?:[a-z][a-z-]* ?= ?\S.*\n?){2,}", re.MULTILINE)
_SPAWNED = re.compile(r"spawning server instance with args:\n((?:srv +load: +\S.*\n?)+)")
_ITEM = re.compile(r"\s*['\"]?([a-z]\w+)['\"]? ?[:=] ?(.+?)\s*", re.DOTALL)
# Both engines log their defaults too, so only the values that no default has are taken.
_CHOSEN = re.compile(
    r"enable_\w+=True|(?:[tped]p|dcp)_size=(?!1$)\d+|cpu_offload_gb=[1-9].*"
    r"|(?:speculative_algorithm|quantization|kv_cache_dtype|(?:tool_call|reasoning)_parser"
    r"|disaggregation_mode|moe_(?:a2a|runner)_backend|load_format)=(?!auto|null|none)\w+"
)
_CONFIGURED = re.compile(
    r"speculative_config=\w+\(.*|kv_cache_dtype=(?!auto)\w+|enforce_eager=True"
    r"|(?:tensor|pipeline|decode_context)_parallel_size=(?!1$)\d+"
)
_TUNING = re.compile(
    r"(?:VLLM|SGLANG|SGL|GGML|OLLAMA|NCCL|PYTORCH)_(?!.*(?:KEY|SECRET|TOKEN$|HOST|PORT|DIR|PATH|LOG))"
)
_NAME = r"[A-Z][A-Z0-9]*_[A-Z0-9_]+"
_ASSIGNMENTS = re.compile(
    rf"(?:^[ \t`]*(?:.{{0,80}}[$#] |- |(?:export|env|ENV|set) )?|\s(?:-e|--env)[ =])"
    rf"((?:[\"']?{_NAME}=\S* *)+)",
    re.MULTILINE,
)
_OTHER_ASSIGNMENT = re.compile(
    rf"(?:environ\[[\"']|^ +)({_NAME})(?:[\"']\] ?=|:) ?[\"']?([\w.,:/-]+)[\"']?$", re.MULTILINE
)


def options_of(command: Sequence[str], text: str) -> dict[str, str] | None:
    """Each flag with its values, or with "" for a switch. None if the report shows no launch."""
    logged = _keywords(_LOGGED, text)
    if routed := _routed(text):
        return _flags(_engine_words(command) if command else []) | routed
    if command:
        # A config object's repr is logged whole, also when the engine built it from other flags.
        plain = {k: v for k, v in (logged or {}).items() if len(v) < 400 and "Config(" not in v}
        return {**_as_flags(plain), **_flags(_engine_words(command))}
    if (keywords := logged or _keywords(_CALL, text)) is not None:
        return _as_flags(keywords)
    if every := _keywords(_EVERY_VALUE, text):
        return _as_flags({k: v for k, v in every.items() if _CHOSEN.fullmatch(f"{k}={v}")})
    listed = [word for line in _LISTED_OPTIONS.findall(text)[:80] for word in _listed_words(line)]
    quoted = max(map(_listed_words, _QUOTED_OPTIONS.findall(text)[:80]), key=len, default=[])
    if own := next((_flags(words) for words in (listed, quoted) if len(words) > 3), None):
        return own
    config = _keywords(_ENGINE_CONFIG, text) or {}
    return _as_flags({k: v for k, v in config.items() if _CONFIGURED.fullmatch(f"{k}={v}")}) or None


def shows_whole_launch(command: Sequence[str], text: str) -> bool:
    """False where the options, if any, are a selection that the reporter has quoted."""
    logged = any(opening.search(text) for opening in (_LOGGED, _CALL, _EVERY_VALUE))
    return logged or (bool(command) and not _ELIDED.search(" ".join(command)))


def variables_of(text: str) -> dict[str, str]:
    """Only assignments count, and not an error message's advice to set a variable."""
    words = (word for found in _ASSIGNMENTS.findall(text)[:500] for word in found.split())
    assigned = (word.replace('"', "").replace("'", "").partition("=") for word in words)
    return dict(_OTHER_ASSIGNMENT.findall(text)[:500]) | {k: v for k, _, v in assigned}


def is_tuning(variable: str) -> bool:
    """Whether an engine or its libraries read it, and it holds neither a secret nor a place."""
    return bool(_TUNING.match(variable))


def _routed(text: str) -> dict[str, str]:
    """What llama-server's router starts a model with: its log of that, or a preset file."""
    if spawned := _SPAWNED.search(text):
        return _flags(re.findall(r"load: +(.*)", spawned[1]))
    presets = "\n".join(_PRESET.findall(text)[:2]) if ".gguf" in text else ""
    return {f"--{key}": value for key, value in re.findall(r"(?m)^([a-z-]+) ?= ?(.+)", presets)}


def _engine_words(command: Sequence[str]) -> Sequence[str]:
    if not command[0].endswith(("docker", "podman")):
        return command
    return [
        word if not _CONTAINER_OPTION.fullmatch(word.partition("=")[0]) else "" for word in command
    ]


def _flags(words: Sequence[str]) -> dict[str, str]:
    flags: dict[str, list[str]] = {}
    values: list[str] = []
    for word in words:
        if is_flag(word):
            typed, _, inline = word.partition("=")
            name, dot, key = typed.partition(".")
            values = flags[name.replace("_", "-") + dot + key] = [inline] if inline else []
        elif word:
            values.append(word)
        else:
            values = []
    if "python" in " ".join(words[:1]):
        flags.pop("-m", None)
    return {flag: " ".join(values)[:600] for flag, values in flags.items()}


def _listed_words(line: str) -> list[str]:
    line = re.sub(r"^\s*(?:- +|command: *\[?|args: *\[)|[\]\\]\s*$", "", line)
    with suppress(ValueError):
        words = shlex.split(line)
        return [w.rstrip(",") for w in (words[0].split(" ", 1) if len(words) == 1 else words)]
    return line.split()


def _keywords(opening: re.Pattern[str], text: str) -> dict[str, str] | None:
    """The items of a dict or of a call's arguments, which may hold reprs and be cut off."""
    if not (found := opening.search(text)):
        return None
    items = map(_ITEM.fullmatch, _top_level(text[found.end() : found.end() + _LONGEST_LIST]))
    return {item[1]: item[2].strip("'\"") for item in items if item and item[2] != "None"}


def _top_level(text: str) -> Iterator[str]:
    depth = start = 0
    text = re.sub(r" #.*", "", text)
    for mark in re.finditer(r"[()\[\]{},]", text):
        depth += (mark[0] in "([{") - (mark[0] in ")]}")
        if depth < 0 or (depth == 0 and mark[0] == ","):
            yield text[start : mark.start()]
            start = mark.end()
        if depth < 0:
            return
    yield text[start:].partition("\n")[0]


def _as_flags(keywords: dict[str, str]) -> dict[str, str]:
    return {
        f"--{'no-' * (value == 'False')}{name.replace('_', '-')}": (
            "" if value in ("True", "False") else value[:600]
        )
        for name, value in keywords.items()
        if name != "model_tag"
    }
