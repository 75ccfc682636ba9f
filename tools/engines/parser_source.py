"""Reads from a parser class's source which markers it looks for, without importing it."""

import ast
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from pydantic import BaseModel

from load_doctor.tools.domain.markers import markers_in

# These modules serve every format, so their strings say nothing about any one parser.
_SHARED = re.compile(r"utils|abstract|abs_|structural_tag|base_format|protocol|streaming|manager")
_OWN = re.compile(r"parser|reasoning|function_call")


class ParserFormat(BaseModel, frozen=True):
    class_name: str
    markers: list[str] = []
    tokens: list[str] = []
    """Tokens that its constructor demands of the tokenizer."""
    lineage: list[str] = []
    """Its own class and the parser classes that it extends."""


@dataclass(frozen=True)
class _Definition:
    module: str
    node: ast.AST


@dataclass
class ParserSource:
    site: Path
    """The folder that holds the engine's package."""
    _modules: dict[str, dict[str, _Definition | tuple[str, str]]] = field(default_factory=dict)

    def format_of(self, module: str, name: str) -> ParserFormat:
        lineage = list(self._lineage(self._find(module, name)))
        members = {k: v for each in reversed(lineage) for k, v in _members(each).items()}
        texts, seen = list[str](), {id(each.node) for each in lineage}
        for member in members.values():
            texts += self._strings(member, seen)
        tokens = [
            text
            for each in lineage
            for wanted in _demanded(each.node)
            if (text := self._constant(_Definition(each.module, wanted), members))
        ]
        names = [each.node.name for each in lineage if isinstance(each.node, ast.ClassDef)]
        markers = sorted(markers_in("\0".join(f"{text} " for text in texts)))
        return ParserFormat(class_name=name, markers=markers, tokens=tokens, lineage=names)

    def _find(self, module: str, name: str, depth: int = 0) -> _Definition | None:
        if module not in self._modules:
            self._modules[module] = dict(self._read(module))
        found = self._modules[module].get(name)
        if isinstance(found, tuple):
            return self._find(*found, depth + 1) if depth < 8 else None
        return found

    def _read(self, module: str) -> Iterator[tuple[str, _Definition | tuple[str, str]]]:
        body: list[ast.stmt] = []
        if _OWN.search(module) and not _SHARED.search(module):
            with suppress(OSError, SyntaxError, ValueError):
                body = ast.parse((self.site / f"{module.replace('.', '/')}.py").read_bytes()).body
        for node in body:
            if isinstance(node, ast.ImportFrom):
                package = module.split(".")[: -node.level] if node.level else []
                origin = ".".join([*package, node.module or ""])
                yield from ((a.asname or a.name, (origin, a.name)) for a in node.names)
            else:
                yield from ((name, _Definition(module, value)) for name, value in _bound(node))

    def _lineage(self, found: _Definition | None, depth: int = 0) -> Iterator[_Definition]:
        """A class and its bases. A class that a factory makes counts as the factory's argument."""
        if found is None or depth > 8:
            return
        node = found.node
        if isinstance(node, ast.ClassDef):
            yield found
        parents = node.bases if isinstance(node, ast.ClassDef) else getattr(node, "args", [node])
        for parent in parents if isinstance(parents, list) else ():
            if isinstance(parent, ast.Name):
                yield from self._lineage(self._find(found.module, parent.id), depth + 1)

    def _strings(self, start: _Definition, seen: set[int]) -> Iterator[str]:
        """The string constants of a definition, and of all that it refers to."""
        pending = [start.node]
        while pending:
            node = pending.pop()
            if isinstance(node, ast.Constant) and isinstance(node.value, str):
                yield node.value
            elif isinstance(node, ast.Attribute) and ast.unparse(node.value) == "SpecialTokens":
                # mistral_common's enum, whose member begin_think is the token [THINK].
                yield f"[{re.sub('^(begin|end)_', '', node.attr).upper()}]"
            elif isinstance(node, ast.Name):
                found = self._find(start.module, node.id)
                if found and id(found.node) not in seen:
                    seen.add(id(found.node))
                    yield from self._strings(found, seen)
            elif not _is_prose(node):
                pending += ast.iter_child_nodes(node)

    def _constant(self, found: _Definition | None, members: dict[str, _Definition]) -> str | None:
        for _ in range(8):
            match found and found.node:
                case ast.Constant(value=str(text)):
                    return text
                case ast.Attribute(attr=name):
                    found = members.get(name)
                case ast.Name(id=name) if found:
                    found = self._find(found.module, name)
                case ast.FunctionDef(body=[*_, ast.Return(value=ast.expr() as value)]) if found:
                    found = _Definition(found.module, value)
        return None


def _bound(node: ast.AST) -> Iterator[tuple[str, ast.AST]]:
    """The names and attributes that a statement defines, each with its value."""
    if isinstance(node, ast.ClassDef | ast.FunctionDef):
        yield node.name, node
    elif isinstance(node, ast.Assign | ast.AnnAssign) and node.value:
        for target in node.targets if isinstance(node, ast.Assign) else [node.target]:
            for each in target.elts if isinstance(target, ast.Tuple) else [target]:
                yield ast.unparse(each).removeprefix("self."), node.value


def _members(found: _Definition) -> dict[str, _Definition]:
    """A class's methods and attributes. The constructor is split up, so that a subclass that
    assigns another marker to an attribute hides the marker of its base."""
    members = {}
    for node in getattr(found.node, "body", ()):
        is_constructor = getattr(node, "name", None) == "__init__"
        for statement in [node.args, *node.body] if is_constructor else [node]:
            for name, value in list(_bound(statement)) or [(str(id(statement)), statement)]:
                members[name] = _Definition(found.module, value)
    return members


def _is_prose(node: ast.AST) -> bool:
    """Docstrings, log lines and error messages."""
    if isinstance(node, ast.Expr):
        called = ast.unparse(node.value.func) if isinstance(node.value, ast.Call) else ""
        return isinstance(node.value, ast.Constant) or called.startswith("logger.")
    return isinstance(node, ast.Raise)


def _demanded(node: ast.AST) -> Iterator[ast.expr]:
    """Each TOKEN of `x = vocab.get(TOKEN)` in a constructor that raises `if x is None`."""
    for method in getattr(node, "body", ()):
        body = method.body if getattr(method, "name", None) == "__init__" else []
        values = {name: value for step in reversed(body) for name, value in _bound(step)}
        for guard in (
            s for s in body if isinstance(s, ast.If) and isinstance(s.body[0], ast.Raise)
        ):
            for condition in ast.unparse(guard.test).split(" or "):
                match = re.fullmatch(r"(?:self\.)?(\w+) is None", condition)
                value = values.get(match[1]) if match else None
                if isinstance(value, ast.Call) and ast.unparse(value.func).endswith("vocab.get"):
                    yield value.args[0]
