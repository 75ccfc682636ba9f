"""A flag or variable of the command that the last launch's error mentions."""

import difflib
import re
import shlex
from collections.abc import Iterator

from load_doctor.knowledge.operators.options import drop_option, unset_variable
from load_doctor.knowledge.operators.values import respell_value, respell_variable
from load_doctor.knowledge.policy.arguments import is_essential
from load_doctor.knowledge.rules import Stage
from load_doctor.knowledge.rules.verdict import finding
from load_doctor.tools.domain.findings import Finding, Fix
from load_doctor.tools.domain.report import RootError
from load_doctor.tools.engines.arguments import Argument
from load_doctor.tools.facts import Facts
from load_doctor.tools.trial import symptoms

STAGE = Stage.SILENT
CODES = {
    "flag-in-error": "The engine's error names a flag of the command, or its value.",
    "variable-in-error": "The engine's error names a variable that is set, or its value.",
}
_TUNING = r"(VLLM|SGL|SGLANG|LLAMA|GGML|NCCL|GLOO|TORCH|PYTORCH|TRITON|OMP|MKL)_\w+"
# Words in flag names that are too common in error messages to mean anything.
_COMMON = (
    r"enable|disable|model|config|size|type|cache|path|file|mode|format|backend|memory|tensor|auto"
    r"|none|true|false|default|server|context|device|layers?|tokens?|parallel|length|load|batch"
    r"|max|min|num|len|cpu|gpu|cuda|torch|override|skip|threads?|total|bytes|attention|attn|with"
)


def check(facts: Facts) -> Iterator[Finding]:
    error = facts.report and facts.report.error
    if not error or error.type in symptoms.SYMPTOMS:
        return
    optional = [a for a in facts.call.arguments if a.flag and not is_essential(a.name)]
    named = [argument for argument in optional if _names(error.message, argument)]
    variables = list(_variables(facts, error))
    hinted = [] if named or variables else [a for a in optional if _hints_at(error.message, a)]
    yield from (_finding(facts, argument, error.message) for argument in (*named, *hinted))
    yield from variables


def _has_word(message: str, word: str) -> bool:
    return bool(re.search(rf"(?<![\w/.-]){re.escape(word)}(?![\w/-])", message))


def _names(message: str, argument: Argument) -> bool:
    words = re.findall(r"[a-z0-9]+", argument.name.removeprefix("--enable-"))
    value = argument.values[0] if argument.values else ""
    if len(words) > 1 and re.search(r"\b" + r"[-_ ]".join(words) + r"\b", message, re.IGNORECASE):
        return True
    distinctive = re.fullmatch(r"[A-Za-z][\w.-]{2,}", value) and value != "auto"
    return _has_word(message, argument.typed) or bool(distinctive and _has_word(message, value))


def _hints_at(message: str, argument: Argument) -> bool:
    """Whether they share a rare word, such as MTP in `--spec-type draft-mtp` and its error."""
    texts = [argument.name, *(value for value in argument.values if "/" not in value)]
    own = set(re.findall(r"[a-z][a-z0-9]{2,}", " ".join(texts).lower()))
    said = set(re.findall(r"[a-z][a-z0-9]+", re.sub(r"\S*/\S*", "", message.lower())))
    return any(not re.fullmatch(_COMMON, word) for word in own & said)


def _finding(facts: Facts, argument: Argument, message: str) -> Finding:
    typed, value = argument.typed, argument.values[0] if argument.values else ""
    # An error about a value often lists the valid ones.
    offered = sorted(set(re.findall(r"[A-Za-z][\w-]+", message)) - {value})
    close = difflib.get_close_matches(value, offered, cutoff=0.85)
    fixes = [*(respell_value(facts, typed, close) if close else ()), *drop_option(facts, typed)]
    shown = shlex.join([typed, *argument.values])
    return _suspicion("flag-in-error", shown, message, fixes)


def _variables(facts: Facts, error: RootError) -> Iterator[Finding]:
    flags = {flag.variable: flag.name for flag in facts.abilities.flags if flag.variable}
    # An engine that cannot convert a variable quotes its value, and often not its name.
    converting = any(re.search(r"/env(s|iron)\.py$", frame.path) for frame in error.frames)
    for name, value in facts.variables.items():
        if (
            is_essential(name)
            or is_essential(flags.get(name, ""))
            or not re.fullmatch(_TUNING, name)
        ):
            continue
        if _has_word(error.message, name) or (converting and repr(value) in error.message):
            shown = f"{name}={shlex.quote(value)}"
            offered = sorted(set(re.findall(r"'([\w-]+)'", error.message)) - {value})
            fixes = [*respell_variable(facts, name, offered), *unset_variable(facts, name)]
            yield _suspicion("variable-in-error", shown, error.message, fixes)


def _suspicion(code: str, shown: str, message: str, fixes: list[Fix]) -> Finding:
    cause, evidence = f"The error speaks of {shown}", [f"log: {message[:200]}"]
    return finding(code, "arguments", cause, evidence, fixes, confidence="possible")
