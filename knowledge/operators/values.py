"""Operators that work out which value a flag or a variable was meant to have."""

import ast
import difflib
import json
import re
import shlex
from collections.abc import Sequence
from contextlib import suppress

from load_doctor.knowledge.operators import operator
from load_doctor.knowledge.operators.options import edit_args, edit_variables
from load_doctor.tools.domain.findings import Fix
from load_doctor.tools.engines.arguments import Flag
from load_doctor.tools.facts import Facts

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
TRUTH = {"true": True, "yes": True, "on": True, "1": True}
TRUTH |= {"false": False, "no": False, "off": False, "0": False}
_SCALES = {"k": 1, "m": 2, "g": 3, "t": 4}


@operator
def respell_value(facts: Facts, flag: str, choices: Sequence[str] = ()) -> list[Fix]:
    """Correct a flag's value: to the nearest of its choices, a well-formed number, or JSON."""
    argument = facts.call.named(flag)
    if argument is None or (declared := argument.flag) is None:
        return []
    if not argument.values:
        meant = "on" if "on" in declared.choices else None
    elif choices or declared.type == "text":
        meant = nearest_choice(argument.values[0], choices or declared.choices)
    elif declared.type == "json":
        meant = as_json(argument.values[0])
    else:
        meant = _number(argument.values[0], declared)
    typed = argument.typed
    return [edit_args(f"Write {typed} {meant}", [typed], [typed, meant])] if meant else []


@operator
def respell_variable(facts: Facts, name: str, choices: Sequence[str] = ()) -> list[Fix]:
    """Correct a variable's value: without quotes, as a plain number, or as one of the choices."""
    given = facts.variables.get(name, "")
    value = given.partition(" #")[0].strip(" \r\"',;")
    # The unit of such a variable is in its name, and is never bytes.
    bare = re.sub(r"(?i) ?gi?b?$", "", value) if re.search("SPACE|_GB$|_GIB$", name) else value
    meant = _number(bare, Flag(name=name, type="int")) or nearest_choice(value, choices)
    if value.lower() in TRUTH and not value.isdecimal():
        meant = str(int(TRUTH[value.lower()]))
    elif name.endswith("_LEVEL") and not meant:
        meant = value.upper()
    if not (meant := meant or value) or meant == given:
        return []
    return [edit_variables(f"Write {name}={shlex.quote(meant)}", {name: meant})]


def nearest_choice(value: str, choices: Sequence[str]) -> str | None:
    cleaned = value.strip(" \r\"',").lower().removeprefix("torch.")
    spelled = {choice.lower().replace("-", "_"): choice for choice in choices}
    options = [cleaned.replace("-", "_"), *_SYNONYMS.get(cleaned, ())]
    close = difflib.get_close_matches(cleaned, spelled, cutoff=0.8)
    options += [c for c in close if re.findall(r"\d", c) == re.findall(r"\d", cleaned)]
    return next((spelled[option] for option in options if option in spelled), None)


def in_range(number: float, flag: Flag) -> bool:
    low, high = flag.minimum, flag.maximum
    return (low is None or number >= low) and (high is None or number <= high)


def _number(value: str, flag: Flag) -> str | None:
    """Reads it as a person would: 90%, 8,192, 0,9, 4GiB."""
    text = value.strip(" \r\"',;").lower()
    text = re.sub(r"(?<=[1-9\d]),(?=\d{3}\b)", "", text) if not text.startswith("0") else text
    match = re.fullmatch(r"(\d*[.,]?\d+(?:e\d\d?)?) ?(?:%|([kmgt])(i?)b?)?", text)
    if match is None:
        return None
    number = float(match[1].replace(",", "."))
    if match[2] and not flag.name.endswith("-gb"):
        number = float(int(number * (1024 if match[3] else 1000) ** _SCALES[match[2]]))
    number = number / 100 if flag.maximum == 1 and number >= 2 else number
    if not in_range(number, flag) or (flag.type != "float" and number != int(number)):
        return None
    return f"{number:g}" if flag.type == "float" else str(int(number))


def as_json(value: str) -> str | None:
    meant = None
    with suppress(ValueError, SyntaxError, TypeError):
        meant = ast.literal_eval(value)
    if meant is None and (pairs := re.findall(r"(\w+)=(\d+)", value)):
        meant = {key: int(number) for key, number in pairs}
    elif meant is None and value.lstrip("'").startswith(("{", "[")):
        import json_repair

        meant = json_repair.loads(value.strip("'"))
    return json.dumps(meant) if meant and isinstance(meant, dict | list) else None
