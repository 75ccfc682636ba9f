"""`doctor fix`."""

import os
import subprocess
import sys
from pathlib import Path
from typing import Annotated, get_args

import typer

from load_doctor.agent.state import Options
from load_doctor.cli.launch_options import (
    PASS_THROUGH,
    Allows,
    File,
    Keeps,
    Origin,
    Untrained,
    Words,
    Yes,
    chosen,
    command_of,
)
from load_doctor.cli.model_options import BaseUrl, Investigate, ModelName, model_of
from load_doctor.cli.output import Json, print_result
from load_doctor.tools.domain.command import Command
from load_doctor.tools.domain.findings import Allow, Keep
from load_doctor.tools.engines.invocation import without_assignments


def register(app: typer.Typer) -> None:
    app.command(context_settings=PASS_THROUGH)(fix)


def fix(
    words: Words = None,
    file: File = None,
    yes: Yes = False,
    allow: Allows = None,
    keep: Keeps = None,
    request: Annotated[
        Path | None, typer.Option(help="The JSON body of a request that must succeed.")
    ] = None,
    log: Annotated[str | None, typer.Option(metavar="FILE", help="The log of the failure.")] = None,
    serve: Annotated[
        bool, typer.Option("--serve", help="Then run the verified command in the foreground.")
    ] = False,
    untrained: Untrained = False,
    max_attempts: Annotated[int, typer.Option(min=1, help="The most launches to spend.")] = 5,
    timeout: Annotated[
        float, typer.Option(min=1, help="Seconds that a launch may go without any progress.")
    ] = 600,
    overlay_dir: Annotated[
        Path | None, typer.Option(file_okay=False, help="Where a repaired checkpoint goes.")
    ] = None,
    branch: Annotated[
        bool, typer.Option("--branch", help="Also commit the edit of your file, on a new branch.")
    ] = False,
    origin: Origin = None,
    resume: Annotated[
        str | None, typer.Option(metavar="RUN", help="Go on with a run that was interrupted.")
    ] = None,
    model: ModelName = None,
    base_url: BaseUrl = None,
    investigate: Investigate = False,
    as_json: Json = False,
) -> int:
    """Repair a launch, and relaunch the engine to prove it."""
    from load_doctor.cli.approval import Approver
    from load_doctor.tools.logs.read import read_file
    from load_doctor.tools.trial.request import read_request

    options = Options(
        origin=origin,
        branch=branch,
        keep=chosen("--keep", keep, get_args(Keep)),
        allow=chosen("--allow", allow, get_args(Allow)),
        max_attempts=max_attempts,
        request=read_request(request) if request else None,
        untrained=untrained,
        overlay_dir=str(overlay_dir.absolute()) if overlay_dir else None,
        timeout=timeout,
        model=model_of(model, base_url, investigate),
        investigate=investigate,
    )
    command = command_of(words, file) if words or file or not resume else None
    report, approver = read_file(log) if log else None, Approver(yes, as_json)
    from load_doctor.agent import driver  # Slow to import, so check the usage first.

    try:
        if command and not resume:
            result, state = driver.start(command, options, approver, report)
        else:
            result, state = driver.resume(resume or "", command, approver)
    finally:
        approver.clear()
    print_result(result, as_json, approver.shown)
    if serve and state.final and result.exit_code == 0:
        return _serve(state.final, as_json)
    return result.exit_code


def _serve(command: Command, as_json: bool) -> int:
    """Run the verified command on the user's address, and stop it when the doctor exits."""
    from load_doctor.agent.launch_files import forms_of
    from load_doctor.tools.trial.process import Process

    stream = sys.stderr if as_json else sys.stdout
    if any(forms_of(command)):
        # No guard process: it would kill what a script or container runtime runs detached.
        command = without_assignments(command)
        return subprocess.call(command.argv, cwd=command.cwd, env=command.environ(), stdout=stream)
    process = Process(
        command, Path(os.devnull), lambda line: print(line, end="", file=stream, flush=True)
    )
    try:
        return process.wait()
    finally:
        process.stop()
