"""Extracts a regex's required substrings, a prefilter that avoids compiling most signatures."""

from importlib import import_module
from typing import Any

# The standard library has no public regex parser, and no type stubs for its private one.
_parser = import_module("re._parser")


def needed_literals(pattern: str) -> list[str]:
    """Lower-case strings of which every match contains one, or `[""]` if there are none."""
    return _needed(_parser.parse(pattern))


def _needed(sequence: Any) -> list[str]:
    choices, run = [], ""
    for op, argument in sequence:
        if op is _parser.LITERAL and argument < 128:
            run += chr(argument).lower()
            continue
        choices.append([run])
        run = ""
        if op is _parser.SUBPATTERN:
            choices.append(_needed(argument[-1]))
        elif op is _parser.BRANCH:
            choices.append([text for branch in argument[1] for text in _needed(branch)])
    return max([*choices, [run]], key=lambda texts: min(map(len, texts)))
