"""`doctor check`."""

from typing import Annotated, get_args

import typer

from load_doctor.agent import api
from load_doctor.agent.state import Options
from load_doctor.cli.launch_options import (
    PASS_THROUGH,
    File,
    Keeps,
    Origin,
    Words,
    chosen,
    command_of,
)
from load_doctor.cli.output import Json, notice, print_result
from load_doctor.cli.progress import Progress
from load_doctor.tools.domain.findings import Keep


def register(app: typer.Typer) -> None:
    app.command(context_settings=PASS_THROUGH)(check)


def check(
    words: Words = None,
    file: File = None,
    gpus: Annotated[
        str | None, typer.Option(metavar="8xH100", help="Ask about these GPUs, not this machine.")
    ] = None,
    engine_version: Annotated[
        str | None, typer.Option(metavar="VERSION", help="Ask about this version of the engine.")
    ] = None,
    model_config: Annotated[
        str | None,
        typer.Option(metavar="PATH", help="The config.json of a model that lies elsewhere."),
    ] = None,
    deep: Annotated[bool, typer.Option("--deep", help="Hash whole files.")] = False,
    strict: Annotated[
        bool,
        typer.Option(
            "--strict", help="Exit 1 if flags, architecture, tensors or memory are unchecked."
        ),
    ] = False,
    ray: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Compare the nodes of this Ray cluster.")
    ] = None,
    keep: Keeps = None,
    origin: Origin = None,
    as_json: Json = False,
) -> int:
    """Say whether a command will load its model, without launching it."""
    options = Options(
        gpus=gpus,
        engine_version=engine_version,
        described_model=model_config,
        deep=deep,
        ray=ray,
        origin=origin,
        keep=chosen("--keep", keep, get_args(Keep)),
    )
    progress = Progress()
    try:
        result = api.check(command_of(words, file), options, progress)
    finally:
        progress.clear()
    print_result(result, as_json)
    if strict and result.gaps and not result.exit_code:
        notice(f"--strict: not checked: {', '.join(part.aspect for part in result.gaps)}")
        return 1
    return result.exit_code
