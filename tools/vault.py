"""The secrets that a command can see. Stored state holds references to them, resolved at launch."""

import os
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import pairwise
from typing import Any

from load_doctor.tools.domain.command import Command
from load_doctor.tools.secrets import MASK, has_secret, printable, secrets_in

_REFERENCE = "\u27e8secret:{}\u27e9"
_OLD_REFERENCE = "\u27e8secret {}\u27e9"
"""Release 0.1.0 took more words for secrets, so its numbers mean other values."""
_DISTINCTIVE = 6
"""A shorter secret is masked only as a whole word, or it would match inside other words."""
_SCRIPT = re.compile(r"\s-|\sserve\b|[;&|]\s")
_PLACEHOLDER = re.compile(r"[a-zA-Z]{,7}")
"""A key such as `ollama`, which clients need to be set, and which is also an ordinary word."""


def _exported() -> dict[str, str]:
    """The secrets in the doctor's own environment, which the engine inherits and may print."""
    return {
        f"{name} {number}": secret
        for name, value in os.environ.items()
        for number, secret in enumerate(_of_variable(name, value))
        if len(secret) >= _DISTINCTIVE and not _PLACEHOLDER.fullmatch(secret)
    }


@lru_cache(maxsize=1024)
def _of_variable(name: str, value: str) -> list[str]:
    if not printable(f"{name}={value}").startswith((f"{name}={MASK}", f'{name}="{MASK}')):
        return secrets_in(value)
    # A log is masked line by line, and vLLM prints the keys of a list one by one.
    parts = [part for part in re.split(r"[\s,]+", value) if len(part) >= 16 and part != value]
    return [value, *parts]


def _of_words(argv: list[str]) -> Iterator[str]:
    flag = ""
    for before, word in pairwise(["", *argv]):
        if word.startswith("-"):
            flag = ""
        elif re.fullmatch(r"--?[\w-]+", before) and has_secret(f"{before} x1"):
            flag = before
        name, equals, value = word.partition("=")
        if flag:
            yield word
            # Only --api-key takes several values.
            flag = flag if re.search("api.?key", flag) else ""
        elif equals and re.fullmatch(r"[\w-]+", name) and not _SCRIPT.search(value):
            yield from _of_variable(name, value)
        else:
            yield from secrets_in(word)


@dataclass(frozen=True, repr=False)
class Vault:
    values: tuple[str, ...] = ()
    """Those of the command, referred to by their position."""
    exported: dict[str, str] = field(default_factory=_exported)
    """Referred to by name, since a run may be resumed in another environment."""
    command: Command | None = None

    @classmethod
    def of(cls, command: Command) -> "Vault":
        found = {s for name, v in command.env.items() if v for s in _of_variable(name, v)}
        found.update(_of_words(command.argv))
        # A value that is also part of a path or a flag is no secret, and the command needs it.
        typed = " ".join([command.cwd, command.shell()])
        exported = {name: value for name, value in _exported().items() if value not in typed}
        return cls(
            tuple(sorted(filter(None, found), key=lambda v: (-len(v), v))), exported, command
        )

    @property
    def _secrets(self) -> list[tuple[int | str, str]]:
        return sorted([*enumerate(self.values), *self.exported.items()], key=lambda s: -len(s[1]))

    def concealed(self, data: Any) -> Any:
        return _each_text(data, lambda text: self._replace(text, _REFERENCE))

    def revealed(self, data: Any) -> Any:
        def reveal(text: str) -> str:
            for key, value in self._secrets:
                text = text.replace(_REFERENCE.format(key), value)
            if self.command and _OLD_REFERENCE.partition("{")[0] in text:
                for number, value in enumerate(_as_first_released(self.command)):
                    text = text.replace(_OLD_REFERENCE.format(number), value)
            return text

        return _each_text(data, reveal)

    def masked(self, data: Any) -> Any:
        """JSON data with secrets masked, safe to print, store or send."""
        return _each_text(data, lambda text: printable(self._replace(text, MASK)))

    def _replace(self, text: str, mark: str) -> str:
        for key, value in self._secrets:
            if len(value) >= _DISTINCTIVE:
                text = text.replace(value, mark.format(key))
            elif value in text:
                words = (_without(value, word, mark.format(key)) for word in text.split(" "))
                text = " ".join(words)
        return text


def _as_first_released(command: Command) -> list[str]:
    """The values behind the references in a run of release 0.1.0, in its order."""
    found = {v for name, v in command.env.items() if v and has_secret(f"{name}={v}")}
    named = False
    for before, word in pairwise(["", *command.argv]):
        named = not word.startswith("-") and (named or has_secret(f"{before} x1"))
        if named or has_secret(word):
            found.add(word if named else word.partition("=")[2] or word)
    return sorted(filter(None, found), key=lambda value: (-len(value), value))


def _without(short: str, word: str, mark: str) -> str:
    is_assigned = word.endswith(f"={short}") and has_secret(word)
    return word.removesuffix(short) + mark if word == short or is_assigned else word


def _each_text(data: Any, change: Callable[[str], str]) -> Any:
    if isinstance(data, str):
        return change(data)
    if isinstance(data, dict):
        return {key: _each_text(value, change) for key, value in data.items()}
    return [_each_text(item, change) for item in data] if isinstance(data, list) else data
