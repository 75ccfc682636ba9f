"""What a shell would make of a word, as far as reading can tell."""

import codecs
import glob
import os
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace

from tree_sitter import Node

from load_doctor.tools.forms.launch import Launch
from load_doctor.tools.forms.text import Text
from load_doctor.tools.forms.words import UNQUOTED, Spot, Syntax, Word, shell_quote

_EXPANSIONS = ("simple_expansion", "expansion", "command_substitution", "arithmetic_expansion")
_PARAMETER = re.compile(r"(\w+|[@*])(\[[@*0]\])?(?:(:?[-=+?])(.*))?", re.S)
_PATH_TOOLS: dict[str, Callable[[str, str], str]] = {
    "dirname": lambda path, cwd: os.path.dirname(path) or ".",  # noqa: PTH120
    "basename": lambda path, cwd: path.rstrip("/").rpartition("/")[2],
    "realpath": lambda path, cwd: os.path.realpath(f"{cwd}/{path}" if path[:1] != "/" else path),
}
_PATH_TOOLS["readlink"] = _PATH_TOOLS["realpath"]
MAX_VALUE = 1 << 16


@dataclass
class Scope:
    """The variables of one shell. Those that it exports are in `launch`."""

    launch: Launch
    parameters: Sequence[Word] = ()
    variables: dict[str, list[Word]] = field(default_factory=dict)

    def copy(self) -> "Scope":
        return replace(self, variables=dict(self.variables))

    def get(self, name: str) -> list[Word] | None:
        if name in ("@", "*"):
            return list(self.parameters[1:])
        if name.isdecimal() or name == "BASH_SOURCE":
            index = int(name) if name.isdecimal() else 0
            return list(self.parameters[index : index + 1]) or None
        if name == "PWD":
            return [Word(self.launch.cwd)]
        if name in self.variables:
            return self.variables[name]
        word = self.launch.lookup(name)
        return [word] if word else None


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
        spot = Spot(self.text, node.start_byte, node.end_byte, Syntax(shell_quote))
        pieces = list(self._pieces([node], quoted=False))
        # `PATHS=/new:$PATHS` is written so whether or not the variable was set.
        own = (f"${own_name}", f"${{{own_name}}}")
        return _joined([p for p, _ in pieces if p.unknown not in own], spot)

    def _fields(self, nodes: list[Node], syntax: Syntax) -> list[Word]:
        spot = Spot(self.text, nodes[0].start_byte, nodes[-1].end_byte, syntax)
        whole = re.fullmatch(r'"?\$\{?(?:(@)|(\w+)\[@\])\}?"?', spot.written)
        if whole and (listed := self.scope.get(whole[1] or whole[2])) is not None:
            return listed
        pieces = list(self._pieces(nodes, quoted=False))
        word = _joined([piece for piece, _ in pieces], spot)
        splits = [piece for piece, split in pieces if split]
        if word.unknown:
            return [word]
        if len(splits) == len(pieces) and not word.value.strip():
            return []
        if any(re.search(r"\s", piece.value) for piece in splits):
            inner = word.as_text() if word.origin else None
            return [
                Word(found[0], Spot(inner, *found.span(), UNQUOTED) if inner else spot)
                for found in re.finditer(r"\S+", word.value)
            ]
        bare = re.sub(r"""'[^']*'|"[^"]*"|\$\{[^}]*\}""", "", spot.written)
        if "*" in bare and self.scope.launch.site is None:
            matches = sorted(glob.glob(word.value, root_dir=self.scope.launch.cwd))  # noqa: PTH207
            return [Word(match, spot) for match in matches] or [word]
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
            elif node.type in ("word", "number", "variable_name", "$", "==", "=", "test_operator"):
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
            return self._operand(node)
        if word is None:
            return unknown
        origin = listed[0].origin or listed[0].spot if listed and len(listed) == 1 else None
        return replace(word, origin=origin if self._used_once(name) else None)

    def _operand(self, node: Node) -> Word:
        operator = next(i for i, c in enumerate(node.children) if re.fullmatch(":?[-=+]", c.type))
        nodes = node.children[operator + 1 : -1]
        if not nodes:
            return Word("")
        spot = Spot(self.text, nodes[0].start_byte, nodes[-1].end_byte, UNQUOTED)
        word = _joined([piece for piece, _ in self._pieces(nodes, quoted=True)], spot)
        return replace(word, origin=word.origin or spot)

    def _used_once(self, name: str) -> bool:
        """Editing a variable is right only if nothing else depends on it."""
        use = re.compile(rf"\$\{{?{re.escape(name)}\b")
        aside = re.compile(rf"\s*(#|echo\b|printf\b|(export +)?{re.escape(name)}=)")
        lines = (line for line in self.text.value.splitlines() if not aside.match(line))
        return sum(len(use.findall(line)) for line in lines) <= 1

    def _output(self, nodes: Sequence[Node], cwd: str) -> str | None:
        """Of the few commands with which a script finds its own folder."""
        output = None
        for node in _commands(nodes):
            words = self.words(node.named_children, UNQUOTED) if node.type == "command" else []
            if not words or any(word.unknown for word in words):
                return None
            name, *rest = (word.value for word in words if not word.value.startswith("-"))
            if name == "cd" and rest:
                cwd = os.path.normpath(rest[0] if rest[0][:1] == "/" else f"{cwd}/{rest[0]}")
            elif name == "pwd":
                output = cwd
            elif name in _PATH_TOOLS and len(rest) == 1:
                output = _PATH_TOOLS[name](rest[0], cwd)
            else:
                return None
        return output


def _commands(nodes: Sequence[Node]) -> Iterator[Node]:
    for node in nodes:
        if node.type in ("list", "redirected_statement"):
            yield from _commands(node.named_children)
        elif node.type != "file_redirect":
            yield node


def _joined(pieces: Sequence[Word], spot: Spot | None, gap: str = "") -> Word:
    filled = [piece for piece in pieces if piece.value]
    value = gap.join(piece.value for piece in filled)
    unknown = next((piece.unknown for piece in pieces if piece.unknown), None)
    if len(value) > MAX_VALUE:
        value = unknown = "a very long value"
    return Word(value, spot, filled[0].origin if len(filled) == 1 else None, unknown)
