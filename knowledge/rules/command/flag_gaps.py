"""Characters in a pasted command that look like a space, or like nothing."""

import re
import shlex
import unicodedata
from collections.abc import Iterator

from load_doctor.knowledge.rules import Stage
from load_doctor.tools.domain.change import Change, EditArgs, SetModel
from load_doctor.tools.domain.findings import Finding, Fix
from load_doctor.tools.engines.arguments import Argument, is_flag
from load_doctor.tools.facts import Facts

STAGE = Stage.COMMAND
CODES = {"unseen-character": "A no-break space or an invisible character stands in the command."}
_GAP = re.compile("[\xa0\u2000-\u200a\u202f\u205f\u3000]")
_INVISIBLE = re.compile("[\xad\u200b\u200e\u200f\u2060\ufeff]")


def check(facts: Facts) -> Iterator[Finding]:
    call = facts.call
    for argument in call.arguments:
        # Other odd words are stray or misspelt, and have their rules.
        if not argument.flag and argument is not call.argument("model"):
            continue
        text = " ".join(argument.values)
        odd = _GAP.search(text) or _INVISIBLE.search(text)
        words = [w for value in argument.values for w in _GAP.split(_INVISIBLE.sub("", value)) if w]
        if odd and words and _is_slip(facts, argument, words):
            yield _finding(facts, argument, words, odd[0])


def _is_slip(facts: Facts, argument: Argument, words: list[str]) -> bool:
    """A name, a path or a template may hold such a character on purpose."""
    flag, call = argument.flag, facts.call
    if flag and flag.type == "json":
        return False
    if any(is_flag(word) and call.resolve(word.partition("=")[0])[1] for word in words[1:]):
        return True
    if flag and flag.type != "text":
        # A number may have any kind of space around it.
        return bool(_INVISIBLE.search("".join(argument.values)))
    return bool(flag and words[0] in flag.choices)


def _finding(facts: Facts, argument: Argument, words: list[str], odd: str) -> Finding:
    call, flag = facts.call, argument.flag
    is_model = argument is call.argument("model")
    changes: list[Change] = [EditArgs(remove=[argument.typed], add=[argument.typed, *words])]
    if is_model:
        changes = [EditArgs(add=words[1:]), SetModel(path=words[0])]
        if call.edited(changes[:1]).get("served_name") is None:
            changes.insert(0, call.setting(served_name=facts.engine.served_name(words[0])))
    meant = shlex.join([argument.typed, *words] if argument.typed else words)
    # Free text swallows the flags behind it, and the engine starts without them.
    refused = is_model or (flag and (flag.choices or flag.type != "text"))
    return Finding(
        code="unseen-character",
        family="arguments",
        confidence="proven",
        severity="error" if refused else "warning",
        cause=f"A {unicodedata.name(odd).lower()} is taken as part of the word {words[0]}",
        evidence=[f"command: {' '.join(map(ascii, argument.values))}"],
        fixes=[Fix(kind="args", safety="safe", summary=f"Type it anew: {meant}", changes=changes)],
    )
