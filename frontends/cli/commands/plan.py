"""`doctor plan`."""

from typing import Annotated

import typer

from load_doctor.cli.output import Json
from load_doctor.tools.domain.errors import DoctorError
from load_doctor.tools.secrets import printable


def plan(
    model: Annotated[str, typer.Argument(metavar="MODEL", help="A folder, GGUF file or Hub id.")],
    gpus: Annotated[
        str | None, typer.Option(metavar="8xH100", help="Plan for these GPUs, not this machine's.")
    ] = None,
    context: Annotated[
        str | None,
        typer.Option(metavar="N", help="Tokens in a request, as 16384 or 16K. Default: the most."),
    ] = None,
    concurrency: Annotated[
        int, typer.Option(metavar="N", min=1, max=1 << 20, help="Requests of that length at once.")
    ] = 1,
    kv_cache_dtype: Annotated[
        str | None, typer.Option(metavar="T", help="Such as fp8, or q8_0 for llama.cpp.")
    ] = None,
    quantization: Annotated[
        str | None, typer.Option(metavar="Q", help="Such as fp8 or awq, or Q4_K_M for llama.cpp.")
    ] = None,
    engine: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="vllm, sglang or llama.cpp. Default: vllm, unless GGUF."),
    ] = None,
    engine_version: Annotated[
        str | None, typer.Option(metavar="VERSION", help="Plan for this version of the engine.")
    ] = None,
    as_json: Json = False,
) -> int:
    """Say on what, and with which command, a model serves a workload. Downloads no weights."""
    from load_doctor.agent import gpu_plan
    from load_doctor.tools.engines.arguments import parse_size

    tokens = 0 if context is None else parse_size(context) or 0
    if context is not None and tokens <= 0:
        raise DoctorError(f"--context takes a number of tokens such as 16384, not `{context}`")
    wanted = gpu_plan.Wanted(tokens, concurrency, kv_cache_dtype, quantization)
    result = gpu_plan.plan(model, gpus, engine, engine_version, wanted)
    if as_json:
        typer.echo(printable(result.model_dump_json()))
    else:
        from load_doctor.render import terminal
        from load_doctor.render.layouts import layout_parts

        terminal.show(terminal.console(), layout_parts(result))
    return 0 if result.layouts else 1
