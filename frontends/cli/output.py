"""Results go to standard output, and everything else to standard error."""

from collections.abc import Iterable
from typing import Annotated

import typer

from load_doctor.agent.result import Result
from load_doctor.tools.domain.findings import Finding
from load_doctor.tools.secrets import printable

Json = Annotated[bool, typer.Option("--json", help="Print the result as one JSON object.")]


def notice(text: str) -> None:
    typer.echo(printable(text), err=True)


def print_result(result: Result, as_json: bool, seen: Iterable[Finding] = ()) -> None:
    if as_json:
        typer.echo(result.model_dump_json())
        return
    from load_doctor.render import terminal

    terminal.show(terminal.console(), terminal.result_parts(result, seen))
