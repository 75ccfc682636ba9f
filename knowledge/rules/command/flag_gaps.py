"""Characters in a pasted command that look like a space or are invisible."""

import re
import unicodedata
from collections.abc import Iterator

from load_doctor.knowledge.operators.spelling import retype
from load_doctor.knowledge.rules import Stage
from load_doctor.knowledge.rules.verdict import finding
from load_doctor.tools.domain.findings import Finding
from load_doctor.tools.engines.arguments import Argument, is_flag
from load_doctor.tools.facts import Facts

STAGE = Stage.COMMAND
CODES = {"unseen-character": "A no-break space or an invisible character stands in the command."}
_GAP = re.compile("[\xa0\u2000-\u200a\u202f\u205f\u3000]")
_INVISIBLE = re.compile("[\xad\u200b\u200e\u200f\u2060\ufeff]")


def check(facts: Facts) -> Iterator[Finding]:
    call = facts.call
    for argument in call.arguments:
        # flag_names reports such a character in any other word.
        if not argument.flag and argument is not call.argument("model"):
            continue
        text = " ".join(argument.values)
        odd = _GAP.search(text) or _INVISIBLE.search(text)
        words = [w for value in argument.values for w in _GAP.split(_INVISIBLE.sub("", value)) if w]
        if odd and words and _is_accidental(facts, argument, words):
            yield _finding(facts, argument, words, odd[0])


def _is_accidental(facts: Facts, argument: Argument, words: list[str]) -> bool:
    """A name, a path or a template may hold such a character on purpose."""
    flag, call = argument.flag, facts.call
    if flag and flag.type == "json":
        return False
    if any(is_flag(word) and call.resolve(word.partition("=")[0])[1] for word in words[1:]):
        return True
    if flag and flag.type != "text":
        # Python's int() and float() ignore any kind of surrounding space.
        return bool(_INVISIBLE.search("".join(argument.values)))
    return bool(flag and words[0] in flag.choices)


def _finding(facts: Facts, argument: Argument, words: list[str], odd: str) -> Finding:
    # A free-text value absorbs the flags after it, and the engine starts without them.
    flag = argument.flag
    refused = argument is facts.call.argument("model") or (flag and flag.type != "text")
    return finding(
        "unseen-character",
        "arguments",
        f"A {unicodedata.name(odd).lower()} is taken as part of the word {words[0]}",
        [f"command: {' '.join(map(ascii, argument.values))}"],
        retype(facts, argument, words),
        severity="error" if refused or (flag and flag.choices) else "warning",
    )
