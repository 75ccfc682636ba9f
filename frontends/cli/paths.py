"""Lets `--file` take several paths, as a shell's glob or a pre-commit hook gives them."""

import os
from pathlib import Path
from typing import Any

from typer.core import TyperCommand

_FILE = ("--file", "-f")


class ManyFiles(TyperCommand):
    """Before `--`, a path gets a `--file` of its own. Other words are the command, as ever."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        valued = {name for p in self.params if not getattr(p, "is_flag", True) for name in p.opts}
        words, files, rest = list[str](), list[str](), list(args)
        while rest and rest[0] != "--":
            if rest[0].startswith("-"):
                taken = rest[: 1 + (rest[0] in valued)]
                name, _, value = "=".join(taken).partition("=")
                files += [value] if name in _FILE else []
            elif "--allow-empty" in words or _is_path(rest[0], files):
                rest.insert(0, "--file")
                continue
            else:
                break
            words, rest = [*words, *taken], rest[len(taken) :]
        return super().parse_args(ctx, [*words, *rest])


def _is_path(word: str, files: list[str]) -> bool:
    """After one plain file, a word may instead be that script's argument, such as its model."""
    from load_doctor.tools.launchers.discovery import is_launch_kind, is_pattern

    if not files:
        looks_like_one = " " not in word and (word.endswith("/") or is_pattern(word))
        return looks_like_one or os.path.isdir(word)  # noqa: PTH112
    if len(files) > 1 or os.path.isdir(files[0]) or is_pattern(files[0]):  # noqa: PTH112
        return True
    return os.path.isfile(word) and is_launch_kind(Path(word))  # noqa: PTH113
