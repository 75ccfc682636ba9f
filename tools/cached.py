"""Keeps on disk the answers that are slow to work out and follow from their key alone."""

import hashlib
from collections.abc import Callable
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from typing import Any, TypeVar

from pydantic import TypeAdapter

from load_doctor.tools import home

T = TypeVar("T")
KEPT = 256
"""Of each kind. The oldest go first."""


def cached(
    kind: str,
    key: object,
    shape: Any,
    compute: Callable[[], T],
    worth_keeping: Callable[[T], object] = lambda found: True,
) -> T:
    """`shape` is the answer's type. The `repr` of `key` must hold all that the answer depends on,
    the `edition` of the code included."""
    stored: TypeAdapter[T] = TypeAdapter(shape)
    path = home.cache() / kind / f"{hashlib.sha256(repr(key).encode()).hexdigest()[:32]}.json"
    with suppress(OSError, ValueError):
        return stored.validate_json(path.read_bytes())
    found = compute()
    if worth_keeping(found):
        with suppress(OSError, ValueError):
            home.write_text(path, stored.dump_json(found).decode())
            for old in sorted(path.parent.glob("*.json"), key=edition)[:-KEPT]:
                old.unlink()
    return found


def edition(path: str | Path) -> int:
    """Changes when a source file is edited or installed again."""
    return Path(path).stat().st_ctime_ns


def library(name: str) -> int | None:
    """The `edition` of one of the doctor's own libraries, without importing it."""
    spec = find_spec(name)
    return edition(spec.origin) if spec and spec.origin else None
