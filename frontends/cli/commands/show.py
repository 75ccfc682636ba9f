"""`doctor show`."""

from typing import Annotated

import typer

from load_doctor.cli.output import Json, print_result
from load_doctor.tools.domain.errors import DoctorError
from load_doctor.tools.secrets import printable


def show(
    run: Annotated[str | None, typer.Argument(help="By default, the latest.")] = None,
    patch: Annotated[
        bool, typer.Option("--patch", help="Print its changes to source files, for `patch -p1`.")
    ] = False,
    log: Annotated[bool, typer.Option("--log", help="Print the log of its last launch.")] = False,
    as_json: Json = False,
) -> None:
    """Show what a run found, changed and verified."""
    from load_doctor.agent.runs.record import find_run

    found = find_run(run)
    if log:
        if not (last := found.last_log):
            raise DoctorError(f"run {found.name} launched nothing")
        typer.echo(printable(last.read_text(encoding="utf-8", errors="replace")), nl=False)
        return
    record = found.record
    if patch:
        if not record.patch:
            raise DoctorError(f"run {found.name} patched no source file")
        typer.echo(record.patch, nl=False)
    elif record.result is None:
        raise DoctorError(
            f"run {found.name} has not finished; `doctor fix --resume {found.name}` goes on"
        )
    else:
        if not as_json:
            typer.echo(printable(f"{found.name} ({record.status}): {record.command.shell()}\n"))
        print_result(record.result, as_json)
