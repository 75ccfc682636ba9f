"""Commands that a Python program builds for another process, as a list or as a string."""

import ast
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from load_doctor.tools.domain.findings import Location
from load_doctor.tools.engines.arguments import is_flag
from load_doctor.tools.launchers.launch import Launch
from load_doctor.tools.launchers.partial.excerpts import commands_in
from load_doctor.tools.launchers.python.values import Unknowable, Values
from load_doctor.tools.launchers.syntax.words import Word

_VERBS = ("serve", "run", "create")
_RUNS = re.compile(r"(?i).*(run|popen|system|call|check_output|exec|launch|shell|split)\w*")


def launches(values: Values, outside: Launch, path: Path) -> Iterator[Launch]:
    for line, words in _commands(values):
        launch = outside.in_part(f"what the program adds to the command on line {line}")
        where = Location(path=str(path), line=line)
        yield replace(launch, words=tuple(words), location=where)


def _commands(values: Values) -> Iterator[tuple[int, list[Word]]]:
    starts = {id(node.left) for node in values.nodes if isinstance(node, ast.BinOp)}
    for node in values.nodes:
        if not isinstance(node, ast.stmt | ast.expr):
            continue
        if id(node) not in starts and len(items := _items(values, node)) > 1:
            first, *rest = (_word(values, item) for item in items)
            if any(is_flag(word.value) or word.value in _VERBS for word in rest):
                program = [first] if first.unknown else map(Word, first.value.split())
                yield node.lineno, [*program, *rest]
        elif text := _command_line(node):
            for _, words in commands_in(_word(values, text).value):
                yield text.lineno, words


def _items(values: Values, node: ast.AST) -> list[ast.expr]:
    """The items of a list, with those of the lists that are added to it."""
    if isinstance(node, ast.BinOp) and (start := _items(values, node.left)):
        added = values.bound(node.right)
        return [*start, *(added.elts if isinstance(added, ast.List) else [node.right])]
    return list(node.elts) if isinstance(node, ast.List | ast.Tuple) else []


def _command_line(node: ast.AST) -> ast.expr | None:
    """A string that is assigned, returned or run, unlike a message or a docstring."""
    given = None
    if isinstance(node, ast.Assign | ast.AnnAssign | ast.Return):
        given = node.value
    elif isinstance(node, ast.Call) and node.args and _RUNS.fullmatch(ast.unparse(node.func)):
        given = node.args[0]
    # As in `"...".format(x).split()` and `"..." + x`.
    while isinstance(given, ast.Call | ast.Attribute | ast.BinOp):
        given = next(child for child in ast.iter_child_nodes(given) if isinstance(child, ast.expr))
    return given if isinstance(given, ast.Constant | ast.JoinedStr) else None


def _word(values: Values, node: ast.expr) -> Word:
    if isinstance(node, ast.JoinedStr):
        parts = [_word(values, part) for part in node.values]
        unknown = next((part.unknown for part in parts if part.unknown), None)
        return Word("".join(part.value for part in parts), unknown=unknown)
    try:
        if (data := values.of(node).data) is not None:
            return Word(str(data))
    except Unknowable:
        pass
    written = ast.unparse(node.value if isinstance(node, ast.FormattedValue) else node)
    name = ".".join(re.findall(r"\w+", written.removeprefix("str("))[:4])
    return Word(f"${{{name}}}", unknown=written[:60])
