"""`doctor check`."""

from typing import Annotated, Literal, get_args

import typer

from load_doctor.agent import api
from load_doctor.agent.result import Result
from load_doctor.agent.state import Options
from load_doctor.cli.check_output import Printer
from load_doctor.cli.launch_options import (
    PASS_THROUGH,
    Keeps,
    Origin,
    Words,
    chosen,
    command_of,
)
from load_doctor.cli.output import Json
from load_doctor.cli.paths import ManyFiles
from load_doctor.cli.progress import Progress
from load_doctor.tools import units
from load_doctor.tools.domain.errors import DoctorError
from load_doctor.tools.domain.findings import Keep
from load_doctor.tools.engines.catalog import all_engines


def register(app: typer.Typer) -> None:
    app.command(cls=ManyFiles, context_settings=PASS_THROUGH)(check)


def check(
    words: Words = None,
    files: Annotated[
        list[str] | None,
        typer.Option(
            "--file",
            "-f",
            metavar="PATH...",
            help="Check each launch in these files, folders or globs. FILE:LINE picks one.",
        ),
    ] = None,
    exclude: Annotated[
        list[str] | None, typer.Option(metavar="GLOB", help="Leave these files or folders out.")
    ] = None,
    allow_empty: Annotated[
        bool,
        typer.Option(
            "--allow-empty", help="Skip files that name no engine, and exit 0 if none does."
        ),
    ] = False,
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
    deep: Annotated[
        bool, typer.Option("--deep", help="Rehearse the load in the engine, and hash whole files.")
    ] = False,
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
    output: Annotated[
        Literal["text", "json", "github", "sarif"],
        typer.Option("--format", help="github prints annotations for GitHub Actions."),
    ] = "text",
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
    progress, checked = Progress(), list[Result]()
    printer = Printer("json" if as_json else output, strict)
    try:
        if files or allow_empty:
            results = api.check_files(
                files or [],
                options,
                progress,
                arguments=words or (),
                exclude=exclude or (),
                any_files=allow_empty,
            )
        else:
            results = iter([api.check(command_of(words), options, progress)])
        for result in results:
            progress.clear()
            printer.show(result)
            checked.append(result)
    finally:
        progress.clear()
    if not checked and not allow_empty:
        known = ", ".join(engine.title for engine in all_engines())
        raise DoctorError(f"{units.some(files or [])} starts no engine that I know ({known})")
    printer.finish(checked)
    return int(any(map(printer.fails, checked)))
