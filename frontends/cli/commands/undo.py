"""`doctor undo`."""

from typing import Annotated

import typer

from load_doctor.tools.secrets import printable


def undo(
    run: Annotated[
        str | None, typer.Argument(help="By default, the latest that is in effect.")
    ] = None,
) -> None:
    """Take back everything that a run changed."""
    from load_doctor.agent.runs.record import find_run, latest_in_effect

    found = find_run(run) if run else latest_in_effect()
    done = found.undo() or ["it has left nothing on disk; go back to your own command"]
    for line in done:
        typer.echo(printable(f"{found.name}: {line}"))
