"""Lists where one source file uses other modules, and the `if` conditions around each use."""

import ast
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

Condition = tuple[str, bool]
"""An identifier, and whether it is set where the use is reached."""
Conditions = frozenset[Condition]

_PREDICATE = re.compile(r"_?(?:is|has|use|uses|should|can)_\w+|\w+_enabled")
_VARIABLE = re.compile(r"[A-Z][A-Z0-9]+(?:_[A-Z0-9]+)+")
_UNSET = (None, False, "none", "null", "", 0)


@dataclass
class FileGuards:
    uses: list[tuple[str, Conditions]] = field(default_factory=list)
    """The dotted name that is called, with the conditions under which it is."""
    aliases: dict[str, set[Condition]] = field(default_factory=lambda: defaultdict(set))
    """Names that are assigned a condition, as `use_x = config.enable_x` does."""
    predicates: dict[str, set[Condition]] = field(default_factory=lambda: defaultdict(set))
    """Functions such as `is_x_enabled`, with the conditions that they return."""
    implied: set[tuple[str, str]] = field(default_factory=set)
    """Pairs (a, b) from `if a: b = True`."""
    defaults: dict[str, bool | None] = field(default_factory=dict)
    """The declared default of each boolean. None: the engine decides when it starts."""
    choices: dict[str, list[str]] = field(default_factory=dict)
    """The values of each `Literal` alias, and the member names of each enum."""


def guards_of(source: str | bytes, package: str) -> FileGuards:
    """`package` is the dotted name of the folder that holds the file."""
    return _Walker(package).read(ast.parse(source))


def conditions(test: ast.expr, truth: bool = True) -> Iterator[Condition]:
    """What follows if `test` is `truth`. The terms of `or` count like those of `and`."""
    match test:
        case ast.UnaryOp(ast.Not(), operand):
            yield from conditions(operand, not truth)
        case ast.BoolOp(_, values):
            for value in values:
                yield from conditions(value, truth)
        case ast.Compare(left, [op], [right]):
            unset = isinstance(right, ast.Constant) and right.value in _UNSET
            unset |= (
                isinstance(right, ast.Constant) and right.value == 1 and right.value is not True
            )
            equal = isinstance(op, ast.Is | ast.Eq | ast.In | ast.LtE)
            if unset or equal == truth:
                yield from conditions(left, truth != equal if unset else True)
        case ast.Call(function, arguments):
            yield from conditions(function, truth)
            for argument in arguments[:1]:
                if isinstance(argument, ast.Constant) and _VARIABLE.fullmatch(str(argument.value)):
                    yield str(argument.value), truth
        case ast.Attribute(value, name):
            yield name, truth
            if truth or name == "get":
                yield from conditions(value, truth)
        case ast.Name(name):
            yield name, truth
        case ast.NamedExpr(_, value) | ast.IfExp(value, _, ast.Constant(None)):
            yield from conditions(value, truth)


class _Walker:
    def __init__(self, package: str) -> None:
        self._package = package
        self._found = FileGuards()
        self._imports: dict[str, str] = {}
        self._calls: list[tuple[str, str, Conditions]] = []
        self._function = ""

    def read(self, tree: ast.Module) -> FileGuards:
        self._block(tree.body, frozenset())
        # A private method inherits the conditions that all of its callers in this file share.
        shared: dict[str, Conditions] = {}
        for _, called, guards in self._calls:
            name = called.removeprefix("self.")
            shared[name] = shared.get(name, guards) & guards
        for function, called, guards in self._calls:
            head, _, rest = called.partition(".")
            if head in self._imports:
                target = f"{self._imports[head]}.{rest}".rstrip(".")
                self._found.uses.append((target, guards | shared.get(function, frozenset())))
        return self._found

    def _block(self, body: Sequence[ast.AST], guards: Conditions) -> None:
        for node in body:
            self._node(node, guards)
            if isinstance(node, ast.If) and isinstance(node.body[-1], ast.Return | ast.Continue):
                guards = guards.union(conditions(node.test, False))

    def _node(self, node: ast.AST, guards: Conditions) -> None:
        match node:
            case ast.ImportFrom(module, names, level):
                parents = self._package.split(".")
                base = parents[: len(parents) + 1 - level] if level else []
                for alias in names:
                    dotted = ".".join([*base, *filter(None, [module]), alias.name])
                    self._imports[alias.asname or alias.name] = dotted
            case ast.If(test, body, orelse) | ast.IfExp(test, body, orelse):
                self._node(test, guards)
                for branch, truth in ((body, True), (orelse, False)):
                    inner = guards.union(conditions(test, truth))
                    self._block(branch if isinstance(branch, list) else [branch], inner)
            case ast.FunctionDef() | ast.AsyncFunctionDef():
                outer, self._function = self._function, node.name
                self._block(node.body, guards)
                self._function = outer
            case ast.Name() | ast.Constant():
                pass
            case _:
                self._note(node, guards)
                self._block(list(ast.iter_child_nodes(node)), guards)

    def _note(self, node: ast.AST, guards: Conditions) -> None:
        found = self._found
        match node:
            case ast.Call(function) if called := _dotted(function):
                self._calls.append((self._function, called, guards))
            case ast.Return(ast.expr() as value) if _PREDICATE.fullmatch(self._function):
                found.predicates[self._function].update(conditions(value))
            case ast.AnnAssign(ast.Name(name), kind, ast.Constant(bool() | None as default)):
                if "bool" in ast.unparse(kind):
                    found.defaults.setdefault(name, default)
            case ast.Assign([ast.Name(name)], ast.Call(ast.Name("EnvBool"), [ast.Constant(on)])):
                found.defaults[name] = bool(on)
            case ast.Assign([ast.Name(name)], ast.Subscript(ast.Name("Literal"), ast.Tuple(items))):
                found.choices[name] = [str(i.value) for i in items if isinstance(i, ast.Constant)]
            case ast.ClassDef(name, bases, _, body) if any("Enum" in _dotted(b) for b in bases):
                members = (_dotted(m.targets[0]) for m in body if isinstance(m, ast.Assign))
                found.choices[name] = list(members)
            case ast.Assign([ast.Attribute(_, name)], ast.Constant(True)):
                found.implied.update((guard, name) for guard, truth in guards if truth)
            case ast.Assign([ast.Name(name) | ast.Attribute(_, name)], value):
                if not isinstance(value, ast.Call) or _PREDICATE.search(_dotted(value.func)):
                    found.aliases[name].update(conditions(value))


def _dotted(node: ast.expr) -> str:
    if isinstance(node, ast.Attribute):
        owner = _dotted(node.value)
        return owner and f"{owner}.{node.attr}"
    return node.id if isinstance(node, ast.Name) else ""
