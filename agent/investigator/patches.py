"""Patches that hide a fault instead of mending it, told from the syntax tree before and after."""

import ast
import re
from collections import Counter
from collections.abc import Callable, Iterator
from typing import TypeVar

from load_doctor.knowledge.models.leftovers import is_leftover
from load_doctor.tools.apply.source import patched
from load_doctor.tools.domain.change import PatchSource
from load_doctor.tools.domain.errors import DoctorError
from load_doctor.tools.facts import Facts

N = TypeVar("N", bound=ast.AST)
_LOGGING = re.compile(r"(print|(\w+\.)*(logger|logging|log|warnings)\.\w+)\(")
_LENIENT = re.compile(
    r"strict\s*=\s*False|suppress\(|ignore_mismatched|skip_(prefixes|substrs)|ignore_unexpected"
)


def check(change: PatchSource, facts: Facts) -> None:
    _, old, new = patched(change, facts.environment)
    before, after = ast.parse(old), ast.parse(new)

    def fresh(nodes: Callable[[ast.AST], Iterator[N]]) -> list[N]:
        return _added(nodes(before), nodes(after))

    work = [statement for statement in fresh(_simple) if not _is_idle(statement)]
    if _count_checks(after) < _count_checks(before) and not work:
        raise DoctorError("the patch only removes a check; mend what the check complains of")
    if len(list(_unreachable(after))) > len(list(_unreachable(before))) or fresh(_constant_tests):
        raise DoctorError("the patch switches code off; mend what that code complains of")
    if fresh(_swallowing):
        raise DoctorError("the patch swallows an error; mend its cause")
    weights = [name for name in facts.checkpoint.tensors if not is_leftover(name)]
    skipped = [_strings(test) for test in fresh(_skips)]
    if len(_LENIENT.findall(change.new)) > len(_LENIENT.findall(change.old)):
        skipped.append([text.value for text in fresh(_texts) if isinstance(text.value, str)])
    for names in skipped:
        if not names or any(part in weight for part in names for weight in weights):
            raise DoctorError("the patch skips tensors that may be weights; name the leftovers")


def _added(before: Iterator[N], after: Iterator[N]) -> list[N]:
    spare, added = Counter(map(ast.dump, before)), []
    for node in after:
        spare[ast.dump(node)] -= 1
        if spare[ast.dump(node)] < 0:
            added.append(node)
    return added


def _simple(tree: ast.AST) -> Iterator[ast.stmt]:
    return (n for n in ast.walk(tree) if isinstance(n, ast.stmt) and not hasattr(n, "body"))


def _texts(tree: ast.AST) -> Iterator[ast.Constant]:
    return (n for n in ast.walk(tree) if isinstance(n, ast.Constant))


def _count_checks(tree: ast.AST) -> int:
    return sum(isinstance(node, ast.Raise | ast.Assert) for node in ast.walk(tree))


def _is_idle(statement: ast.stmt) -> bool:
    """Whether it computes nothing: it leaves, logs, or names a value."""
    if isinstance(statement, ast.Return | ast.Expr | ast.Assign):
        trivial = isinstance(statement.value, ast.Constant | ast.Name | None)
        return trivial or _LOGGING.match(ast.unparse(statement)) is not None
    return isinstance(statement, ast.Pass | ast.Continue | ast.Break | ast.Import | ast.ImportFrom)


def _leaves(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.Return | ast.Continue | ast.Break)


def _unreachable(tree: ast.AST) -> Iterator[ast.stmt]:
    for node in ast.walk(tree):
        for block in (getattr(node, "body", None), getattr(node, "orelse", None)):
            yield from filter(_leaves, block[:-1]) if isinstance(block, list) else ()


def _constant_tests(tree: ast.AST) -> Iterator[ast.expr]:
    def is_constant(test: ast.expr) -> bool:
        if isinstance(test, ast.BoolOp):
            return any(map(is_constant, test.values))
        return not any(isinstance(node, ast.Name) for node in ast.walk(test))

    tests = (node.test for node in ast.walk(tree) if isinstance(node, ast.If | ast.Assert))
    return filter(is_constant, tests)


def _swallowing(tree: ast.AST) -> Iterator[ast.ExceptHandler]:
    """An optional import is the one error that may be passed over."""
    for node in ast.walk(tree):
        if isinstance(node, ast.ExceptHandler) and all(map(_is_idle, node.body)):
            caught = ast.unparse(node.type) if node.type else ""
            if caught not in ("ImportError", "ModuleNotFoundError"):
                yield node


def _skips(tree: ast.AST) -> Iterator[ast.expr]:
    """In code that loads weights, the conditions under which it passes one by."""
    for function in ast.walk(tree):
        if isinstance(function, ast.FunctionDef) and re.search("load|weight", function.name):
            for node in ast.walk(function):
                if isinstance(node, ast.If) and _leaves(node.body[-1]):
                    yield from [node.test] * all(map(_is_idle, node.body))
                elif isinstance(node, ast.comprehension):
                    yield from node.ifs


def _strings(test: ast.expr) -> list[str]:
    """The names that a condition is limited to; none if it may hold for any name."""
    if isinstance(test, ast.BoolOp):
        parts = [_strings(value) for value in test.values]
        limited = isinstance(test.op, ast.And) or all(parts)
        return [text for part in parts for text in part] if limited else []
    if any(isinstance(node, ast.Not | ast.NotIn | ast.NotEq) for node in ast.walk(test)):
        return []
    return [text.value for text in _texts(test) if isinstance(text.value, str)]
