"""`doctor plan`."""

from typing import Annotated

import typer

from load_doctor.cli.output import Json
from load_doctor.tools.secrets import printable


def plan(
    model: Annotated[str, typer.Argument(metavar="MODEL", help="A folder or a Hub id.")],
    gpus: Annotated[
        str | None, typer.Option(metavar="8xH100", help="Plan for these GPUs, not this machine's.")
    ] = None,
    engine: Annotated[str, typer.Option(metavar="NAME", help="vllm or sglang.")] = "vllm",
    engine_version: Annotated[
        str | None, typer.Option(metavar="VERSION", help="Plan for this version of the engine.")
    ] = None,
    as_json: Json = False,
) -> int:
    """List the layouts in which a model fits, best first. No weights are downloaded."""
    from load_doctor.agent import gpu_plan

    result = gpu_plan.plan(model, gpus, engine, engine_version)
    if as_json:
        typer.echo(printable(result.model_dump_json()))
    else:
        from load_doctor.render import terminal
        from load_doctor.render.layouts import layout_parts

        terminal.show(terminal.console(), layout_parts(result))
    return 0 if result.layouts else 1
