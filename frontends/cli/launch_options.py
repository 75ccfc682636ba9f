"""The arguments that `check` and `fix` share."""

import shlex
from pathlib import Path
from typing import Annotated, TypeVar

import typer

from load_doctor.tools.domain.command import Command
from load_doctor.tools.domain.errors import DoctorError

T = TypeVar("T", bound=str)
PASS_THROUGH = {"allow_interspersed_args": False}
Words = Annotated[
    list[str] | None,
    typer.Argument(metavar="-- COMMAND", help="The engine's command.", show_default=False),
]
Origin = Annotated[
    str | None,
    typer.Option(
        metavar="OWNER/NAME", help="The Hub repository that the folder was downloaded from."
    ),
]
Yes = Annotated[
    bool, typer.Option("--yes", "-y", help="Approve safe changes and trade-offs beforehand.")
]
Allows = Annotated[
    list[str] | None,
    typer.Option(
        metavar="packages,source,remote-code,loss",
        help="Approve these kinds, which --yes does not.",
    ),
]
Untrained = Annotated[
    bool, typer.Option("--untrained", help="Random test weights: let the output be nonsense.")
]
Keeps = Annotated[
    list[str] | None,
    typer.Option("--keep", metavar="context,port,gpus,dtype", help="Rule these trade-offs out."),
]


File = Annotated[
    str | None,
    typer.Option(
        "--file",
        "-f",
        metavar="FILE[:LINE]",
        help="A script, unit, Compose file or manifest that holds the launch.",
    ),
]


def command_of(words: list[str] | None, file: str | None = None) -> Command:
    """The command to examine. With `file`, the words are passed to that file as arguments."""
    if file:
        if not any(Path(name).is_file() for name in (file, file.rpartition(":")[0])):
            raise DoctorError(f"{file} is not a file")
        return Command(argv=[file if "/" in file else f"./{file}", *(words or [])])
    if not words:
        raise DoctorError("give the engine's command after --, as in: -- vllm serve ./model")
    if len(words) == 1 and " " in words[0]:
        try:
            words = shlex.split(words[0].replace("\\\n", " "))
        except ValueError as error:
            raise DoctorError(f"the command cannot be read: {error}") from error
    return Command(argv=words)


def chosen(flag: str, given: list[str] | None, allowed: tuple[T, ...]) -> list[T]:
    names = [name.strip() for value in given or [] for name in value.split(",") if name.strip()]
    if unknown := [name for name in names if name not in allowed]:
        raise DoctorError(f"{flag} takes {', '.join(allowed)}, not {unknown[0]!r}")
    return [name for name in allowed if name in names]
