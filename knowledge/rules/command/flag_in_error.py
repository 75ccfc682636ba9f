"""After a failure that no rule foresaw: a flag or variable of the user's that the error names."""

import difflib
import re
import shlex
from collections.abc import Iterator

from load_doctor.knowledge.operators.options import edit_args
from load_doctor.knowledge.rules import Stage
from load_doctor.tools.domain.change import SetEnv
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
# Without one of these the server would be another model's, or open to anyone.
_NEEDED = re.compile(
    r"^--(model(-path|-id)?|tokenizer(-path)?|config)$|^-m$"
    r"|lora|revision|ssl|key|token$|host|port|served|alias|mmproj|hf-|middleware|remote-code"
    r"|control-vector|allowed-|^--uds$"
)
_TUNING = re.compile(r"(VLLM|SGL|SGLANG|LLAMA|GGML|NCCL|GLOO|TORCH|PYTORCH|TRITON|OMP|MKL)_\w+")
_NEEDED_VARIABLE = re.compile(r"KEY|TOKEN$|SECRET|HOST|MODELSCOPE|OFFLINE|NO_USAGE|PLUGINS")
# Words of flags that any error might hold.
_COMMON = re.compile(
    r"enable|disable|model|config|size|type|cache|path|file|mode|format|backend|memory|tensor|auto"
    r"|none|true|false|default|server|context|device|layers?|tokens?|parallel|length|load|batch"
    r"|max|min|num|len|cpu|gpu|cuda|torch|override|skip|threads?|total|bytes|attention|attn|with"
)


def check(facts: Facts) -> Iterator[Finding]:
    error = facts.report and facts.report.error
    if not error or error.type in symptoms.SYMPTOMS:
        return
    optional = [a for a in facts.call.arguments if a.flag and not _NEEDED.search(a.name)]
    named = [argument for argument in optional if _names(error.message, argument)]
    variables = list(_variables(facts, error))
    hinted = [] if named or variables else [a for a in optional if _hints_at(error.message, a)]
    yield from (_finding(facts, argument, error.message) for argument in (*named, *hinted))
    yield from variables


def _stands_in(message: str, word: str) -> bool:
    return bool(re.search(rf"(?<![\w/.-]){re.escape(word)}(?![\w/-])", message))


def _names(message: str, argument: Argument) -> bool:
    words = re.findall(r"[a-z0-9]+", argument.name.removeprefix("--enable-"))
    value = argument.values[0] if argument.values else ""
    if len(words) > 1 and re.search(r"\b" + r"[-_ ]".join(words) + r"\b", message, re.IGNORECASE):
        return True
    distinctive = re.fullmatch(r"[A-Za-z][\w.-]{2,}", value) and value != "auto"
    return _stands_in(message, argument.typed) or bool(distinctive and _stands_in(message, value))


def _hints_at(message: str, argument: Argument) -> bool:
    """One rare word is shared, as MTP is by `--spec-type draft-mtp` and its error."""
    texts = [argument.name, *(value for value in argument.values if "/" not in value)]
    own = set(re.findall(r"[a-z][a-z0-9]{2,}", " ".join(texts).lower()))
    said = set(re.findall(r"[a-z][a-z0-9]+", re.sub(r"\S*/\S*", "", message.lower())))
    return any(not _COMMON.fullmatch(word) for word in own & said)


def _finding(facts: Facts, argument: Argument, message: str) -> Finding:
    typed, value = argument.typed, argument.values[0] if argument.values else ""
    drop = edit_args(f"Drop {typed} and take the engine's default", [typed], safety="tradeoff")
    fixes = [drop.model_copy(update={"gives_up": facts.call.keeps(argument)})]
    # Such errors tend to list the values that there are.
    offered = set(re.findall(r"[A-Za-z][\w-]+", message)) - {value}
    for meant in difflib.get_close_matches(value, sorted(offered), n=1, cutoff=0.85):
        fixes.insert(0, edit_args(f"Write {typed} {meant}", [typed], [typed, meant]))
    shown = shlex.join([typed, *argument.values])
    return _suspicion("flag-in-error", shown, message, fixes)


def _variables(facts: Facts, error: RootError) -> Iterator[Finding]:
    flags = {flag.variable: flag.name for flag in facts.abilities.flags if flag.variable}
    # An engine that cannot convert a variable quotes its value, and often not its name.
    converting = any(re.search(r"/env(s|iron)\.py$", frame.path) for frame in error.frames)
    for name, value in facts.call.command.environ().items():
        needed = _NEEDED_VARIABLE.search(name) or _NEEDED.search(flags.get(name, ""))
        if needed or not _TUNING.fullmatch(name):
            continue
        if _stands_in(error.message, name) or (converting and repr(value) in error.message):
            summary = f"Unset {name} and take the engine's default"
            unset = SetEnv(name=name, value=None)
            fix = Fix(kind="env", safety="tradeoff", summary=summary, changes=[unset])
            shown = f"{name}={shlex.quote(value)}"
            yield _suspicion("variable-in-error", shown, error.message, [fix])


def _suspicion(code: str, shown: str, message: str, fixes: list[Fix]) -> Finding:
    return Finding(
        code=code,
        family="arguments",
        confidence="possible",
        cause=f"The error speaks of {shown}",
        evidence=[f"log: {message[:200]}"],
        fixes=fixes,
    )
