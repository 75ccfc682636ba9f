"""`doctor runs`."""

import json
from typing import Annotated, Any

import typer

from load_doctor.cli.output import notice
from load_doctor.tools import units
from load_doctor.tools.domain.errors import DoctorError
from load_doctor.tools.secrets import printable


def runs(
    prune: Annotated[
        bool, typer.Option("--prune", help="First free the space that nothing uses.")
    ] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print a JSON list.")] = False,
) -> None:
    """List the runs of `doctor fix`, newest first, with the disk space that each holds."""
    from load_doctor.agent.runs import space
    from load_doctor.agent.runs.record import all_runs

    for line in space.prune() if prune else ():
        notice(line)
    found = all_runs()
    sizes = space.held(found)
    rows: list[dict[str, Any]] = []
    for run in found:
        try:
            record = run.record
        except DoctorError as error:
            notice(f"doctor: {error}")
            continue
        started = record.started.isoformat(timespec="seconds")
        row = {"run": run.name, "started": started, "status": record.status}
        rows.append(row | {"command": record.command.shell(), "bytes": sizes[run.name]})
    if as_json:
        typer.echo(json.dumps(rows))
    elif not rows:
        notice("No runs yet. Start one with: doctor fix -- vllm serve MODEL")
    for row in [] if as_json else rows:
        line = f"{row['run']:<12} {row['started'][11:16]}  {row['status']:<10}"
        line += f" {units.size(sizes[row['run']]):>9}  {row['command']}"
        typer.echo(" ".join(printable(line).splitlines()))
