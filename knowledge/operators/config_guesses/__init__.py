"""Candidate corrections of a config, for `reconcile_config` to rehearse."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from load_doctor.knowledge.operators.config import CONFIG


class Guess(NamedTuple):
    values: Mapping[str, Any]
    remove: Sequence[str] = ()
    cost: str = ""
    """What is assumed or lost. Empty if the model certainly stays the same."""
    file: str = CONFIG


def flattened(data: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """Every value under its dotted name, sections included."""
    for key, value in data.items():
        if "." not in key:
            yield prefix + key, value
            if isinstance(value, dict) and prefix.count(".") < 3:
                yield from flattened(value, f"{prefix}{key}.")


def resized(values: list[Any], length: int) -> list[Any] | None:
    """A per-layer list at another length, if it is a pattern that repeats."""
    periods = (n for n in range(1, len(values) // 2 + 1) if values[n:] == values[:-n])
    period = next(periods, 1 if len(values) == 1 else 0)
    return (values[:period] * length)[:length] if period else None
