"""GitHub authentication for the server, as an app or with a personal token."""

import functools
import os
from collections.abc import Callable
from pathlib import Path

import jwt
from githubkit import AppInstallationAuthStrategy

from load_doctor.knowledge.recall.github import Api, token
from load_doctor.tools.domain.errors import DoctorError

Connect = Callable[[int | None], Api]
"""Maps an installation id to a client, which caches its token and tracks its rate limit."""


def from_environment() -> Connect:
    if app := os.environ.get("GITHUB_APP_ID"):
        return functools.cache(functools.partial(_as_app, app, _private_key()))
    if not token():
        raise DoctorError("set GITHUB_TOKEN, or GITHUB_APP_ID and GITHUB_APP_KEY_FILE")
    api = Api(token())
    return lambda _: api


def _as_app(app: str, key: str, installation: int | None) -> Api:
    if installation is None:
        raise DoctorError("the event names no installation, so it is not from the app's webhook")
    return Api(AppInstallationAuthStrategy(app, key, installation))


def _private_key() -> str:
    if not (path := os.environ.get("GITHUB_APP_KEY_FILE")):
        raise DoctorError("set GITHUB_APP_KEY_FILE to the file with the app's private key")
    try:
        key = Path(path).read_text(encoding="utf-8-sig")
        jwt.encode({}, key, "RS256")
    except (jwt.PyJWTError, ValueError, AttributeError, TypeError) as error:
        raise DoctorError(f"{path} is not an app's private key in PEM format") from error
    return key
