"""`doctor runs`."""

import json
from typing import Annotated

import typer

from load_doctor.cli.output import notice
from load_doctor.tools.domain.errors import DoctorError
from load_doctor.tools.secrets import printable


def runs(
    as_json: Annotated[bool, typer.Option("--json", help="Print a JSON list.")] = False,
) -> None:
    """List the runs of `doctor fix`, newest first."""
    from load_doctor.agent.runs.record import all_runs

    rows = []
    for run in all_runs():
        try:
            record = run.record
        except DoctorError as error:
            notice(f"doctor: {error}")
            continue
        started = record.started.isoformat(timespec="seconds")
        command = record.command.shell()
        rows.append(
            {"run": run.name, "started": started, "status": record.status, "command": command}
        )
    if as_json:
        typer.echo(json.dumps(rows))
    elif not rows:
        notice("No runs yet. Start one with: doctor fix -- vllm serve MODEL")
    for row in [] if as_json else rows:
        line = f"{row['run']:<12} {row['started'][11:16]}  {row['status']:<10}  {row['command']}"
        typer.echo(" ".join(printable(line).splitlines()))
