"""One repository's issues, as the bot reads and writes them."""

import base64
import itertools
import logging
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from functools import cached_property
from urllib.parse import quote

from load_doctor.github.settings import PATH, Settings, parse_settings
from load_doctor.github.thread import is_marked
from load_doctor.knowledge.recall.github import Api, Comment, GitHubError, Issue, timestamp

log = logging.getLogger(__name__)


class Tracker:
    def __init__(self, api: Api, repository: str) -> None:
        self._api = api
        self._repository = f"/repos/{repository}"
        self._issues = f"/repos/{repository}/issues"
        self._maintains: dict[str, bool] = {}

    def settings(self) -> Settings:
        try:
            file = self._api.get(f"{self._repository}/contents/{PATH}")
        except GitHubError as error:
            if error.status == 403:
                log.warning("%s cannot be read without `contents: read`; using defaults", PATH)
            elif error.status != 404:
                raise
            return Settings()
        return parse_settings(base64.b64decode(file["content"]) if "content" in file else b"")

    def issue(self, number: int) -> Issue | None:
        """The issue, or None if it was deleted or transferred."""
        try:
            issue = Issue.model_validate(self._api.get(f"{self._issues}/{number}"))
        except GitHubError as error:
            if error.status in (404, 410):
                return None
            raise
        return issue if issue.number == number else None

    def recent_issues(self, count: int) -> Iterator[Issue]:
        listed = map(Issue.model_validate, self._api.items(self._issues, state="all"))
        return itertools.islice((issue for issue in listed if issue.pull_request is None), count)

    def comments(self, number: int) -> list[Comment]:
        listed = self._api.items(f"{self._issues}/{number}/comments")
        return [Comment.model_validate(comment) for comment in listed]

    def is_maintainer(self, login: str) -> bool:
        """Whether a person may triage issues. Everyone may read a public repository."""
        if login not in self._maintains:
            path = f"{self._repository}/collaborators/{quote(login, safe='')}/permission"
            try:
                role = self._api.get(path) if login else {}
            except GitHubError as error:
                if error.status not in (403, 404):
                    raise
                log.warning("the permission of %s cannot be read: %s", login, error)
                role = {}
            writes = role.get("permission") in ("admin", "write")
            self._maintains[login] = writes or role.get("role_name") == "triage"
        return self._maintains[login]

    def is_own(self, comment: Comment) -> bool:
        """Whether the bot wrote this. Anyone can paste the marker, so the author is checked too."""
        return is_marked(comment) and (comment.author.is_bot or comment.author.login == self._login)

    @cached_property
    def _login(self) -> str | None:
        """The login that owns the token. GitHub refuses this query for app and workflow tokens."""
        try:
            return str(self._api.get("/user")["login"])
        except GitHubError as error:
            if error.status in (403, 404):
                return None
            raise

    def own_comments_this_hour(self) -> int:
        since = datetime.now(UTC) - timedelta(hours=1)
        listed = self._api.items(f"{self._issues}/comments", since=timestamp(since))
        comments = map(Comment.model_validate, listed)
        return sum(self.is_own(c) and (c.created_at or since) > since for c in comments)

    def post(self, number: int, body: str) -> None:
        self._api.request("POST", f"{self._issues}/{number}/comments", json={"body": body})

    def edit(self, comment: Comment, body: str) -> None:
        self._api.request("PATCH", f"{self._issues}/comments/{comment.id}", json={"body": body})

    def delete(self, comment: Comment) -> None:
        self._remove(f"{self._issues}/comments/{comment.id}")

    def add_label(self, number: int, name: str) -> None:
        self._api.request("POST", f"{self._issues}/{number}/labels", json={"labels": [name]})

    def remove_label(self, number: int, name: str) -> None:
        self._remove(f"{self._issues}/{number}/labels/{quote(name, safe='')}")

    def _remove(self, path: str) -> None:
        try:
            self._api.request("DELETE", path)
        except GitHubError as error:
            if error.status != 404:
                raise
