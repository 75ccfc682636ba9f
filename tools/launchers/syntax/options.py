"""The options that stand between a program such as `docker run` and the command that it runs."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from load_doctor.tools.launchers.syntax.words import Span, Word


@dataclass(frozen=True)
class Option:
    name: str
    value: Word | None
    words: Sequence[Word]

    @property
    def text(self) -> str:
        return self.value.value if self.value else ""

    @property
    def span(self) -> Span | None:
        first, last = self.words[0].span, self.words[-1].span
        return first.through(last) if first and last and first.text is last.text else None


def split_options(
    words: Sequence[Word], takes_value: Callable[[str], bool]
) -> tuple[list[Option], Sequence[Word]]:
    """The leading options, and the words that follow them."""
    options, at = [], 0
    while at < len(words) and words[at].value.startswith("-"):
        word = words[at]
        at += 1
        if word.value == "--":
            break
        name, inline = _parts(word.value, takes_value)
        if inline is not None:
            options.append(
                Option(name, replace(word, value=inline, span=None, origin=None), [word])
            )
        elif takes_value(name) and at < len(words):
            options.append(Option(name, words[at], words[at - 1 : at + 1]))
            at += 1
        else:
            options.append(Option(name, None, [word]))
    return options, words[at:]


def _parts(word: str, takes_value: Callable[[str], bool]) -> tuple[str, str | None]:
    if word.startswith("--"):
        name, equals, value = word.partition("=")
        return name, value if equals else None
    # In a cluster such as `-itp8000:80`, the first letter that takes a value ends the switches.
    for index, letter in enumerate(re.split(r"[^A-Za-z]", word[1:])[0], 2):
        if takes_value(f"-{letter}"):
            return f"-{letter}", word[index:].removeprefix("=") or None
    return word, None


def last(options: Sequence[Option], *names: str) -> Option | None:
    return next((option for option in reversed(options) if option.name in names), None)


def assignment(word: Word) -> tuple[str, Word]:
    """The two sides of `NAME=value`. Setting the value writes the whole word again."""
    name, _, value = word.value.partition("=")
    if word.span is None:
        return name, replace(word, value=value, origin=None)
    quote = word.span.syntax.quote
    syntax = replace(word.span.syntax, quote=lambda new, like: quote(f"{name}={new}", like))
    return name, Word(value, replace(word.span, syntax=syntax), unknown=word.unknown)
