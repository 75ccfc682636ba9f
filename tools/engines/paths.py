"""Replaces a path wherever the flags of a command name it."""

import json

from load_doctor.tools.engines.arguments import Argument
from load_doctor.tools.engines.invocation import Invocation


def repointed(call: Invocation, path: str, new: str | None) -> tuple[list[str], list[str]]:
    """The flags that name a path, and their words with that path replaced or left out."""
    arguments = [a for a in call.arguments if a.typed and a is not call.argument("model")]
    flags = {a.name for a in arguments if any(_naming(item, path) for item in _items(call, a))}
    # A flag may be repeated, and a change replaces all its uses.
    used, words = [a for a in arguments if a.name in flags], list[str]()
    for argument in used:
        items = []
        for item in _items(call, argument):
            if not _naming(item, path):
                items.append(item)
            elif new:
                old, meant = map(json.dumps, (path, new)) if "{" in item else (path, new)
                items.append(meant.join(item.rsplit(old, 1)))
        items = [",".join(items)] if items and call.engine.loader.uses_ggml else items
        words += [argument.typed, *items] if items else []
    return [argument.typed for argument in used], words


def _naming(word: str, path: str) -> bool:
    """Whether a word is PATH, NAME=PATH, PATH:SCALE or JSON that holds the path."""
    return (
        path in (word, word.partition("=")[2], word.rpartition(":")[0]) or json.dumps(path) in word
    )


def _items(call: Invocation, argument: Argument) -> list[str]:
    listed = call.engine.loader.uses_ggml and argument.values
    return argument.values[0].split(",") if listed else list(argument.values)
