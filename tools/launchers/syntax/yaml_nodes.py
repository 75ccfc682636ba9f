"""YAML that can be read by key and added to, with the rest of the file left as it is."""

import io
import json
import re
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache, reduce
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError
from ruamel.yaml.nodes import MappingNode, ScalarNode, SequenceNode

from load_doctor.tools.domain.errors import DoctorError
from load_doctor.tools.domain.findings import Location
from load_doctor.tools.launchers.syntax.text import Edit, Text, Unfollowed
from load_doctor.tools.launchers.syntax.words import Span, Syntax, Word, double_quote

MAX_NODES = 100_000
# What YAML 1.1, which Kubernetes and PyYAML follow, would not read as a string.
_NOT_TEXT = re.compile(r"[-+]?[\d._:]+(e[-+]?\d+)?|y|n|yes|no|true|false|on|off|null|0x\w+", re.I)


def quote(value: str, like: str = "") -> str:
    """A YAML string, quoted like the value that it replaces."""
    if like[:1] == "'" and "\n" not in value:
        return "'" + value.replace("'", "''") + "'"
    plain = re.fullmatch(r"(-{0,2}[\w/.])([\w/.=+@-]|:(?=\S))*", value) and like[:1] != '"'
    return value if plain and not _NOT_TEXT.fullmatch(value) else double_quote(value)


def scalar(value: str, like: str = "") -> str:
    """As `quote`, but a number stays a number unless it replaces a quoted one."""
    is_number = re.fullmatch(r"-?(0|[1-9]\d*)(\.\d+)?", value)
    return value if is_number and like[:1] not in ("'", '"') else quote(value, like)


BLOCK_LIST = Syntax(quote, separator=None)
FLOW_LIST = Syntax(quote, ", ", ",")


@lru_cache(maxsize=8)
def _composed(value: str) -> tuple[Any, ...]:
    """Several readers look at one file before it is known whose it is."""
    # YAML allows a tab before a comment or a line's end, and this parser does not.
    value = re.sub(r"(?m)(?<![ \t])[ \t]+(?=#|$)", lambda found: " " * len(found[0]), value)
    return tuple(YAML(typ="safe", pure=True).compose_all(value))


@lru_cache(maxsize=1 << 14)
def _merged(mapping: Any) -> dict[str, tuple[Any, Any]]:
    entries: dict[str, tuple[Any, Any]] = {}
    seen, pending = set(), [mapping]
    while pending:
        node = pending.pop()
        if isinstance(node, MappingNode) and id(node) not in seen:
            seen.add(id(node))
            for key, value in node.value:
                if key.value == "<<":
                    pending += reversed(value.value) if isinstance(value, SequenceNode) else [value]
                elif isinstance(key, ScalarNode):
                    entries.setdefault(key.value, (key, value))
    return entries


def documents(text: Text) -> list["Yaml"]:
    name = text.path.name if text.path else "the file"
    try:
        return [Yaml(text, node) for node in _composed(text.value)]
    except (YAMLError, RecursionError) as error:
        if "{{" in text.value:
            raise Unfollowed(f"{name} is a template; render it first") from error
        mark = getattr(error, "problem_mark", None)
        where = f" on line {mark.line + 1}" if mark else ""
        problem = getattr(error, "problem", None) or "unreadable characters or nesting"
        raise DoctorError(f"{name} is not valid YAML{where}: {problem}") from error


@dataclass(frozen=True)
class Yaml:
    text: Text
    node: Any = None
    """None where a key is absent, so that look-ups chain."""

    def __bool__(self) -> bool:
        return self.node is not None and not self.node.tag.endswith(":null")

    def __getitem__(self, key: str) -> "Yaml":
        return Yaml(self.text, self._entries().get(key, (None, None))[1])

    def __iter__(self) -> Iterator["Yaml"]:
        return (Yaml(self.text, node) for node in (self.node.value if self.is_list else ()))

    @property
    def is_list(self) -> bool:
        return isinstance(self.node, SequenceNode)

    @property
    def is_mapping(self) -> bool:
        return isinstance(self.node, MappingNode) and not self._is_placeholder

    @property
    def _is_placeholder(self) -> bool:
        """A template's `{{ name }}` is also valid YAML: a mapping whose key is a mapping."""
        return isinstance(self.node, MappingNode) and self.text.value.startswith("{{", self.start)

    @property
    def value(self) -> str:
        if self._is_placeholder:
            return self.span().written
        return str(self.node.value) if self and isinstance(self.node, ScalarNode) else ""

    @property
    def start(self) -> int:
        return int(self.node.start_mark.index)

    @property
    def end(self) -> int:
        """The end of its last value. The parser's end mark would include trailing comments."""
        node = self.node
        if isinstance(node, ScalarNode) or node.flow_style:
            return len(self.text.value[: node.end_mark.index].rstrip())
        key, value = node.value[-1] if isinstance(node, MappingNode) else (node, node.value[-1])
        if value.start_mark.index <= key.start_mark.index:
            alias = re.compile(r"\*\S+").search(self.text.value, key.start_mark.index)
            return alias.end() if alias else int(node.end_mark.index)
        return Yaml(self.text, value).end

    @property
    def location(self) -> Location:
        return Location(path=str(self.text.path), line=self.text.line(self.start))

    def at(self, path: str) -> "Yaml":
        """The value at a dotted path."""
        return reduce(Yaml.__getitem__, path.split("."), self)

    def number(self) -> int | None:
        return int(self.value) if re.fullmatch(r"[0-9]{1,9}", self.value) else None

    def walk(self) -> Iterator[tuple[tuple["Yaml", ...], "Yaml", "Yaml"]]:
        """Each value below this one, as its ancestors, its key and itself. Items have no key."""
        seen = {id(self.node)}
        pending: list[tuple[Yaml, ...]] = [(self,)]
        while pending:
            chain, below = pending.pop(), []
            for key, child in chain[-1].pairs() or [(Yaml(self.text), item) for item in chain[-1]]:
                # Aliases can repeat a node any number of times.
                if id(child.node) not in seen:
                    seen.add(id(child.node))
                    yield chain, key, child
                    below.append((*chain, child))
            pending += reversed(below)

    def pairs(self) -> list[tuple["Yaml", "Yaml"]]:
        """Its own pairs, then those that `<<` merges in."""
        return [(Yaml(self.text, k), Yaml(self.text, v)) for k, v in self._entries().values()]

    def _entries(self) -> dict[str, tuple[Any, Any]]:
        return _merged(self.node) if self.is_mapping else {}

    def data(self) -> Any:
        budget = iter(range(MAX_NODES))

        def plain(item: Yaml, depth: int) -> Any:
            if next(budget, None) is None or depth > 50:
                raise DoctorError("the YAML file expands to too many values")
            if item.is_mapping:
                return {key.value: plain(value, depth + 1) for key, value in item.pairs()}
            if item.is_list:
                return [plain(child, depth + 1) for child in item]
            if item.value.lower() in ("yes", "no", "on", "off") and item.node.style is None:
                return item.value.lower() in ("yes", "on")
            typed = item.node.tag.endswith((":int", ":float", ":bool", ":null"))
            return YAML(typ="safe", pure=True).load(item.node.value) if typed else item.value

        return plain(self, 0)

    def span(self, syntax: Syntax = BLOCK_LIST) -> Span:
        return Span(self.text, self.start, self.end, syntax)

    def word(self) -> Word:
        return Word(self.value, self.span())

    def words(self) -> list[Word]:
        syntax = FLOW_LIST if self.is_list and self.node.flow_style else BLOCK_LIST
        return [Word(item.value, item.span(syntax)) for item in self]

    def put(self, keys: Sequence[str], value: Any) -> Edit:
        """Set a nested key of this mapping, adding the keys that it lacks."""
        child = self[keys[0]]
        if keys[1:] and child.is_mapping:
            return child.put(keys[1:], value)
        for key in reversed(keys[1:]):
            value = {key: value}
        if child.node is None:
            return self._add({keys[0]: value})
        spelt = quote(value) if isinstance(value, str) else json.dumps(value)
        if child:
            return self.text.edit(child.start, child.end, spelt)
        return self.text.edit(
            min(child.start, child.end), child.end, " " * (child.start >= child.end) + spelt
        )

    def replaced(self, value: str) -> Edit:
        return self.span(Syntax(scalar)).set(value)

    def extend(self, path: str, items: list[Any] | dict[str, Any]) -> Edit:
        """Add to the list or the mapping at a dotted path."""
        present = self.at(path)
        if present.is_list or present.is_mapping:
            return present._add(items)
        return self.put(path.split("."), items)

    def _add(self, items: list[Any] | dict[str, Any]) -> Edit:
        value = self.text.value
        if self.node.flow_style:
            at = len(value[: self.end - 1].rstrip())
            gap = "" if value[at - 1] in "[{" else " " if value[at - 1] == "," else ", "
            return self.text.edit(at, at, gap + json.dumps(items)[1:-1])
        first = self.node.value[0][0] if self.is_mapping else self.node.value[0]
        before = self.text.around(first.start_mark.index, 0)[0]
        column = len(before) if self.is_mapping else before.rfind("-")
        writer, out = YAML(typ="safe", pure=True), io.StringIO()
        writer.default_flow_style, writer.width, writer.version = False, 10_000, (1, 1)
        writer.sort_base_mapping_type_on_output = False  # type: ignore[assignment]
        writer.indent(mapping=2, sequence=4, offset=2)
        writer.dump(items, out)
        lines = textwrap.dedent(out.getvalue().partition("---\n")[2]).splitlines()
        at = self.end + len(self.text.around(0, self.end)[1])
        return self.text.edit(at, at, "".join(f"\n{' ' * column}{line}" for line in lines))
