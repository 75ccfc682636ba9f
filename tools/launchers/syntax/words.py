"""Words of a command, each with the place where it is written, and edits that keep the layout."""

import json
import os
import re
import shlex
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from load_doctor.tools.launchers.syntax.text import Edit, Text

Quote = Callable[[str, str], str]
"""Quotes a value (first argument) in the style of the text that it replaces (second)."""


@dataclass(frozen=True)
class Syntax:
    quote: Quote
    separator: str | None = " "
    """Between items on one line. None where each item has a line of its own."""
    line_end: str = ""
    """What ends a line when more items follow."""
    pair: Callable[[Sequence[str]], str] | None = None
    """Spells a flag with its values, where that is one item such as `key: value`."""

    def items(self, words: Sequence[str], like: str = "") -> list[str]:
        return [self.pair(words)] if self.pair else [self.quote(word, like) for word in words]


def shell_quote(value: str, like: str = "") -> str:
    if re.fullmatch(r'"[^"]*"', like) and not re.search(r'["$`\\!]', value):
        return f'"{value}"'
    return shlex.quote(value)


def double_quote(value: str, like: str = "") -> str:
    return json.dumps(value, ensure_ascii=False)


SHELL = Syntax(shell_quote, line_end=" \\")
SHELL_ARRAY = Syntax(shell_quote)
UNQUOTED = Syntax(lambda value, like: value)


@dataclass(frozen=True)
class Span:
    text: Text
    start: int
    end: int
    syntax: Syntax

    @property
    def written(self) -> str:
        return self.text.value[self.start : self.end]

    @property
    def line(self) -> int:
        return self.text.line(self.start)

    def through(self, last: "Span") -> "Span":
        return replace(self, end=last.end)

    def set(self, value: str) -> Edit:
        return self.text.edit(self.start, self.end, self.syntax.quote(value, self.written))

    def put(self, words: Sequence[str]) -> Edit:
        """Write one argument in this one's place."""
        before, _ = self.text.around(self.start, self.end)
        gap = self.syntax.separator or "\n" + before
        return self.text.edit(
            self.start, self.end, gap.join(self.syntax.items(words, self.written))
        )

    def removal(self) -> Edit:
        value, start, end = self.text.value, self.start, self.end
        before, after = self.text.around(start, end)
        rest = re.sub(r"\s*#.*", "", after).strip()
        if _starts_line(before) and rest in (self.syntax.line_end.strip(), "," * (rest == ",")):
            continued = self.syntax.line_end.endswith("\\") and not rest
            if not continued and "#" in after:
                indent = len(before) - len(before.lstrip())
                return self.text.edit(start - len(before) + indent, end + after.index("#"), "")
            if not continued and end + len(after) < len(value):
                return self.text.edit(start - len(before), end + len(after) + 1, "")
        if gap := re.match(r",?[ \t]+(?=[^\s\\#])" if _starts_line(before) else "(?!)", after):
            return self.text.edit(start, end + gap.end(), "")
        lead = len(
            value[:start].rstrip(" \t\n\\,-" if self.syntax.separator is None else " \t\n\\,")
        )
        if value[lead - 1 : lead] in ("(", "[", "{", '"', ""):
            gap = re.match(r",?\s*", value[end:])
            return self.text.edit(start, end + (gap.end() if gap else 0), "")
        return self.text.edit(lead, end, "")

    def followed_by(self, arguments: Sequence[Sequence[str]]) -> list[Edit]:
        """Add arguments after this one: on lines of their own if it has its own line."""
        syntax, (before, after) = self.syntax, self.text.around(self.start, self.end)
        spelt = [syntax.items(words, self.written) for words in arguments]
        if syntax.separator is None:
            lines = [item for items in spelt for item in items]
        else:
            lines = [syntax.separator.join(items) for items in spelt]
        # The first word of a one-line string does not start a line of the file.
        if syntax.separator and not (_starts_line(before) and "\n" in self.text.value.strip()):
            added = "".join(syntax.separator + line for line in lines)
            return [self.text.edit(self.end, self.end, added)]
        rest, line_end = re.sub(r"\s*#.*", "", after).strip(), self.end + len(after)
        if rest == syntax.line_end.strip():
            added = "".join(f"\n{before}{line}{syntax.line_end}" for line in lines)
            return [self.text.edit(line_end, line_end, added)]
        added = "".join(f"{syntax.line_end}\n{before}{line}" for line in lines)
        return [self.text.edit(self.end, self.end, added)]


def _starts_line(before: str) -> bool:
    return re.fullmatch(r"\s+(- +)?|- +|", before) is not None


@dataclass(frozen=True)
class Word:
    value: str
    span: Span | None = None
    """None for a word that is implied, such as an image's entry point."""
    origin: Span | None = None
    """Where the value is assigned, if the word is a variable that is used nowhere else."""
    unknown: str | None = None
    """The part that reading cannot evaluate, as it is written."""

    def set(self, value: str) -> list[Edit]:
        span = self.origin or self.span
        return [span.set(value)] if span else []

    def as_text(self) -> Text:
        """The word as a script of its own, as after `bash -c`."""
        span = self.origin or self.span
        if span is None:
            return Text(self.value, Path(os.devnull))
        written, start, end = span.written, span.start, span.end
        if written[:1] in "|>":
            header, _, body = written.partition("\n")
            indent = "\n" + " " * (len(body) - len(body.lstrip(" ")))
            first = start + len(header) + len(indent)
            return span.text.inner(first, end, self.value, lambda new: new.replace("\n", indent))
        if written[:1] == '"':
            escape = _in_shell_quotes if span.syntax.quote is shell_quote else _in_double_quotes
            return span.text.inner(start + 1, end - 1, self.value, escape)
        if written[:1] == "'":
            quote = "'\\''" if span.syntax.quote is shell_quote else "''"
            return span.text.inner(start + 1, end - 1, self.value, lambda s: s.replace("'", quote))
        return span.text.inner(start, end, self.value)


def _in_double_quotes(new: str) -> str:
    return re.sub(r'"|\\(?!\n)', r"\\\g<0>", new)


def _in_shell_quotes(new: str) -> str:
    return re.sub(r"[$`]", r"\\\g<0>", _in_double_quotes(new))


def split_words(
    text: Text,
    syntax: Syntax,
    expand: Callable[[str], tuple[str, str | None]],
    start: int = 0,
    end: int | None = None,
) -> list[Word]:
    """Split at unquoted spaces, as systemd and Compose do. `expand` also gives what is unknown."""
    token = r"""(?:\$\{[^}]*\}|"(?:[^"\\]|\\.)*"|'[^']*'|\\[^\n]|[^\s\\])+"""
    words = []
    for found in re.compile(token, re.S).finditer(text.value, start, end or len(text.value)):
        span = Span(text, *found.span(), syntax)
        expanded, unknown = expand(found[0])
        try:
            words += [Word(value, span, unknown=unknown) for value in shlex.split(expanded)]
        except ValueError:
            words.append(Word(expanded, span, unknown=found[0]))
    return words


def implied(*values: str) -> tuple[Word, ...]:
    return tuple(Word(value) for value in values)
