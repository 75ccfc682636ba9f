"""The Hugging Face Hub and its cache on this machine."""

import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, TypeVar
from urllib.parse import quote

if TYPE_CHECKING:
    import httpx

REPO_ID = re.compile(r"\w[\w.-]{0,95}(/\w[\w.-]{0,95})?", re.ASCII)
LOOKUP_SECONDS = 15
Refusal = Literal["not-found", "gated", "unreachable", "offline"]
T = TypeVar("T")
_ANSWERS: ContextVar[dict[object, Any]] = ContextVar("answers")


class HubError(OSError):
    def __init__(self, reason: Refusal, detail: str) -> None:
        super().__init__(detail)
        self.reason: Refusal = reason


@dataclass(frozen=True)
class Record:
    """The hash and size that were recorded for a file when it was downloaded."""

    digest: str
    """A SHA-256, or for a small file the 40 digits of its git blob."""
    where: str
    size: int | None = None
    noted_at: float | None = None


@dataclass(frozen=True)
class Hub:
    """The Hub as one command's variables configure it."""

    cache: Path
    endpoint: str
    offline: bool
    token: str | None

    def __repr__(self) -> str:
        return f"Hub({self.endpoint})"

    @classmethod
    def of(cls, environ: Mapping[str, str], download_dir: Path | None = None) -> "Hub":
        caches = environ.get("XDG_CACHE_HOME") or "~/.cache"
        home = Path(environ.get("HF_HOME") or f"{caches}/huggingface").expanduser()
        named = environ.get("HF_HUB_CACHE") or environ.get("HUGGINGFACE_HUB_CACHE")
        token = environ.get("HF_TOKEN") or environ.get("HUGGING_FACE_HUB_TOKEN")
        token_file = Path(environ.get("HF_TOKEN_PATH") or home / "token")
        if not token and token_file.is_file():
            token = token_file.read_text().strip()
        offline = environ.get("HF_HUB_OFFLINE") or environ.get("TRANSFORMERS_OFFLINE") or ""
        return cls(
            download_dir or (Path(named).expanduser() if named else home / "hub"),
            (environ.get("HF_ENDPOINT") or "https://huggingface.co").rstrip("/"),
            offline.upper() in ("1", "ON", "YES", "TRUE"),
            token or None,
        )

    def snapshot(self, repo: str, revision: str | None) -> Path | None:
        folder = self.cache / f"models--{repo.replace('/', '--')}"
        ref = folder / "refs" / (revision or "main")
        commit = ref.read_text().strip() if ref.is_file() else revision
        return path if commit and (path := folder / "snapshots" / commit).is_dir() else None

    def cached_repos(self) -> list[str]:
        return [repo_of(folder) for folder in sorted(self.cache.glob("models--*"))]

    def get(self, url: str, headers: Mapping[str, str] | None = None) -> "httpx.Response":
        import httpx

        if self.offline:
            raise HubError("offline", "HF_HUB_OFFLINE is set")
        signed = {"Authorization": f"Bearer {self.token}"} if self.token else {}
        try:
            request = _client().build_request("GET", url, headers={**signed, **(headers or {})})
            reply = _client().send(request, stream=True)
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            raise HubError("unreachable", f"{self.endpoint} gave no answer: {error}") from error
        if reply.is_success:
            return reply
        reply.close()
        status, code = reply.status_code, reply.headers.get("X-Error-Code", "")
        detail = f"the Hub answered {status} {code}".strip()
        if code == "GatedRepo":
            raise HubError("gated", detail)
        # The Hub answers 401 for a repository that is private or does not exist.
        raise HubError("not-found" if status in (401, 404) else "unreachable", detail)

    def listing(self, repo: str, revision: str | None) -> dict[str, Record]:
        """The files at the top of a repository."""
        key = (self.endpoint, self.token, self.offline, repo, revision)
        return dict(_remembered(key, lambda: self._listing(repo, revision)))

    def _listing(self, repo: str, revision: str | None) -> dict[str, Record]:
        import httpx

        url: str | None = f"{self.endpoint}/api/models/{repo}/tree/{quote(revision or 'main', '')}"
        records = {}
        while url and url.startswith(f"{self.endpoint}/"):
            reply = self.get(url)
            try:
                reply.read()
                for item in reply.json():
                    if item["type"] == "file" and "/" not in item["path"]:
                        digest = (item.get("lfs") or item)["oid"]
                        records[item["path"]] = Record(digest, f"{repo} on the Hub", item["size"])
            except (httpx.HTTPError, ValueError, KeyError, TypeError) as error:
                raise HubError("unreachable", f"{self.endpoint} gave no list of files") from error
            url = reply.links.get("next", {}).get("url")
        return records


class RemoteFile(NamedTuple):
    hub: Hub
    repo: str
    revision: str | None
    name: str

    @property
    def url(self) -> str:
        revision = quote(self.revision or "main", "")
        return f"{self.hub.endpoint}/{self.repo}/resolve/{revision}/{quote(self.name)}"

    def read(self, start: int, length: int) -> bytes:
        key = (self.url, self.hub.token, self.hub.offline, start, length)
        return _remembered(key, lambda: self._read(start, length))

    def _read(self, start: int, length: int) -> bytes:
        import httpx

        reply = self.hub.get(self.url, {"Range": f"bytes={start}-{start + length - 1}"})
        data = bytearray()
        try:
            if start and reply.status_code != 206:
                raise HubError("unreachable", f"{self.hub.endpoint} serves no byte ranges")
            for chunk in reply.iter_bytes():
                data += chunk
                if len(data) >= length:
                    break
        except httpx.HTTPError as error:
            raise HubError("unreachable", f"{self.name} could not be read: {error}") from error
        finally:
            reply.close()
        return bytes(data[:length])


@contextmanager
def remembering(answers: dict[object, Any]) -> Iterator[None]:
    """Within this, each question goes to the Hub once, whichever cache folder its asker has."""
    token = _ANSWERS.set(answers)
    try:
        yield
    finally:
        _ANSWERS.reset(token)


def _remembered(key: object, ask: Callable[[], T]) -> T:
    answers = _ANSWERS.get({})
    if key not in answers:
        try:
            answers[key] = ask()
        except HubError as error:
            answers[key] = error
    if isinstance(answers[key], HubError):
        raise answers[key]
    found: T = answers[key]
    return found


def repo_of(cache_folder: Path) -> str:
    return cache_folder.name.removeprefix("models--").replace("--", "/")


@cache
def _client() -> "httpx.Client":
    import httpx

    # huggingface_hub takes its settings from this process's variables, once, at import. Look-ups
    # must follow the variables of the user's command, and end within a time limit.
    return httpx.Client(follow_redirects=True, timeout=LOOKUP_SECONDS)
