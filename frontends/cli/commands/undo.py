"""`doctor undo`."""

from typing import Annotated

import typer

from load_doctor.cli.output import notice
from load_doctor.tools.secrets import printable


def undo(
    run: Annotated[
        str | None, typer.Argument(help="By default, the latest that is in effect.")
    ] = None,
    force: Annotated[
        bool,
        typer.Option("--force", help="Move your conflicting edits to the run's `kept` folder."),
    ] = False,
) -> None:
    """Take back everything that a run changed, or say what stands in the way."""
    from load_doctor.agent.runs.record import find_run, latest_in_effect

    found = find_run(run) if run else latest_in_effect(notice)
    done = found.undo(force) or ["it has left nothing on disk; go back to your own command"]
    for line in done:
        typer.echo(printable(f"{found.name}: {line}"))
