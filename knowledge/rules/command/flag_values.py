"""Values that a flag does not take, and flags that the engine refuses together."""

import ast
import difflib
import json
import re
import shlex
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from load_doctor.knowledge.operators.options import edit_args
from load_doctor.knowledge.rules import Stage
from load_doctor.tools import units
from load_doctor.tools.domain.findings import Finding, Safety
from load_doctor.tools.engines.arguments import Argument, Flag
from load_doctor.tools.facts import Facts

STAGE = Stage.COMMAND
CODES = {
    "flag-value-invalid": "A flag has no value, or one that it does not take.",
    "flags-conflict": "Flags that are each valid cannot be used together.",
}
_SYNONYMS = {
    "bf16": ("bfloat16",),
    "fp16": ("float16", "half", "f16"),
    "f16": ("float16", "half"),
    "fp32": ("float32", "float", "f32"),
    "f32": ("float32", "float"),
    "float8": ("fp8",),
    "e4m3": ("fp8_e4m3",),
    "e5m2": ("fp8_e5m2",),
    "pytorch": ("pt",),
    "bin": ("pt",),
    "bnb": ("bitsandbytes",),
    "warn": ("warning",),
    "embed": ("pooling",),
    "embedding": ("embed", "pooling"),
}
_SCALES = {"k": 1, "m": 2, "g": 3, "t": 4}


class Misfit(NamedTuple):
    wanted: str
    meant: str | None = None


def check(facts: Facts) -> Iterator[Finding]:
    for argument in facts.call.arguments:
        if argument.flag and (misfit := _misfit(facts, argument, argument.flag)):
            yield _finding(facts, argument, misfit)
    for conflict in facts.engine.conflicts(facts.call):
        safety: Safety = "tradeoff" if conflict.remove else "safe"
        fix = edit_args(conflict.summary, conflict.remove, conflict.add, safety)
        yield Finding(
            code="flags-conflict",
            family="arguments",
            confidence="proven",
            cause=conflict.cause,
            fixes=[fix],
        )


def _finding(facts: Facts, argument: Argument, misfit: Misfit) -> Finding:
    typed = argument.typed
    drop = edit_args(f"Drop {typed} and take the engine's default", [typed], safety="tradeoff")
    fixes = [drop.model_copy(update={"gives_up": facts.call.keeps(argument)})]
    if misfit.meant is not None:
        fixes = [edit_args(f"Write {typed} {misfit.meant}", [typed], [typed, misfit.meant])]
    elif argument == facts.call.argument("api_key"):
        # Without its key the server would be open to everyone.
        fixes = []
    given = f"not {argument.values[0]!r}" if argument.values else "and has none"
    return Finding(
        code="flag-value-invalid",
        family="arguments",
        confidence="proven",
        cause=f"{typed} takes {misfit.wanted}, {given}",
        evidence=[f"command: {shlex.join([typed, *argument.values])}"],
        fixes=fixes,
    )


def _misfit(facts: Facts, argument: Argument, flag: Flag) -> Misfit | None:
    if flag.takes != "one":
        return None
    if not argument.values:
        return Misfit("a value", "on" if "on" in flag.choices else None)
    value = argument.values[0]
    if value in flag.choices or value in ("", "None"):
        return None
    if flag.type == "json":
        return _json(value)
    if flag.type != "text":
        return _number(facts, value, flag)
    return _choice(value, flag.choices or _registered(facts, argument))


def _registered(facts: Facts, argument: Argument) -> Sequence[str]:
    """Values that the parser lets through and the engine refuses later."""
    if argument == facts.call.argument("load_format") and not facts.abilities.plugins:
        return facts.abilities.load_formats
    return ()


def _choice(value: str, choices: Sequence[str]) -> Misfit | None:
    if not choices or value in choices:
        return None
    cleaned = value.strip(" \r\"',").lower().removeprefix("torch.")
    spelled = {choice.lower().replace("-", "_"): choice for choice in choices}
    options = [cleaned.replace("-", "_"), *_SYNONYMS.get(cleaned, ())]
    digits = re.findall(r"\d", cleaned)
    close = difflib.get_close_matches(cleaned, spelled, cutoff=0.8)
    options += [choice for choice in close if re.findall(r"\d", choice) == digits]
    meant = next((spelled[option] for option in options if option in spelled), None)
    return Misfit(f"one of {units.some(choices, 8)}", meant)


def _parsed(value: str, flag: Flag) -> float | None:
    with suppress(ValueError):
        return int(value) if flag.type == "int" else float(value)
    return None


def _in_range(number: float, flag: Flag) -> bool:
    low, high = flag.minimum, flag.maximum
    return (low is None or number >= low) and (high is None or number <= high)


def _number(facts: Facts, value: str, flag: Flag) -> Misfit | None:
    number = facts.engine.size(value) if flag.type == "size" else _parsed(value, flag)
    if number is not None and _in_range(number, flag):
        return None
    wanted = "a number" if flag.type == "float" else "a whole number"
    if flag.minimum is not None and flag.maximum is not None:
        wanted += f" from {round(flag.minimum, 6):g} to {flag.maximum:g}"
    elif flag.minimum is not None:
        wanted += f" of at least {-int(-flag.minimum // 1)}"
    meant = _read_number(value, flag)
    if meant is None or not _in_range(meant, flag):
        return Misfit(wanted)
    if flag.type == "float":
        return Misfit(wanted, f"{meant:g}")
    return Misfit(wanted, str(int(meant)) if meant == int(meant) else None)


def _read_number(value: str, flag: Flag) -> float | None:
    """As a person would read it: 90%, 8,192, 0,9, 4GiB."""
    text = value.strip(" \r\"',;").lower()
    text = re.sub(r"(?<=[1-9\d]),(?=\d{3}\b)", "", text) if not text.startswith("0") else text
    match = re.fullmatch(r"(\d*[.,]?\d+(?:e\d\d?)?) ?(?:%|([kmgt])(i?)b?)?", text)
    if match is None:
        return None
    number = float(match[1].replace(",", "."))
    if match[2] and not flag.name.endswith("-gb"):
        number = float(int(number * (1024 if match[3] else 1000) ** _SCALES[match[2]]))
    return number / 100 if flag.maximum == 1 and number >= 2 else number


def _json(value: str) -> Misfit | None:
    with suppress(ValueError):
        # vLLM lets sizes such as 32k stand in its JSON.
        json.loads(re.sub(r"(?<=\d)[kKmMgGtT]\b", "", value))
        return None
    meant = None
    with suppress(ValueError, SyntaxError, TypeError):
        meant = ast.literal_eval(value)
    if meant is None and (pairs := re.findall(r"(\w+)=(\d+)", value)):
        meant = {key: int(number) for key, number in pairs}
    elif meant is None and value.lstrip("'").startswith(("{", "[")):
        import json_repair

        meant = json_repair.loads(value.strip("'"))
    return Misfit("JSON", json.dumps(meant) if meant and isinstance(meant, dict | list) else None)
