"""The options that choose a language model."""

from typing import Annotated

import typer

from load_doctor.agent.model_settings import ModelSettings, how_to_add, is_named_for, read_settings
from load_doctor.tools.domain.errors import DoctorError

ModelName = Annotated[
    str | None,
    typer.Option("--model", metavar="NAME", help="The language model to ask, or `none`."),
]
BaseUrl = Annotated[
    str | None,
    typer.Option(
        metavar="URL", help="The model's OpenAI-compatible server. Enough, if it has one."
    ),
]
Investigate = Annotated[
    bool, typer.Option("--investigate", help="Ask the model even if the rules have an answer.")
]


def model_of(name: str | None, base_url: str | None, needed: bool) -> ModelSettings | None:
    settings = read_settings(name, base_url)
    if base_url and not name and not is_named_for(base_url):
        from load_doctor.agent.investigator.llm.setup import only_model

        settings = read_settings(only_model(base_url), base_url)
    if needed and settings is None:
        raise DoctorError(f"--investigate needs a model: {how_to_add()}")
    return settings
