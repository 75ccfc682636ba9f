"""The slash commands that do not bear on the case: /plan and /model."""

import shlex
from collections.abc import Iterator

from rich.console import RenderableType

from load_doctor.agent.model_settings import NO_MODEL, ModelSettings, how_to_add, read_settings
from load_doctor.render import terminal
from load_doctor.tools.domain.errors import DoctorError
from load_doctor.tools.engines.arguments import parse_size

_PLAN_FLAGS = ("gpus", "context", "concurrency", "kv-cache-dtype", "quantization", "engine")


def plan(given: str) -> Iterator[RenderableType]:
    from load_doctor.agent import gpu_plan
    from load_doctor.render.layouts import layout_parts

    try:
        model, *rest = [part for word in shlex.split(given) for part in word.split("=", 1)]
        flags = dict(zip((word.removeprefix("--") for word in rest[::2]), rest[1::2], strict=True))
        context, users = (parse_size(flags.get(name, "1")) or 0 for name in _PLAN_FLAGS[1:3])
        if flags.keys() - set(_PLAN_FLAGS) or min(context, users) < 1:
            raise ValueError
    except ValueError:
        example = "/plan Qwen/Qwen3-32B --gpus 2xH100 --context 16K --concurrency 32"
        raise DoctorError(f"write it as in: {example}") from None
    wanted = gpu_plan.Wanted(
        context * ("context" in flags),
        users,
        flags.get("kv-cache-dtype"),
        flags.get("quantization"),
    )
    yield from layout_parts(
        gpu_plan.plan(model, flags.get("gpus"), flags.get("engine"), None, wanted)
    )


def chosen_model(given: str, current: ModelSettings | None) -> ModelSettings | None:
    """For this conversation only. It has made a tool call."""
    from load_doctor.agent.investigator.llm import setup

    name, *address = given.split()
    if name == NO_MODEL:
        return None
    if len(address) > 1 or "://" in name:
        raise DoctorError("write it as in: /model qwen3:32b http://127.0.0.1:11434/v1")
    settings = read_settings(name, next(iter(address), current.base_url if current else None))
    return settings and setup.tried(settings)


def models(current: ModelSettings | None) -> Iterator[RenderableType]:
    from load_doctor.agent.investigator.llm import setup

    if current is None:
        raise DoctorError(f"no model is chosen; type /model NAME URL, or {how_to_add()}")
    yield terminal.labelled("model", f"{current.name} at {current.base_url}")
    yield terminal.labelled("offered", ", ".join(setup.offered(current)))
