"""Which model to ask: from flags, else the environment, else the config file."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from load_doctor.tools.domain.errors import DoctorError
from load_doctor.tools.home import home, replacing

OPENAI = "https://api.openai.com/v1"
NO_MODEL = "none"
LEAST_CONTEXT = 2048
VARIABLES = {
    "name": "DOCTOR_MODEL",
    "base_url": "OPENAI_BASE_URL",
    "context": "DOCTOR_MODEL_CONTEXT",
    "max_steps": "DOCTOR_MODEL_MAX_STEPS",
    "max_tokens": "DOCTOR_MODEL_MAX_TOKENS",
    "timeout": "DOCTOR_MODEL_TIMEOUT",
    "calls": "DOCTOR_MODEL_CALLS",
}


class ModelSettings(BaseModel):
    """These are stored with a run, so the key is not among them."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    name: str
    base_url: str = OPENAI
    context: int = Field(default=32_768, ge=LEAST_CONTEXT)
    max_steps: int = Field(default=16, ge=1)
    """Replies in one investigation, or in one turn of a chat."""
    max_tokens: int = Field(default=300_000, ge=1)
    """Sent and received, in one run or one turn."""
    timeout: float = Field(default=120, gt=0)
    calls: Literal["tools", "json"] = "tools"
    """How it calls tools at first. A server without tool calling moves it to `json`."""
    max_reply: int = Field(default=16_384, ge=1)
    """Tokens in one reply. It falls when the server names a lower limit."""
    omit: list[str] = []
    """Optional fields that the server has refused."""

    @property
    def reply_tokens(self) -> int:
        return min(self.context // 4, self.max_reply)


def config_path() -> Path:
    return home() / "config.toml"


def read_settings(name: str | None = None, base_url: str | None = None) -> ModelSettings | None:
    """None when no model is named."""
    given = {key: value for key, value in _from_file().items() if key != "api_key"}
    origins = {key: f"{config_path()}: model.{key}" for key in given}
    for key, variable in VARIABLES.items():
        if value := os.environ.get(variable, "").strip():
            given[key], origins[key] = value, variable
    for key, flag, chosen in (("name", "--model", name), ("base_url", "--base-url", base_url)):
        if chosen:
            given[key], origins[key] = chosen, flag
    if given.get("name", NO_MODEL) == NO_MODEL:
        return None
    try:
        settings = ModelSettings.model_validate(given)
    except ValidationError as error:
        first = error.errors()[0]
        raise DoctorError(f"{origins[str(first['loc'][0])]}: {first['msg']}") from error
    if not settings.base_url.startswith(("http://", "https://")) or "@" in settings.base_url:
        example = "http://127.0.0.1:8000/v1, without a password"
        raise DoctorError(f"{origins['base_url']} takes an address such as {example}")
    return settings


def is_named_for(base_url: str) -> bool:
    """Whether a model is named, and not just for another server in the config file."""
    stored = _from_file()
    saved = "name" in stored and stored.get("base_url", base_url) == base_url
    return saved or bool(os.environ.get(VARIABLES["name"], "").strip())


def api_key(settings: ModelSettings) -> str | None:
    """The file's key goes only to the file's server."""
    stored = _from_file()
    if "api_key" in stored and stored.get("base_url", OPENAI) == settings.base_url:
        return str(stored["api_key"]).strip()
    return os.environ.get("OPENAI_API_KEY", "").strip() or None


def save_choice(choice: Mapping[str, object]) -> None:
    """Sets these keys in the [model] table, or removes those given as None. The rest stays."""
    import tomlkit

    stored, path = _from_file(), config_path()
    server = stored.get("base_url", OPENAI)
    if "api_key" in stored and choice.get("base_url", server) != server:
        raise DoctorError(f"{path} holds the key of {server}; remove model.api_key there first")
    document = tomlkit.parse(_text(path) or "format = 1\n")
    table = document.setdefault("model", tomlkit.table())
    for key, value in choice.items():
        if value is None:
            table.pop(key, None)
        else:
            table[key] = value
    with replacing(path.resolve()) as scratch:
        scratch.touch(mode=0o600)
        scratch.write_text(tomlkit.dumps(document), encoding="utf-8", newline="")


def how_to_add() -> str:
    return "run `doctor model`, give --base-url, or set DOCTOR_MODEL and OPENAI_BASE_URL"


def _text(path: Path) -> str:
    if not path.is_file() or not path.stat().st_size:
        return ""
    from load_doctor.tools.logs.source import pieces

    return "".join(pieces(str(path)))


def _from_file() -> dict[str, Any]:
    import tomllib

    path = config_path()
    try:
        data = tomllib.loads(_text(path))
    except tomllib.TOMLDecodeError as error:
        raise DoctorError(f"{path} is not valid TOML: {error}") from error
    if data.pop("format", 1) != 1:
        raise DoctorError(f"{path} is for a newer load-doctor")
    table = data.pop("model", {})
    if data or not isinstance(table, dict):
        raise DoctorError(f"{path}: the settings belong in a [model] table")
    return table
