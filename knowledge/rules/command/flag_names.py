"""Words on the command line that the engine's parser does not know."""

import difflib
import os
import re
import shlex
from collections.abc import Iterator
from itertools import takewhile

from load_doctor.knowledge.operators.options import edit_args
from load_doctor.knowledge.rules import Stage
from load_doctor.tools.domain.change import Change, EditArgs, SetModel
from load_doctor.tools.domain.findings import Finding, Fix, Safety
from load_doctor.tools.engines.arguments import Argument, is_flag
from load_doctor.tools.engines.base import Successor
from load_doctor.tools.facts import Facts

STAGE = Stage.COMMAND
CODES = {
    "flag-misspelt": "A flag is a slip away from one that the engine has.",
    "flag-replaced": "A flag was renamed or removed, or belongs to another engine.",
    "flag-unknown": "The engine has no such flag, and none like it.",
    "switch-given-value": "A flag that takes no value was given one.",
    "stray-argument": "A word belongs to no flag.",
}
_TRUTH = {"true": True, "yes": True, "on": True, "1": True}
_TRUTH |= {"false": False, "no": False, "off": False, "0": False}
_CLOSE = 0.82


def check(facts: Facts) -> Iterator[Finding]:
    if not facts.abilities.flags:
        return
    call, before = facts.call, None
    for argument in call.arguments:
        if argument.typed and argument.flag is None:
            yield _unknown(facts, argument)
        elif argument.flag and argument.flag.takes == "none" and argument.values:
            yield _valued_switch(facts, argument, argument.values[0])
        elif not argument.typed and argument is not call.argument("model"):
            switch = before and before.flag and before.flag.takes == "none"
            if before and switch and argument.values[0].lower() in _TRUTH:
                yield _valued_switch(facts, before, argument.values[0])
            else:
                yield _torn_path(facts, before) or _stray(facts, argument.values[0])
        before = argument


def _finding(code: str, cause: str, shown: str, fixes: list[Fix]) -> Finding:
    return Finding(
        code=code,
        family="arguments",
        confidence="proven",
        cause=cause,
        evidence=[f"command: {shown}"],
        fixes=fixes,
    )


def _unknown(facts: Facts, argument: Argument) -> Finding:
    typed, values = argument.typed, argument.values
    lacks = f"{facts.engine.title} {facts.version or ''}".strip() + f" has no flag {typed}"
    shown = shlex.join([typed, *values])
    if successor := facts.engine.successor(argument, facts.config):
        fix = _replace(facts, argument, successor)
        return _finding("flag-replaced", f"{lacks}: {successor.why}", shown, [fix])
    if " " in typed or (meant := _meant(facts, typed)) is None:
        drop = edit_args(f"Drop {typed}; whatever it was for is lost", [typed], safety="tradeoff")
        found = _finding("flag-unknown", lacks, shown, [drop])
        # A platform plugin can add flags of its own.
        unsure = {"confidence": "likely"} if facts.abilities.plugins else {}
        return found.model_copy(update=unsure)
    fix = edit_args(f"Write {meant}", [typed], [meant, *values])
    return _finding("flag-misspelt", f"{lacks}, but it has {meant}", shown, [fix])


def _replace(facts: Facts, argument: Argument, successor: Successor) -> Fix:
    if successor.by_hand:
        return Fix(kind="args", safety="manual", summary=f"Replace {argument.typed}")
    value = argument.values[0] if argument.values else ""
    template = (successor.values or {}).get(value, successor.words)
    words = [part for word in template for part in (argument.values if word == "{}" else [word])]
    # What the user already wrote in the engine's own words wins.
    if words and (own := facts.call.named(words[0])):
        return edit_args(f"Drop {argument.typed}, since {own.typed} is given", [argument.typed])
    if words[:1] == ["--model"] and facts.call.get("model"):
        words = []
    summary = f"Write {shlex.join(words)}" if words else f"Drop {argument.typed}"
    safety: Safety = "tradeoff" if successor.changes_behaviour else "safe"
    return edit_args(summary, [argument.typed], words, safety)


def _meant(facts: Facts, typed: str) -> str | None:
    def bare(flag: str) -> str:
        return re.sub(r"[\W_]", "", flag.lower())

    def words(flag: str) -> list[str]:
        return sorted(re.findall(r"[a-z0-9]+", flag.lower()))

    def negative(flag: str) -> bool:
        return bool({"no", "disable"} & set(words(flag)))

    known = [*facts.abilities.spellings, *facts.engine.successors]
    if same := [flag for flag in known if bare(flag) == bare(typed) or words(flag) == words(typed)]:
        return same[0]
    # A near spelling with the opposite meaning is no slip.
    fitting = {bare(flag): flag for flag in known if negative(flag) == negative(typed)}
    close = difflib.get_close_matches(bare(typed), fitting, n=1, cutoff=_CLOSE)
    return fitting[close[0]] if close else None


def _valued_switch(facts: Facts, switch: Argument, value: str) -> Finding:
    wanted, flag = _TRUTH.get(value.lower(), True), switch.flag
    opposite = [flag.name] if flag and switch.negated else list(flag.negations if flag else ())[:1]
    add = [switch.typed] if wanted else opposite
    fix = edit_args(f"Write {add[0]} alone" if add else "Leave it out", [switch.typed, value], add)
    cause = f"{switch.typed} is a switch, and takes no value"
    return _finding("switch-given-value", cause, f"{switch.typed} {value}", [fix])


def _torn_path(facts: Facts, start: Argument | None) -> Finding | None:
    """A path with spaces that was not quoted, if its words together name something."""
    call = facts.call
    if start is None or len(start.values) != 1:
        return None
    later = takewhile(lambda a: not a.typed, call.arguments[call.arguments.index(start) + 1 :])
    words = [argument.values[0] for argument in later]
    path = " ".join([*start.values, *words])
    if not os.path.exists(call.command.path(path)):  # noqa: PTH110
        return None
    changes: list[Change] = [EditArgs(remove=words, add=[start.typed, path] * bool(start.typed))]
    if not start.typed:
        changes.append(SetModel(path=path))
    fix = Fix(kind="args", safety="safe", summary=f"Write {shlex.quote(path)}", changes=changes)
    return _finding("stray-argument", f"The path {path} has a space, and no quotes", path, [fix])


def _stray(facts: Facts, word: str) -> Finding:
    name, equals, value = word.strip().partition("=")
    if is_flag(word.split(maxsplit=1)[0] if word.strip() else ""):
        fix = edit_args("Give each word as an argument of its own", [word], word.split())
    elif facts.call.resolve(f"--{name}")[1] and (equals or "-" in name or "_" in name):
        fix = edit_args(f"Write --{name}", [word], [f"--{name}", *([value] if equals else [])])
    elif facts.call.get("model") is None:
        fix = edit_args("Name the model with its flag", [word], facts.call.setting(model=word).add)
    elif not word.strip(" \\\r\n\xa0"):
        fix = edit_args("Drop what a broken line continuation left behind", [word])
    else:
        summary = f"Remove {word!r}, or quote it together with the value that it belongs to"
        fix = Fix(kind="args", safety="manual", summary=summary)
    return _finding("stray-argument", f"The word {word!r} belongs to no flag", repr(word), [fix])
