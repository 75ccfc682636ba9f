"""Evaluates expressions of a Python script without running it."""

import ast
import json
import operator
import os
import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePosixPath
from typing import Any, TypeGuard

from load_doctor.tools.host.gpu import read_gpus
from load_doctor.tools.launchers.launch import Launch
from load_doctor.tools.launchers.syntax.words import Word

MAX_STEPS = 300
_OPERATORS: dict[type, Callable[[Any, Any], Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: lambda a, b: (a + 0) * (b + 0),  # numbers only: a repeated string could fill memory
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
}
_FUNCTIONS: dict[str, Callable[..., Any]] = {
    "str": str,
    "int": int,
    "float": float,
    "dict": dict,
    "pathlib.Path": PurePosixPath,
    "os.path.join": os.path.join,
    "os.path.dirname": os.path.dirname,
    "os.path.expanduser": os.path.expanduser,
}


class Unknowable(Exception):
    """The value exists only when the script runs."""


@dataclass(frozen=True)
class Value:
    data: Any
    origin: ast.expr | Word | None = None
    """Where to change it: a literal that is used nowhere else, or a word of the command."""


class Values:
    def __init__(self, tree: ast.Module, path: str, launch: Launch, argv: Sequence[Word]) -> None:
        self.nodes, self.path, self.launch, self.argv = list(ast.walk(tree)), path, launch, argv
        self.steps = 0

    @cached_property
    def imports(self) -> dict[str, str]:
        names = {}
        for node in self.nodes:
            if isinstance(node, ast.Import | ast.ImportFrom):
                module = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
                for alias in node.names:
                    if alias.asname or module:
                        names[alias.asname or alias.name] = module + alias.name
        return names

    @cached_property
    def bindings(self) -> dict[str, list[ast.expr | None]]:
        """All that is ever assigned to each name. None is a binding that cannot be followed."""
        assigned = {
            id(target): node.value
            for node in self.nodes
            if isinstance(node, ast.Assign | ast.AnnAssign)
            for target in (node.targets if isinstance(node, ast.Assign) else [node.target])
        }
        found = defaultdict(list)
        for node in self.nodes:
            if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
                found[node.id].append(assigned.get(id(node)))
            elif isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store):
                found[ast.unparse(node)].append(assigned.get(id(node)))
            elif isinstance(node, ast.Subscript | ast.Attribute) and _alters(node):
                found[ast.unparse(node.value)].append(None)
            elif isinstance(node, ast.FunctionDef):
                for name, given in self._parameters(node):
                    found[name].append(given)
        return found

    @cached_property
    def _uses(self) -> dict[str, list[ast.Call | None]]:
        """Each mention of a name, as the call if it is called there."""
        calls = {id(node.func): node for node in self.nodes if isinstance(node, ast.Call)}
        found = defaultdict(list)
        for node in self.nodes:
            if isinstance(node, ast.Name):
                found[node.id].append(calls.get(id(node)))
        return found

    def _parameters(self, function: ast.FunctionDef) -> list[tuple[str, ast.expr | None]]:
        """Each parameter's argument, if the function is called in exactly one place."""
        uses = self._uses[function.name]
        calls = [call for call in uses if call]
        names = [argument.arg for argument in function.args.args]
        given: dict[str | None, ast.expr] = {}
        if len(uses) == len(calls) == 1 and all(k.arg for k in calls[0].keywords):
            given.update(zip(reversed(names), reversed(function.args.defaults), strict=False))
            given.update(zip(names, calls[0].args, strict=False))
            given.update((keyword.arg, keyword.value) for keyword in calls[0].keywords)
        every = [node.arg for node in ast.walk(function.args) if isinstance(node, ast.arg)]
        # Passing a variable on under its own name binds nothing new.
        return [(n, given.get(n)) for n in every if getattr(given.get(n), "id", None) != n]

    def dotted(self, node: ast.expr) -> str:
        """The full name of what is called, whatever it was imported as."""
        head, dot, rest = ast.unparse(node).partition(".")
        return self.imports.get(head, head) + dot + rest

    def bound(self, node: ast.expr) -> ast.expr:
        """The expression assigned to a name, if there is only one. Otherwise the node itself."""
        listed = self.bindings.get(ast.unparse(node), [])
        return listed[0] if len(listed) == 1 and listed[0] else node

    def of(self, node: ast.expr) -> Value:
        self.steps = 0
        try:
            return self._of(node)
        except (TypeError, ValueError, LookupError, ArithmeticError, RecursionError) as error:
            raise Unknowable from error

    def _of(self, node: ast.expr) -> Value:
        self.steps += 1
        if self.steps > MAX_STEPS:
            raise Unknowable
        match node:
            case ast.Name(id="__file__"):
                return Value(self.path)
            case ast.Name() | ast.Attribute() if self.bound(node) is not node:
                value = self._of(self.bound(node))
                return value if self._used_once(node) else Value(value.data)
            case ast.Attribute(value=owner, attr="parent"):
                return Value(PurePosixPath(self._of(owner).data).parent)
            case ast.Attribute(value=owner, attr=name) if self._is_arguments(owner):
                if ast.unparse(node) not in self.bindings:
                    return self._option(name)
            case ast.Attribute(attr=name) if self.dotted(node) == f"torch.{name}":
                return Value(name)
            case ast.Subscript(value=owner, slice=key):
                return self._item(owner, self._of(key).data)
            case ast.BinOp(left=left, op=op, right=right):
                return Value(_OPERATORS[type(op)](self._of(left).data, self._of(right).data))
            case ast.JoinedStr(values=parts):
                return Value("".join(str(self._of(part).data) for part in parts))
            case ast.FormattedValue(value=inner, conversion=-1, format_spec=None):
                return self._of(inner)
            case ast.Call():
                return self._call(node)
        return Value(ast.literal_eval(node), node)

    def _item(self, owner: ast.expr, key: Any) -> Value:
        if self.dotted(owner) == "sys.argv":
            return _given(self.argv[key])
        if self.dotted(owner) == "os.environ":
            return _given(self.launch.lookup(key))
        return Value(self._of(owner).data[key])

    def _call(self, node: ast.Call) -> Value:
        name = self.dotted(node.func)
        if isinstance(node.func, ast.Attribute) and node.func.attr in ("resolve", "absolute"):
            return Value(PurePosixPath(self.launch.cwd, self._of(node.func.value).data))
        given = [self._of(argument) for argument in node.args]
        if name in ("os.getenv", "os.environ.get"):
            word = self.launch.lookup(given[0].data)
            return _given(word) if word else [*given, Value(None)][1]
        if name == "os.path.abspath":
            return Value(str(PurePosixPath(self.launch.cwd, given[0].data)))
        if name == "torch.cuda.device_count" and self.launch.site is None:
            chosen = self.launch.lookup("CUDA_VISIBLE_DEVICES")
            if count := len(read_gpus(chosen.value if chosen else None).visible):
                return Value(count)
        named = {str(keyword.arg): self._of(keyword.value).data for keyword in node.keywords}
        result = _FUNCTIONS[name](*(value.data for value in given), **named)
        return Value(result, given[0].origin if len(given) == 1 and "." not in name else None)

    def _is_arguments(self, node: ast.expr) -> bool:
        call = self.bound(node)
        return isinstance(call, ast.Call) and ast.unparse(call).endswith(".parse_args()")

    def _option(self, name: str) -> Value:
        """An option of argparse: from the script's own command line, or its default."""
        position = 0
        for call in sorted((n for n in self.nodes if _declares_option(n)), key=lambda n: n.lineno):
            flags = [self._of(argument).data for argument in call.args]
            named = {keyword.arg: keyword.value for keyword in call.keywords}
            main = next((flag for flag in flags if flag.startswith("--")), flags[0])
            position += not main.startswith("-")
            destination = self._of(named["dest"]).data if "dest" in named else main.lstrip("-")
            if destination.replace("-", "_") != name:
                continue
            if "action" in named or "nargs" in named:
                sets = {"store_true": True, "store_false": False}[self._of(named["action"]).data]
                return Value(sets == any(word.value in flags for word in self.argv))
            if not main.startswith("-"):
                leading = self.argv[1 : position + 1]
                return _given(
                    None if any(w.value[:1] == "-" for w in leading) else self.argv[position]
                )
            for index, word in reversed(list(enumerate(self.argv))):
                flag, equals, inline = word.value.partition("=")
                if flag in flags:
                    return _given(
                        Word(inline, unknown=word.unknown) if equals else self.argv[index + 1]
                    )
            if "required" in named:
                break
            return self._of(named["default"]) if "default" in named else Value(None)
        raise Unknowable

    def _used_once(self, node: ast.expr) -> bool:
        printed = {id(n) for c in self.nodes if _calls(c, "print") for n in ast.walk(c)}
        name = ast.unparse(node)
        uses = [
            n
            for n in self.nodes
            if isinstance(n, ast.Name | ast.Attribute) and isinstance(n.ctx, ast.Load)
            if type(n) is type(node) and id(n) not in printed and ast.unparse(n) == name
        ]
        return len(uses) == 1


def _alters(node: ast.Subscript | ast.Attribute) -> bool:
    if isinstance(node, ast.Subscript):
        return not isinstance(node.ctx, ast.Load)
    return node.attr in ("update", "pop", "setdefault")


def _calls(node: ast.AST, name: str) -> bool:
    return isinstance(node, ast.Call) and ast.unparse(node.func).rpartition(".")[2] == name


def _declares_option(node: ast.AST) -> TypeGuard[ast.Call]:
    return _calls(node, "add_argument")


def _given(word: Word | None) -> Value:
    if word is None or word.unknown:
        raise Unknowable
    return Value(word.value, word)


def as_words(data: Any) -> list[str]:
    """A keyword's value as the engine's command line would spell it."""
    if isinstance(data, dict):
        return [json.dumps(data, default=str)]
    return [str(item) for item in data] if isinstance(data, list | tuple | set) else [str(data)]


def literal(value: str, like: str = "") -> str:
    """The reverse: a word of the command line as Python."""
    if re.fullmatch(r"-?(0|[1-9]\d*)(\.\d+)?", value) and like[:1] not in ("'", '"'):
        return value
    if value.startswith("{"):
        with suppress(ValueError):
            return repr(json.loads(value))
    return repr(value) if like[:1] == "'" else json.dumps(value, ensure_ascii=False)
