"""Shell word expansion, evaluated without running anything."""

import codecs
import glob
import os
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from functools import lru_cache
from operator import add, floordiv, mul, sub

from tree_sitter import Node

from load_doctor.tools.launchers.shell.scope import Scope
from load_doctor.tools.launchers.syntax.text import Text
from load_doctor.tools.launchers.syntax.words import UNQUOTED, Span, Syntax, Word, shell_quote

_EXPANSIONS = ("simple_expansion", "expansion", "command_substitution", "arithmetic_expansion")
_LITERALS = ("word", "number", "variable_name", "$", "==", "=", "test_operator", "extglob_pattern")
_PARAMETER = re.compile(r"(\w+|[@*])(\[[@*0]\])?(?:(:?[-=+?]|##?|%%?)(.*))?", re.S)
_PATH_TOOLS: dict[str, Callable[[str, str], str]] = {
    "dirname": lambda path, cwd: os.path.dirname(path) or ".",  # noqa: PTH120
    "basename": lambda path, cwd: path.rstrip("/").rpartition("/")[2],
    "realpath": lambda path, cwd: os.path.realpath(f"{cwd}/{path}" if path[:1] != "/" else path),
}
_PATH_TOOLS["readlink"] = _PATH_TOOLS["realpath"]
_ARITHMETIC: dict[str, Callable[[int, int], int]] = {"+": add, "-": sub, "*": mul, "/": floordiv}
MAX_VALUE = 1 << 16


@dataclass(frozen=True)
class Expander:
    text: Text
    scope: Scope

    def source(self, node: Node) -> str:
        return self.text.value[node.start_byte : node.end_byte]

    def words(self, nodes: Sequence[Node], syntax: Syntax) -> list[Word]:
        groups: list[list[Node]] = []
        for node in nodes:
            gap = self.text.value[groups[-1][-1].end_byte : node.start_byte] if groups else " "
            # The grammar ends a word at an escaped space that follows a variable.
            if re.fullmatch(r"(\\ )*", gap):
                groups[-1].append(node)
            else:
                groups.append([node])
        return [word for group in groups for word in self._fields(group, syntax)]

    def value(self, node: Node, own_name: str = "") -> Word:
        """The right side of an assignment, which is not split."""
        span = Span(self.text, node.start_byte, node.end_byte, Syntax(shell_quote))
        pieces = list(self._pieces([node], quoted=False))
        # In `PATHS=/new:$PATHS`, an unset PATHS is normal and expands to nothing.
        own = (f"${own_name}", f"${{{own_name}}}")
        return _joined([p for p, _ in pieces if p.unknown not in own], span)

    def _fields(self, nodes: list[Node], syntax: Syntax) -> list[Word]:
        span = Span(self.text, nodes[0].start_byte, nodes[-1].end_byte, syntax)
        if later := re.fullmatch(r'"?\$\{@:([1-9])\}"?', span.written):
            return list(self.scope.parameters[int(later[1]) :])
        whole = re.fullmatch(r'"?\$\{?(?:(@)|(\w+)\[@\])\}?"?', span.written)
        if whole and (listed := self.scope.get(whole[1] or whole[2])) is not None:
            return listed
        pieces = list(self._pieces(nodes, quoted=False))
        word = _joined([piece for piece, _ in pieces], span)
        splits = [piece for piece, split in pieces if split]
        if word.unknown:
            # A whole command in one variable is split even if parts of it are unknown.
            if (
                not len(pieces) == len(splits) == 1
                or " " not in word.value
                or word.value[0] in "$`"
            ):
                return [word]
            return [
                Word(part, span, unknown=word.unknown if re.search("[$`()]", part) else None)
                for part in word.value.split()
            ]
        if len(splits) == len(pieces) and not word.value.strip():
            return []
        if any(re.search(r"\s", piece.value) for piece in splits):
            inner = word.as_text() if word.origin else None
            return [
                Word(found[0], Span(inner, *found.span(), UNQUOTED) if inner else span)
                for found in re.finditer(r"\S+", word.value)
            ]
        bare = re.sub(r"""'[^']*'|"[^"]*"|\$\{[^}]*\}""", "", span.written)
        if "*" in bare and self.scope.launch.site is None:
            matches = sorted(glob.glob(word.value, root_dir=self.scope.launch.cwd))  # noqa: PTH207
            return [Word(match, span) for match in matches] or [word]
        return [word]

    def _pieces(self, nodes: Sequence[Node], quoted: bool) -> Iterator[tuple[Word, bool]]:
        """Each part of a word, and whether the shell splits it at spaces."""
        for index, node in enumerate(nodes):
            if index and nodes[index - 1].end_byte < node.start_byte:
                yield Word(" " * ((node.start_byte - nodes[index - 1].end_byte) // 2)), False
            source = self.source(node)
            if node.type in ("concatenation", "command_name"):
                yield from self._pieces(node.children, quoted)
            elif node.type == "string":
                yield from self._string(node)
            elif node.type == "raw_string":
                yield Word(source[1:-1]), False
            elif node.type == "ansi_c_string" and source.isascii():
                yield Word(codecs.decode(source[2:-1], "unicode_escape", "replace")), False
            elif node.type in _EXPANSIONS:
                yield self._expansion(node), not quoted
            elif node.type in _LITERALS:
                home = self.scope.get("HOME") if re.match("~(/|$)", source) and not index else None
                plain = re.sub(r"\\(.)", r"\1", source.replace("\\\n", ""))
                yield Word(home[0].value + plain[1:] if home else plain), False
            else:
                yield Word(source, unknown=source), False

    def _string(self, node: Node) -> Iterator[tuple[Word, bool]]:
        def literal(start: int, end: int) -> Word:
            written = self.text.value[start:end].replace("\\\n", "")
            return Word(re.sub(r'\\(["\\$`])', r"\1", written))

        done = node.start_byte + 1
        for child in node.children:
            if child.type in _EXPANSIONS:
                # The grammar counts spaces before a dollar sign as part of the expansion.
                start = child.end_byte - len(self.source(child).lstrip())
                yield literal(done, start), False
                yield self._expansion(child), False
                done = child.end_byte
        yield literal(done, node.end_byte - 1), False

    def _expansion(self, node: Node) -> Word:
        source = self.source(node).lstrip()
        unknown = Word(source, unknown=source)
        if node.type == "command_substitution":
            output = self._output(node.named_children, self.scope.launch.cwd)
            return Word(output) if output is not None else unknown
        if node.type == "arithmetic_expansion":
            result = self._number(node)
            return unknown if result is None else Word(str(result))
        found = _PARAMETER.fullmatch(source[2:-1] if source.startswith("${") else source[1:])
        if found is None:
            return unknown
        name, operator = found[1], found[3] or ""
        listed = self.scope.get(name)
        word = _joined(listed, None, " ") if listed is not None else None
        is_set = word is not None and bool(word.value or not operator.startswith(":"))
        if operator[-1:] == "+" and not is_set:
            return Word("")
        if operator[-1:] == "+" or (operator[-1:] in ("-", "=") and not is_set):
            given = self._operand(node)
            if operator.endswith("="):
                self.scope.bind(name, [given])
            return given if _used_once(self.text, name) else replace(given, origin=None)
        if word is None:
            return unknown
        if operator[:1] in ("#", "%"):
            plain = (
                not word.unknown and not re.search("[$`'\"]", found[4]) and len(word.value) < 4096
            )
            return Word(_trimmed(word.value, operator, found[4])) if plain else unknown
        origin = listed[0].origin or listed[0].span if listed and len(listed) == 1 else None
        return replace(word, origin=origin if _used_once(self.text, name) else None)

    def _operand(self, node: Node) -> Word:
        operator = next(i for i, c in enumerate(node.children) if re.fullmatch(":?[-=+]", c.type))
        nodes = node.children[operator + 1 : -1]
        if not nodes:
            return Word("")
        span = Span(self.text, nodes[0].start_byte, nodes[-1].end_byte, UNQUOTED)
        word = _joined([piece for piece, _ in self._pieces(nodes, quoted=True)], span)
        return replace(word, origin=word.origin or span)

    def _number(self, node: Node) -> int | None:
        if (
            node.type in ("arithmetic_expansion", "parenthesized_expression")
            and node.named_child_count == 1
        ):
            return self._number(node.named_children[0])
        if node.type == "binary_expression":
            left, right = (self._number(side) for side in (node.children[0], node.children[-1]))
            apply = _ARITHMETIC.get(node.children[1].type)
            return apply(left, right) if apply and left is not None and right else None
        name = self.source(node).strip("${}")
        [word, *_] = [Word(name)] if node.type == "number" else self.scope.get(name) or [Word("")]
        return int(word.value) if re.fullmatch(r"0|[1-9]\d{0,17}", word.value) else None

    def holds(self, test: Node) -> bool | None:
        """Evaluates `[ -z X ]`, `[ -n X ]`, `[ X = Y ]` and `[ X != Y ]`. Otherwise None."""
        inner = (
            test.named_children[0] if test.type == "test_command" and test.named_children else None
        )
        parts = inner.children if inner else []
        sign = self.source(parts[-2]) if len(parts) in (2, 3) else ""
        if sign not in ("-z", "-n", "=", "==", "!="):
            return None
        sides = []
        for node in (*parts[:-2], parts[-1]):
            word, name = self.value(node), re.fullmatch(r'"?\$\{?(\w+)\}?"?', self.source(node))
            unset = name and self.scope.get(name[1]) is None and not self.scope.launch.unknown
            if not unset and (word.unknown or "*" in word.value):
                return None
            sides.append("" if unset else word.value)
        return (sides[0] == [*sides, ""][1]) == (sign in ("-z", "=", "=="))

    def _output(self, nodes: Sequence[Node], cwd: str) -> str | None:
        """Evaluates the commands that scripts use to find their own folder."""
        output = None
        for node in _commands(nodes):
            words = self.words(node.named_children, UNQUOTED) if node.type == "command" else []
            if not words or any(word.unknown for word in words):
                return None
            name, *rest = [w.value for w in words if not w.value.startswith("-")] or [""]
            if name == "cd" and rest:
                cwd = os.path.normpath(rest[0] if rest[0][:1] == "/" else f"{cwd}/{rest[0]}")
            elif name == "pwd":
                output = cwd
            elif name in _PATH_TOOLS and len(rest) == 1:
                output = _PATH_TOOLS[name](rest[0], cwd)
            else:
                return None
        return output


@lru_cache(256)
def _used_once(text: Text, name: str) -> bool:
    """Editing a variable is right only if nothing else depends on it."""
    use = re.compile(rf"\$\{{?{re.escape(name)}\b")
    aside = re.compile(
        rf"\s*(#|echo\b|printf\b|: |(if +)?\[\[? +-[zn] |(export +)?{re.escape(name)}=)"
    )
    return (
        sum(len(use.findall(line)) for line in text.value.splitlines() if not aside.match(line))
        <= 1
    )


def _trimmed(value: str, operator: str, pattern: str) -> str:
    """Prefix and suffix removal: `${X#p}`, `${X##p}`, `${X%p}` and `${X%%p}`."""
    lengths = range(len(value) + 1)
    for length in reversed(lengths) if len(operator) == 2 else lengths:
        at = length if "#" in operator else len(value) - length
        cut, kept = (value[:at], value[at:])[:: 1 if "#" in operator else -1]
        if fnmatchcase(cut, pattern):
            return kept
    return value


def _commands(nodes: Sequence[Node]) -> Iterator[Node]:
    for node in nodes:
        if node.type in ("list", "redirected_statement"):
            yield from _commands(node.named_children)
        elif node.type != "file_redirect":
            yield node


def _joined(pieces: Sequence[Word], span: Span | None, gap: str = "") -> Word:
    filled = [piece for piece in pieces if piece.value]
    value = gap.join(piece.value for piece in filled)
    unknown = next((piece.unknown for piece in pieces if piece.unknown), None)
    if len(value) > MAX_VALUE:
        value = unknown = "a very long value"
    origin = filled[-1].origin if filled else None
    if origin and len(filled) == 2 and re.fullmatch(r"--[\w-]+=", flag := filled[0].value):
        quote = origin.syntax.quote
        syntax = replace(origin.syntax, quote=lambda new, like: quote(new.removeprefix(flag), like))
        return Word(value, span, replace(origin, syntax=syntax), unknown)
    return Word(value, span, origin if len(filled) == 1 else None, unknown)
