"""`doctor model`."""

import os
from typing import Annotated

import typer

from load_doctor.agent import model_settings
from load_doctor.cli.model_options import BaseUrl
from load_doctor.tools import units
from load_doctor.tools.domain.errors import DoctorError
from load_doctor.tools.secrets import printable

_MOST_CONTEXT = 131_072


def register(app: typer.Typer) -> None:
    app.command()(model)


def model(
    name: Annotated[
        str | None,
        typer.Argument(metavar="[NAME]", help="The model to use from now on, or `none`."),
    ] = None,
    base_url: BaseUrl = None,
    context: Annotated[
        int | None,
        typer.Option(
            min=model_settings.LEAST_CONTEXT,
            help="Its context in tokens. Default: what the server reports.",
        ),
    ] = None,
) -> int:
    """List a server's language models, or try one and save the choice. The key is never saved."""
    if name == model_settings.NO_MODEL:
        model_settings.save_choice({"name": None})
        _say("No model is saved now.")
        return 0
    current = model_settings.read_settings()
    if not (name or base_url or current or os.environ.get("OPENAI_BASE_URL")):
        _say("No model is chosen. Name a server, as in:")
        _say("  doctor model --base-url http://127.0.0.1:8000/v1")
        _say(f"  OPENAI_API_KEY=... doctor model --base-url {model_settings.OPENAI}")
        return 1
    from load_doctor.agent.investigator.llm import setup

    server = setup.server_at(base_url)
    try:
        offered = setup.offered(server)
    except DoctorError:
        # Some servers have no list, and answer all the same.
        if name is None:
            raise
        offered = {}
    if name is None and not (base_url and len(offered) == 1):
        used = current.name if current and current.base_url == server.base_url else None
        _say(f"{server.base_url} offers {units.counted(len(offered), 'model')}:")
        for each in offered:
            _say(f"  {each}" + "  (in use)" * (each == used))
        _say("To choose: doctor model NAME" + f" --base-url {base_url}" * bool(base_url))
        return 0
    name = name or next(iter(offered))
    defaults = model_settings.ModelSettings(name=name, base_url=server.base_url)
    stated = offered.get(name) or defaults.context
    length = context or max(model_settings.LEAST_CONTEXT, min(stated, _MOST_CONTEXT))
    chosen = setup.tried(defaults.model_copy(update={"context": length, "timeout": server.timeout}))
    model_settings.save_choice(chosen.model_dump(include={"name", "base_url", "context", "calls"}))
    how = "natively" if chosen.calls == "tools" else "through a JSON schema"
    _say(f"{name} called a tool {how}. Saved in {model_settings.config_path()}.")
    if model_settings.api_key(chosen) == os.environ.get("OPENAI_API_KEY", ""):
        _say("The key is not saved: keep it in OPENAI_API_KEY.")
    for key in ("name", "base_url"):
        variable = model_settings.VARIABLES[key]
        if os.environ.get(variable, "") not in ("", getattr(chosen, key)):
            _say(f"{variable} is set, and overrules the saved choice.")
    return 0


def _say(text: str) -> None:
    typer.echo(printable(text))
