"""`doctor report`."""

from pathlib import Path
from typing import Annotated

import typer

from load_doctor.cli.output import notice


def report(
    run: Annotated[str | None, typer.Argument(help="By default, the latest.")] = None,
    output: Annotated[
        Path | None,
        typer.Option(
            "--output", "-o", dir_okay=False, help="Write this file, not standard output."
        ),
    ] = None,
) -> None:
    """Write a run up as Markdown for an upstream issue, with secrets masked."""
    from load_doctor.agent.bundle import gather
    from load_doctor.agent.runs.record import find_run
    from load_doctor.render.bundle import markdown

    text = markdown(gather(find_run(run)))
    if output is None:
        typer.echo(text, nl=False)
        return
    output.write_text(text, encoding="utf-8")
    notice(f"Wrote {output}. Read it before you post it: it names your model and its paths.")
