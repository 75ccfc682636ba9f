"""The secrets in a command. Stored state holds references to them, resolved at launch."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from load_doctor.tools.domain.command import Command
from load_doctor.tools.secrets import MASK, has_secret, printable

_REFERENCE = "\u27e8secret {}\u27e9"
_DISTINCTIVE = 6
"""A shorter secret is masked only as a whole word, or it would match inside other words."""


@dataclass(frozen=True, repr=False)
class Vault:
    values: tuple[str, ...] = ()

    @classmethod
    def of(cls, command: Command) -> "Vault":
        found = [v for name, v in command.env.items() if v and has_secret(f"{name}={v}")]
        named = False
        for before, word in pairwise(["", *command.argv]):
            # A flag such as --api-key takes several values.
            named = not word.startswith("-") and (named or has_secret(f"{before} x1"))
            if named:
                found.append(word)
            elif has_secret(word):
                found.append(word.partition("=")[2] or word)
        return cls(tuple(sorted(filter(None, set(found)), key=lambda v: (-len(v), v))))

    def concealed(self, data: Any) -> Any:
        return _each_text(data, lambda text: self._replace(text, _REFERENCE))

    def revealed(self, data: Any) -> Any:
        def reveal(text: str) -> str:
            for number, value in enumerate(self.values):
                text = text.replace(_REFERENCE.format(number), value)
            return text

        return _each_text(data, reveal)

    def masked(self, data: Any) -> Any:
        """JSON data with secrets masked, safe to print, store or send."""
        return _each_text(data, lambda text: printable(self._replace(text, MASK)))

    def _replace(self, text: str, mark: str) -> str:
        for number, value in enumerate(self.values):
            if len(value) >= _DISTINCTIVE:
                text = text.replace(value, mark.format(number))
            elif value in text:
                words = text.split(" ")
                text = " ".join(mark.format(number) if w == value else w for w in words)
        return text


def _each_text(data: Any, change: Callable[[str], str]) -> Any:
    if isinstance(data, str):
        return change(data)
    if isinstance(data, dict):
        return {key: _each_text(value, change) for key, value in data.items()}
    return [_each_text(item, change) for item in data] if isinstance(data, list) else data
