"""Command lines that other engines' parsers take and llama.cpp's refuses."""

from collections.abc import Iterator

from load_doctor.tools.engines.base import Conflict
from load_doctor.tools.engines.parsed import ParsedCommand


def conflicts(call: ParsedCommand) -> Iterator[Conflict]:
    for argument in call.arguments:
        joined = argument.typed and argument.values and argument.end - argument.start == 1
        if joined and argument.flag and argument.flag.takes != "none":
            yield Conflict(
                f"llama.cpp does not read {argument.typed}=VALUE as a flag and its value",
                f"Put a space after {argument.typed}",
                add=(argument.typed, *argument.values),
            )
