"""Splitting an engine's command line into flags and values, faulty ones included."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from pydantic import BaseModel

# Editors and chat programs turn "--" into one of these.
DASHES = "\u2010\u2011\u2012\u2013\u2014\u2212"
_FLAG = re.compile(rf"[-{DASHES}]+[A-Za-z][^\s=]*(=.*)?", re.DOTALL)
_SIZE = re.compile(r"(\d+(?:\.\d+)?)([kmgt])|(\d+)([KMGT])")


class Flag(BaseModel, frozen=True):
    """What the installed engine declares about one flag."""

    name: str
    aliases: tuple[str, ...] = ()
    negations: tuple[str, ...] = ()
    takes: Literal["none", "one", "optional", "many"] = "one"
    type: Literal["text", "int", "size", "float", "json"] = "text"
    """A size is an integer that may be written as 32k or 2G."""
    choices: tuple[str, ...] = ()
    """Of a numeric flag, the words that it takes besides numbers."""
    minimum: float | None = None
    maximum: float | None = None
    default: str | None = None
    """None unless the source states a number, a word or a boolean."""
    variable: str | None = None
    """The environment variable that gives its value when the command does not."""
    joins: str = ""
    """The separators within its one value, in order, as `:,` for FNAME:SCALE,..."""


@dataclass(frozen=True)
class Argument:
    """A flag with its values, or a lone word, which has an empty `typed`."""

    typed: str
    name: str
    """The engine's main spelling, so that `-tp` and `--tensor_parallel_size` compare equal."""
    values: tuple[str, ...]
    start: int
    end: int
    flag: Flag | None = None
    negated: bool = False


Resolver = Callable[[str], tuple[str, Flag | None, bool]]
"""From a flag as typed to its main spelling, its declaration, and whether it is negated."""


def is_flag(word: str) -> bool:
    return _FLAG.fullmatch(word) is not None


def split(argv: Sequence[str], start: int, resolve: Resolver) -> Iterator[Argument]:
    at = start
    while at < len(argv):
        word, end = argv[at], at + 1
        if not is_flag(word):
            yield Argument("", "", (word,), at, end)
        else:
            typed, equals, inline = word.partition("=")
            name, flag, negated = resolve(typed)
            room = {"none": 0, "many": len(argv)}.get(flag.takes, 1) if flag else len(argv)
            while not equals and end < min(len(argv), at + 1 + room) and not is_flag(argv[end]):
                end += 1
            values = (inline,) if equals else tuple(argv[at + 1 : end])
            yield Argument(typed, name, values, at, end, flag, negated)
        at = end


def parse_size(text: str) -> int | None:
    """An integer, with vLLM's suffixes: k is 1000 and K is 1024."""
    if match := _SIZE.fullmatch(text.strip()):
        if match[1]:
            return int(float(match[1]) * 1000 ** ("kmgt".index(match[2]) + 1))
        return int(match[3]) << 10 * ("KMGT".index(match[4]) + 1)
    try:
        return int(text)
    except ValueError:
        return None
