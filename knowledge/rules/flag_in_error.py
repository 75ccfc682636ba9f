"""After a failure that no rule foresaw: a flag of the user's that the error itself names."""

import difflib
import re
import shlex
from collections.abc import Iterator

from load_doctor.knowledge.remedies import edit_args
from load_doctor.knowledge.rules import Stage
from load_doctor.tools.engines.arguments import Argument
from load_doctor.tools.facts import Facts
from load_doctor.tools.findings import Finding
from load_doctor.tools.launch import symptoms

STAGE = Stage.SILENT
CODES = {"flag-in-error": "The engine's error names a flag of the command, or its value."}
# Without one of these the server would be another model's, or open to anyone.
_NEEDED = re.compile(
    r"^--(model(-path|-id)?|tokenizer(-path)?|config)$|^-m$"
    r"|lora|revision|ssl|key|token$|host|port|served|alias|mmproj|hf-|middleware|remote-code"
)


def check(facts: Facts) -> Iterator[Finding]:
    error = facts.report and facts.report.error
    if not error or error.type in symptoms.SYMPTOMS:
        return
    for argument in facts.call.arguments:
        if argument.flag and not _NEEDED.search(argument.name) and _names(error.message, argument):
            yield _finding(facts, argument, error.message)


def _names(message: str, argument: Argument) -> bool:
    words = re.findall(r"[a-z0-9]+", argument.name.removeprefix("--enable-"))
    value = argument.values[0] if argument.values else ""
    if len(words) > 1 and re.search(r"\b" + r"[-_ ]".join(words) + r"\b", message, re.IGNORECASE):
        return True
    distinctive = re.fullmatch(r"[A-Za-z][\w.-]{2,}", value) and value != "auto"
    return bool(distinctive and re.search(rf"(?<![\w/.]){re.escape(value)}(?![\w/])", message))


def _finding(facts: Facts, argument: Argument, message: str) -> Finding:
    typed, value = argument.typed, argument.values[0] if argument.values else ""
    drop = edit_args(f"Drop {typed} and take the engine's default", [typed], safety="tradeoff")
    fixes = [drop.model_copy(update={"gives_up": facts.call.keeps(argument)})]
    # Such errors tend to list the values that there are.
    offered = set(re.findall(r"[A-Za-z][\w-]+", message)) - {value}
    for meant in difflib.get_close_matches(value, sorted(offered), n=1, cutoff=0.85):
        fixes.insert(0, edit_args(f"Write {typed} {meant}", [typed], [typed, meant]))
    shown = shlex.join([typed, *argument.values])
    return Finding(
        code="flag-in-error",
        family="arguments",
        confidence="possible",
        cause=f"The error speaks of {shown}",
        evidence=[f"log: {message[:200]}"],
        fixes=fixes,
    )
