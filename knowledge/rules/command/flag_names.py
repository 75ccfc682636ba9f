"""Words on the command line that the engine's parser does not know, or refuses as removed."""

import shlex
from collections.abc import Iterator
from itertools import takewhile

from load_doctor.knowledge.operators import spelling
from load_doctor.knowledge.operators.paths import rejoin_path
from load_doctor.knowledge.operators.values import TRUTH
from load_doctor.knowledge.rules import Stage
from load_doctor.knowledge.rules.verdict import advice, finding
from load_doctor.tools.domain.findings import Finding, Fix
from load_doctor.tools.engines.arguments import Argument
from load_doctor.tools.facts import Facts

STAGE = Stage.COMMAND
CODES = {
    "flag-misspelt": "A flag is a near miss of one that the engine has.",
    "flag-replaced": "A flag was renamed or removed, or belongs to another engine.",
    "flag-unknown": "The engine has no such flag, and none like it.",
    "switch-given-value": "A flag that takes no value was given one.",
    "option-retired": "The engine stops on a flag or variable that it has removed.",
    "stray-argument": "A word belongs to no flag.",
}


def check(facts: Facts) -> Iterator[Finding]:
    if not facts.abilities.flags:
        return
    call, before = facts.call, None
    for argument in call.arguments:
        if argument.typed and argument.flag is None:
            yield _unknown(facts, argument)
        elif argument.flag and argument.flag.takes == "none" and argument.values:
            yield _valued_switch(argument, argument.values[0])
        elif not argument.typed and argument is not call.argument("model"):
            switch = before and before.flag and before.flag.takes == "none"
            if before and switch and argument.values[0].lower() in TRUTH:
                yield _valued_switch(before, argument.values[0])
            else:
                yield (
                    _unquoted_path(facts, before)
                    or _split_value(facts, before)
                    or _stray(facts, argument.values[0])
                )
        before = argument
    yield from _retired(facts)


def _finding(code: str, cause: str, shown: str, fixes: list[Fix], sure: bool = True) -> Finding:
    confidence = "proven" if sure else "likely"
    return finding(code, "arguments", cause, [f"command: {shown}"], fixes, confidence=confidence)


def _unknown(facts: Facts, argument: Argument) -> Finding:
    typed = argument.typed
    lacks = f"{facts.engine.title} {facts.version or ''}".strip() + f" has no flag {typed}"
    shown, fixes = shlex.join([typed, *argument.values]), spelling.respell_option(facts, typed)
    if successor := spelling.successor_of(facts, argument):
        return _finding("flag-replaced", f"{lacks}: {successor.why}", shown, fixes)
    if meant := spelling.nearest_flag(facts, typed):
        return _finding("flag-misspelt", f"{lacks}, but it has {meant}", shown, fixes)
    title, releases = facts.engine.title, facts.releases
    if first := facts.version and releases.first_with("flags", argument.name, facts.version):
        lacks += f": it was added in {first}"
        fixes = [*fixes, advice("package", f"Upgrade to {title} {first} or later")]
    elif last := releases.last_with("flags", argument.name, facts.version):
        lacks += f": {last} was the last release that had it"
    # A platform plugin can add flags of its own.
    return _finding("flag-unknown", lacks, shown, fixes, sure=not facts.abilities.plugins)


def _valued_switch(switch: Argument, value: str) -> Finding:
    cause, shown = f"{switch.typed} is a switch, and takes no value", f"{switch.typed} {value}"
    return _finding("switch-given-value", cause, shown, spelling.bare_switch(switch, value))


def _unquoted_path(facts: Facts, start: Argument | None) -> Finding | None:
    """Consecutive words that name an existing path when they are joined with spaces."""
    arguments = facts.call.arguments
    if start is None or len(start.values) != 1:
        return None
    later = takewhile(lambda a: not a.typed, arguments[arguments.index(start) + 1 :])
    words = [argument.values[0] for argument in later]
    if not facts.exists(path := " ".join([*start.values, *words])):
        return None
    cause = f"The path {path} has a space, and no quotes"
    return _finding("stray-argument", cause, path, [rejoin_path(start, words)])


def _split_value(facts: Facts, start: Argument | None) -> Finding | None:
    """The parts of one value, given as several words."""
    if start is None or not (fixes := spelling.rejoin_value(facts, start)):
        return None
    cause = f"{start.typed} takes one word, and is followed by several"
    return _finding("stray-argument", cause, shlex.join([start.typed, *start.values]), fixes)


def _stray(facts: Facts, word: str) -> Finding:
    cause = f"The word {word!r} belongs to no flag"
    return _finding("stray-argument", cause, repr(word), spelling.place_word(facts, word))


def _retired(facts: Facts) -> Iterator[Finding]:
    title, used = facts.engine.title, {a.name: a.typed for a in facts.call.arguments}
    used |= {name: name for name in facts.own_variables}
    for name, typed in used.items():
        if remedy := facts.abilities.retired.get(name):
            cause = f"{title} has removed {typed}, and stops when it is set"
            fixes = spelling.replace_retired(facts, typed)
            yield finding("option-retired", "arguments", cause, [f"{title}: {remedy}"], fixes)
