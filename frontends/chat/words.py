"""Classifies a message as a slash command, an engine command, a log, or free text."""

import re
import shlex
from collections.abc import Iterable, Iterator
from contextlib import suppress
from os.path import expanduser

from load_doctor.tools.domain.command import Command
from load_doctor.tools.domain.errors import DoctorError
from load_doctor.tools.domain.report import Report
from load_doctor.tools.engines.catalog import engine_of
from load_doctor.tools.engines.invocation import without_assignments

COMMANDS = {
    "/log": ("FILE", "Explain a log. You can also paste one."),
    "/check": ("COMMAND", "Say whether a command will load, without launching it."),
    "/fix": ("COMMAND", "Repair it and relaunch. Without COMMAND, the last one."),
    "/plan": ("MODEL", "Say on what it fits. Takes the flags of `doctor plan`."),
    "/model": ("NAME [URL]", "Ask another language model, or `none`. Alone, it lists them."),
    "/undo": ("", "Take back the last repair of this conversation."),
    "/forget": ("", "Drop the conditions that you have set."),
    "/help": ("", "Show this."),
    "/quit": ("", "Leave. So does Ctrl-D."),
}
_SLASHED = re.compile(r"(/[a-z]+)(?:\s+(.*))?", re.DOTALL)
_WRAPPERS = ("docker", "podman", "uv", "conda", "sudo", "nohup", "numactl", "taskset", "srun")
_LONGEST_COMMAND = 20_000


def slash_command(text: str) -> tuple[str, str] | None:
    found = _SLASHED.fullmatch(text)
    return (found[1], found[2] or "") if found else None


def command_in(text: str) -> Command:
    try:
        words = shlex.split(text.replace("\\\n", " ").removeprefix("$ ").removeprefix("-- "))
    except ValueError as error:
        raise DoctorError(f"the command cannot be read: {error}") from error
    # The command does not go through a shell, so `~` is expanded here.
    return Command(argv=list(map(expanduser, words)))


def pasted_command(text: str) -> Command | None:
    """The engine command, if the message contains nothing else."""
    if "\n" in text.replace("\\\n", " ") or len(text) > _LONGEST_COMMAND:
        return None
    with suppress(DoctorError):
        command = command_in(text)
        bare = without_assignments(command)
        engine = engine_of(bare)
        found = engine.syntax.find(bare.argv) if engine else None
        if found and (found[0] == 0 or bare.argv[0] in _WRAPPERS):
            return command
        if bare.argv[:2] in (["docker", "run"], ["podman", "run"]):
            return command
    return None


def is_log(report: Report) -> bool:
    lines = report.text.count("\n") + 1
    return lines > 5 or (report.error is not None and (lines > 1 or bool(report.error.type)))


def piped_messages(lines: Iterable[str]) -> Iterator[str]:
    """Split piped input: each slash command is one message, as is the text between two of them."""
    held: list[str] = []
    for line in lines:
        continued = bool(held) and held[-1].endswith("\\")
        after_command = bool(held) and _is_command(held[0])
        if held and not continued and (after_command or _is_command(line)):
            yield "\n".join(held)
            held = []
        held.append(line)
    yield "\n".join(held)


def _is_command(line: str) -> bool:
    return line.strip().partition(" ")[0] in COMMANDS
