"""GitHub's REST API through githubkit: paging, rate limits, retries and plain errors."""

import functools
import os
import re
import time
from collections.abc import Callable, Iterator, Mapping
from datetime import UTC, datetime
from typing import Any, Self

import httpx
from githubkit import GitHub, Response
from githubkit.auth import BaseAuthStrategy
from githubkit.cache import MemCacheStrategy
from githubkit.exception import RateLimitExceeded, RequestError, RequestFailed
from pydantic import BaseModel, Field

from load_doctor.tools.domain.errors import DoctorError

REPOSITORY = r"^[A-Za-z0-9][A-Za-z0-9_.-]*/[A-Za-z0-9_.-]*[A-Za-z0-9_-]$"
PAGE = 100
PAUSES = (0.5, 2.0, 8.0)
"""Seconds before each new try after a server error."""

tls = functools.cache(httpx.create_ssl_context)


class GitHubError(DoctorError):
    def __init__(self, message: str, status: int | None = None) -> None:
        super().__init__(message)
        self.status = status

    @property
    def passing(self) -> bool:
        """Whether the same request may succeed later."""
        return self.status is None or self.status >= 500


class RateLimited(GitHubError):
    def __init__(self, seconds: float) -> None:
        super().__init__(f"GitHub's rate limit is used up for another {seconds:.0f} s")
        self.seconds = seconds


class User(BaseModel, frozen=True):
    login: str = ""
    type: str = "User"

    @property
    def is_bot(self) -> bool:
        return self.type == "Bot" or self.login.endswith("[bot]")


class Post(BaseModel, frozen=True):
    """What issues and comments share. Any field may be absent, and a deleted user is null."""

    body: str | None = None
    user: User | None = None
    html_url: str = ""
    author_association: str | None = None
    created_at: datetime | None = None
    updated_at: datetime | None = None

    @property
    def author(self) -> User:
        return self.user or User()

    @property
    def by_maintainer(self) -> bool:
        return self.author_association in ("OWNER", "MEMBER", "COLLABORATOR")


class Comment(Post, frozen=True):
    id: int = 0
    reactions: dict[str, Any] = {}


class Label(BaseModel, frozen=True):
    name: str = ""


class Issue(Post, frozen=True):
    number: int = Field(default=0, ge=0)
    title: str | None = None
    state: str = "open"
    state_reason: str | None = None
    locked: bool = False
    labels: list[Label | str] = []
    pull_request: dict[str, Any] | None = None


def api_address() -> str:
    return (os.environ.get("GITHUB_API_URL") or "https://api.github.com").rstrip("/")


def token() -> str | None:
    return (os.environ.get("GITHUB_TOKEN") or os.environ.get("GH_TOKEN") or "").strip() or None


def timestamp(moment: datetime) -> str:
    return moment.astimezone(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


def repository_name(given: str) -> str:
    """`OWNER/REPO`, also from the address of the repository or of its tracker."""
    name = re.sub(r"^https?://[^/]+/|(\.git|/issues)?/?$", "", given.strip())
    if not re.match(REPOSITORY, name):
        raise DoctorError(f"{given!r} is not a repository; write it as OWNER/REPO")
    return name


def refuse_to_wait(seconds: float) -> None:
    raise RateLimited(seconds)


def wait_briefly(seconds: float) -> None:
    if seconds > 90:
        raise RateLimited(seconds)
    time.sleep(seconds)


class Api:
    """`wait` is given the seconds until a rate limit ends. It sleeps that long, or raises."""

    def __init__(
        self, auth: BaseAuthStrategy | str | None, wait: Callable[[float], None] = refuse_to_wait
    ) -> None:
        self.address = api_address()
        self._wait = wait
        self._limited_until = 0.0
        self._renews_tokens = isinstance(auth, BaseAuthStrategy)
        self._tokens = MemCacheStrategy()
        self._github: GitHub[Any] = GitHub(
            auth,
            base_url=self.address,
            user_agent="load-doctor",
            timeout=15,
            ssl_verify=tls(),
            cache_strategy=self._tokens,
            http_cache=False,
            auto_retry=False,
        )

    def __enter__(self) -> Self:
        """Keep one connection open."""
        self._github.__enter__()  # type: ignore[no-untyped-call]
        return self

    def __exit__(self, *_: object) -> None:
        self._github.__exit__()

    def request(self, method: str, path: str, **options: Any) -> Response[Any]:
        # A POST that ended in a server error may have taken effect, so it is never sent again.
        pauses = iter(() if method == "POST" else PAUSES)
        renew = self._renews_tokens
        while True:
            if (left := self._limited_until - time.time()) > 0:
                self._wait(left)
            try:
                return self._send(method, path, options)
            except RateLimited as limit:
                self._limited_until = time.time() + limit.seconds
            except GitHubError as error:
                if error.status == 401 and renew:
                    self._tokens.cleanup()
                    renew = False
                elif error.passing and (pause := next(pauses, None)) is not None:
                    time.sleep(pause)
                else:
                    raise

    def get(self, path: str, **params: str | int) -> Any:
        return _json(self.request("GET", path, params=params))

    def pages(self, path: str, params: Mapping[str, str]) -> Iterator[tuple[list[Any], int]]:
        """Each page, with the number of pages after it, or 1 where GitHub only says "more"."""
        response = self.request("GET", path, params={**params, "per_page": PAGE})
        while following := response.raw_response.links.get("next"):
            last = response.raw_response.links.get("last", following)
            yield _json(response), max(1, _page(last["url"]) - _page(following["url"]) + 1)
            if httpx.URL(following["url"]).netloc != httpx.URL(self.address).netloc:
                raise GitHubError(f"the next page is not on {self.address}", 400)
            response = self.request("GET", following["url"])
        yield _json(response), 0

    def items(self, path: str, **params: str) -> Iterator[Any]:
        for page, _ in self.pages(path, params):
            yield from page

    def _send(self, method: str, path: str, options: dict[str, Any]) -> Response[Any]:
        try:
            response = self._github.request(method, path, **options)
        except RequestError as error:
            raise self._explained(error, f"{method} {httpx.URL(path).path}") from error
        if response.headers.get("x-ratelimit-remaining") == "0":
            self._limited_until = float(response.headers.get("x-ratelimit-reset", 0))
        return response

    def _explained(self, error: RequestError[Any], request: str) -> GitHubError:
        # A failed request for an installation's token arrives wrapped.
        failure = error.exc if isinstance(error.exc, RequestFailed) else error
        if isinstance(failure, RateLimitExceeded):
            return RateLimited(max(failure.retry_after.total_seconds(), 1))
        if not isinstance(failure, RequestFailed):
            return GitHubError(f"cannot reach {self.address}: {error.exc}")
        status = failure.response.status_code
        said = re.search(r'"message": ?"([^"]{0,200})', failure.response.text)
        message = said[1] if said else failure.response.raw_response.reason_phrase
        if status == 429 or (status == 403 and "rate limit" in message):
            return RateLimited(60)
        return GitHubError(f"GitHub answered {status} to {request}: {message}", status)


def _page(url: str) -> int:
    number = httpx.URL(url).params.get("page", "")
    return int(number) if number.isdecimal() else 0


def _json(response: Response[Any]) -> Any:
    try:
        return response.json()
    except ValueError as error:
        raise GitHubError(f"{response.url.host} is not GitHub's API; see GITHUB_API_URL") from error
