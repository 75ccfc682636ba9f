"""Replacements for flags that an engine has removed or never had."""

from collections.abc import Mapping
from dataclasses import dataclass


@dataclass(frozen=True)
class Successor:
    why: str
    words: tuple[str, ...] = ()
    """`{}` stands for the old value. No words: the flag is dropped."""
    values: Mapping[str, tuple[str, ...]] | None = None
    """Words for particular values, where they differ."""
    changes_behaviour: bool = False
    by_hand: bool = False
    """The replacement depends on a config that is not available, so it is only advised."""


def borrowed(origin: str, **flags: str) -> dict[str, Successor]:
    """Each keyword is the other engine's flag, and its value is what this one takes."""
    return {
        f"--{old.replace('_', '-')}": Successor(f"it is {origin}'s flag", tuple(new.split()))
        for old, new in flags.items()
    }


def dropped(why: str, *flags: str) -> dict[str, Successor]:
    return dict.fromkeys(flags, Successor(why))


def renamed(*words: str) -> Successor:
    return Successor("it was replaced", words)
