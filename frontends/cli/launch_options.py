"""The arguments that `check` and `fix` share."""

import shlex
from typing import Annotated, TypeVar

import typer

from load_doctor.tools.command import Command
from load_doctor.tools.errors import DoctorError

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
Keeps = Annotated[
    list[str] | None,
    typer.Option("--keep", metavar="context,port,gpus,dtype", help="Rule these trade-offs out."),
]


def command_of(words: list[str] | None) -> Command:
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
