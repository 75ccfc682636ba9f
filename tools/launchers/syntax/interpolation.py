"""`$NAME` and `${NAME:-default}`, as Compose files and Dockerfiles expand them."""

import re
from collections.abc import Callable
from dataclasses import replace

from load_doctor.tools.launchers.syntax.text import Text
from load_doctor.tools.launchers.syntax.words import UNQUOTED, Span, Word

Lookup = Callable[[str], Word | None]
_START = re.compile(r"\$\$|\$([A-Za-z_]\w*)|\$\{(\w+)(:?[-+?]|(?=\}))")
_WHOLE = re.compile(r"\$(\w+)|\$\{(\w+)(?::?[-?](.*))?\}", re.S)


def interpolate(written: str, lookup: Lookup) -> tuple[str, str | None]:
    """The expanded text, and the first variable in it whose value is unknown."""
    parts, unknown, done = [], None, 0
    while found := _START.search(written, done):
        parts.append(written[done : found.start()])
        done = _closing_brace(written, found.end()) + 1 if found[2] else found.end()
        word, operator = lookup(found[1] or found[2] or ""), found[3] or ""
        is_set = word is not None and bool(word.value or not operator.startswith(":"))
        if found[0] == "$$":
            value, missing = "$", None
        elif operator.endswith("+" if is_set else "-"):
            value, missing = interpolate(written[found.end() : done - 1], lookup)
        elif operator.endswith("+"):
            value, missing = "", None
        elif word and is_set:
            value, missing = word.value, word.unknown
        else:
            value = missing = written[found.start() : done]
        parts.append(value)
        unknown = unknown or missing
    return "".join([*parts, written[done:]]), unknown


def _closing_brace(written: str, start: int) -> int:
    depth = 1
    for found in re.compile("[{}]").finditer(written, start):
        depth += 1 if found[0] == "{" else -1
        if not depth:
            return found.start()
    return len(written)


def traced(word: Word, written: str, lookup: Lookup, file: Text) -> Word:
    """A word that is one variable is edited where its value is written, if nothing else uses it."""
    found = _WHOLE.fullmatch(written)
    if found is None or word.span is None:
        return word
    name, default, span = found[1] or found[2], found[3], word.span
    if (source := lookup(name)) and source.value:
        once = len(re.findall(rf"\$\{{?{name}\b", file.value)) == 1
        return replace(word, origin=source.origin or source.span) if once else word
    if default and "$" in default:
        return traced(word, default, lookup, file)
    if default and written in span.written:
        end = span.start + span.written.index(written) + found.end(3)
        return replace(word, origin=Span(span.text, end - len(default), end, UNQUOTED))
    return word
