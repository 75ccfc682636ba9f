"""Files of `NAME=value` lines. Docker, Compose and systemd each read them differently."""

import re

from load_doctor.tools.launchers.launch import Variable
from load_doctor.tools.launchers.syntax.interpolation import Lookup, interpolate, traced
from load_doctor.tools.launchers.syntax.text import Text
from load_doctor.tools.launchers.syntax.words import UNQUOTED, Span, Syntax, Word, shell_quote

_QUOTED = r""""(?:[^"\\]|\\[\s\S])*"|'[^']*'"""
_DOCKER = re.compile(r"^[ \t]*(\w+)(?:=(.*))?$", re.M)
_COMPOSE = re.compile(
    rf"^[ \t]*(?:export +)?(\w+)[ \t]*[=:][ \t]*({_QUOTED}|.*?)[ \t]*(?:(?<=[ \"'])#.*)?$", re.M
)
_SYSTEMD = re.compile(rf"^[ \t]*(\w+)[ \t]*=[ \t]*({_QUOTED}|(?:\\[\s\S]|.)*?)[ \t]*$", re.M)
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r", "$": "$$", '"': '"', "\\": "\\"}
_SYNTAX = Syntax(shell_quote)


def docker_env_file(text: Text, outside: Lookup) -> dict[str, Variable]:
    """A value is the rest of its line, quotes included. A bare name is passed through."""
    env = {}
    for found in _DOCKER.finditer(text.value):
        given = Word(found[2] or "", Span(text, *found.span(2), UNQUOTED))
        env[found[1]] = _variable(text, found, outside(found[1]) if found[2] is None else given)
    return env


def compose_env_file(text: Text, outside: Lookup) -> dict[str, Variable]:
    """Quotes and trailing comments are dropped, and variables expand except in single quotes."""
    env: dict[str, Variable] = {}

    def lookup(name: str) -> Word | None:
        return outside(name) or env.get(name, Variable(None)).word

    for found in _COMPOSE.finditer(text.value):
        quote, value = _unquoted(found[2])
        if quote == '"':
            value = re.sub(r"\\(.)", lambda escape: _ESCAPES.get(escape[1], escape[0]), value)
        word = Word(value, Span(text, *found.span(2), _SYNTAX))
        if quote != "'":
            expanded, unknown = interpolate(value, lookup)
            word = Word(expanded, word.span, unknown=unknown)
            word = traced(word, value, lookup, text)
        env[found[1]] = _variable(text, found, word)
    return env


def systemd_env_file(text: Text) -> dict[str, Variable]:
    """A backslash continues a line. Nothing expands, and there are no trailing comments."""
    env = {}
    for found in _SYSTEMD.finditer(text.value):
        quote, value = _unquoted(found[2])
        if quote != "'":
            escape = r'\\\n|\\(["\\`$])' if quote else r"\\\n|\\(.)"
            value = re.sub(escape, r"\1", value)
        env[found[1]] = _variable(text, found, Word(value, Span(text, *found.span(2), _SYNTAX)))
    return env


def _unquoted(written: str) -> tuple[str, str]:
    return (written[0], written[1:-1]) if re.fullmatch(_QUOTED, written) else ("", written)


def _variable(text: Text, line: re.Match[str], word: Word | None) -> Variable:
    return Variable(word, Span(text, *line.span(), _SYNTAX).removal)
