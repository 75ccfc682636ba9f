"""Values that a flag does not take, and flags that the engine refuses together."""

import json
import math
import re
import shlex
from collections.abc import Iterator, Sequence
from contextlib import suppress

from load_doctor.knowledge.operators.options import drop_option, edit_args
from load_doctor.knowledge.operators.values import in_range, respell_value
from load_doctor.knowledge.rules import Stage
from load_doctor.knowledge.rules.verdict import advice, finding
from load_doctor.tools import units
from load_doctor.tools.domain.findings import Finding, Safety
from load_doctor.tools.engines.arguments import Argument, Flag
from load_doctor.tools.engines.extras import PARSER_FLAGS
from load_doctor.tools.facts import Facts

STAGE = Stage.COMMAND
CODES = {
    "flag-value-invalid": "A flag has no value, or one that it does not take.",
    "flags-conflict": "Flags that are each valid cannot be used together.",
}


def check(facts: Facts) -> Iterator[Finding]:
    for argument in facts.call.arguments:
        if argument.flag and (wanted := _expected(facts, argument, argument.flag)):
            typed, values = argument.typed, argument.values
            cause = f"{typed} takes {wanted}, " + (
                f"not {values[0]!r}" if values else "and has none"
            )
            evidence = [f"command: {shlex.join([typed, *values])}"]
            fixes = respell_value(facts, typed, _registered(facts, argument))
            fixes = fixes or drop_option(facts, typed)
            yield finding("flag-value-invalid", "arguments", cause, evidence, fixes)
    for conflict in facts.engine.conflicts(facts.call):
        safety: Safety = "tradeoff" if conflict.remove else "safe"
        fix = edit_args(conflict.summary, conflict.remove, conflict.add, safety)
        fix = fix if conflict.remove or conflict.add else advice("args", conflict.summary)
        yield finding("flags-conflict", "arguments", conflict.cause, fixes=[fix])


def _expected(facts: Facts, argument: Argument, flag: Flag) -> str | None:
    """What the flag takes, in words, if its value is not that."""
    if flag.takes != "one":
        return None
    if not argument.values:
        return "a value"
    if argument.name in PARSER_FLAGS.values() and facts.abilities.tool_parsers:
        return None  # service/parsers knows which of the choices fits the model.
    value, choices = argument.values[0], flag.choices or _registered(facts, argument)
    if value in (*choices, "", "None"):
        return None
    if flag.type == "text":
        return f"one of {units.some(choices, 8)}" if choices else None
    with suppress(ValueError):
        if flag.type == "json":
            # vLLM accepts sizes such as 32k inside its JSON.
            json.loads(re.sub(r"(?<=\d)[kKmMgGtT]\b", "", value))
            return None
        parse = int if flag.type == "int" else float
        number = facts.engine.syntax.size(value) if flag.type == "size" else parse(value)
        if number is not None and in_range(number, flag):
            return None
    wanted = {"json": "JSON", "float": "a number"}.get(flag.type, "a whole number")
    if flag.minimum is not None and flag.maximum is not None:
        return f"{wanted} from {round(flag.minimum, 6):g} to {flag.maximum:g}"
    return wanted if flag.minimum is None else f"{wanted} of at least {math.ceil(flag.minimum)}"


def _registered(facts: Facts, argument: Argument) -> Sequence[str]:
    """The valid values of a flag that the engine checks only after parsing."""
    is_format = argument == facts.call.argument("load_format") and not facts.abilities.plugins
    listed = argument.flag and argument.flag.choices
    return facts.abilities.load_formats if is_format and not listed else ()
