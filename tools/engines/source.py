"""Reading an engine's Python source without running it. An unreadable file reads as empty."""

import ast
import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any


def text(path: Path) -> str:
    with suppress(OSError):
        return path.read_text("utf-8", "replace")
    return ""


def parsed(path: Path) -> ast.Module:
    with suppress(SyntaxError, ValueError):
        return ast.parse(text(path))
    return ast.Module([], [])


def found(pattern: str, paths: Iterable[Path]) -> list[str]:
    """Every distinct match in those files, sorted."""
    return sorted({match for path in paths for match in re.findall(pattern, text(path))})


def constants(module: ast.Module) -> dict[str, Any]:
    """The module's names that are bound to plain literals."""
    named = {}
    for node in module.body:
        if isinstance(node, ast.Assign | ast.AnnAssign) and node.value:
            target = node.targets[0] if isinstance(node, ast.Assign) else node.target
            with suppress(ValueError, TypeError):
                named[ast.unparse(target)] = ast.literal_eval(node.value)
    return named


def scalar(node: ast.expr | None) -> str | None:
    """A literal number, string or boolean, as text."""
    with suppress(ValueError, TypeError):
        value = ast.literal_eval(node) if node else None
        if isinstance(value, float) and value.is_integer():
            value = int(value)
        return str(value) if isinstance(value, int | float | str) else None
    return None
