"""Choosing a model: what a server offers, and whether a model there can call tools."""

import openai

from load_doctor.agent.investigator.llm.client import Model, ModelError, connect
from load_doctor.agent.investigator.llm.transcript import Message
from load_doctor.agent.investigator.tools.base import Tool
from load_doctor.agent.model_settings import ModelSettings, read_settings
from load_doctor.agent.result import Usage
from load_doctor.tools import units
from load_doctor.tools.domain.command import Command
from load_doctor.tools.domain.errors import DoctorError


class _Ping(Tool):
    """Send a word to the doctor."""

    name = "ping"
    word: str


def server_at(base_url: str | None) -> ModelSettings:
    """The settings for that server, or the configured one, before a model is chosen."""
    settings = read_settings("unchosen", base_url)
    assert settings
    return settings


def offered(server: ModelSettings) -> dict[str, int | None]:
    """Each model's name, with its context length if the server states one."""
    try:
        with connect(server) as client:
            listed = [model.to_dict(warnings=False) for model in client.models.list(timeout=20)]
    except (openai.OpenAIError, AttributeError, TypeError, ValueError) as error:
        status = getattr(error, "status_code", None)
        why = f"answered HTTP {status}" if status else "gave no list of models"
        hint = (
            "OPENAI_API_KEY" if status in (401, 403) else "the address, which usually ends in /v1"
        )
        raise DoctorError(f"{server.base_url} {why}; check {hint}") from error
    return {str(model.get("id")): _context(model) for model in listed}


def _context(model: dict[str, object]) -> int | None:
    meta = model.get("meta")
    llama_cpp = meta.get("n_ctx") if isinstance(meta, dict) else None
    length = model.get("max_model_len") or model.get("context_length") or llama_cpp
    return length if isinstance(length, int) else None


def only_model(base_url: str) -> str:
    names = list(offered(server_at(base_url)))
    if len(names) != 1:
        there = f"choose one of {units.some(names, 8)}" if names else "name one"
        raise DoctorError(f"{base_url} offers {len(names)} models; {there} with --model")
    return names[0]


def tried(settings: ModelSettings) -> ModelSettings:
    """The settings under which the model has made a tool call, natively or as JSON."""
    model = Model(settings, Command(argv=[]), Usage(model=settings.name))
    asked = [Message(role="user", text="Call the tool `ping` with the word `ready`.")]
    for calls in dict.fromkeys([settings.calls, "json"]):
        model.settings = model.settings.model_copy(update={"calls": calls})
        try:
            reply = model.ask("Every reply calls a tool.", asked, [_Ping])
        except ModelError as error:
            raise DoctorError(f"the model {settings.name} {error}") from error
        if any(call.tool == _Ping.name and call.arguments for call in reply.calls):
            return model.settings
    raise DoctorError(f"the model {settings.name} answered, but called no tool; choose another")
