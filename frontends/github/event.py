"""Filters GitHub events by their payload, without calling the API."""

import json
import re

from pydantic import BaseModel, Field, ValidationError

from load_doctor.github.thread import Thread, is_summons, is_written_by_reporter
from load_doctor.knowledge.recall.github import REPOSITORY, Comment, Issue
from load_doctor.tools.domain.errors import DoctorError

MAX_BYTES = 4 * 2**20

_HOLDS_A_LOG = re.compile(r"```|/files/\d|error|exception|traceback|killed|fail|fault", re.I)


class Repository(BaseModel, frozen=True):
    full_name: str | None = Field(default=None, pattern=REPOSITORY)


class Installation(BaseModel, frozen=True):
    id: int


class Event(BaseModel, frozen=True):
    action: str = "opened"
    issue: Issue | None = None
    comment: Comment | None = None
    repository: Repository = Repository()
    installation: Installation | None = None

    def thread(self) -> Thread | None:
        """The part of the issue that the payload contains, or None if the event is irrelevant."""
        issue, comment = self.issue, self.comment
        if issue is None or issue.pull_request is not None or issue.author.is_bot:
            return None
        if comment is None:
            return Thread(issue) if self.action in ("opened", "edited", "reopened") else None
        supplies = self._supplies_log
        if self.action == "deleted":
            return Thread(issue) if supplies else None
        return Thread(issue, [comment]) if supplies or is_summons(comment) else None

    @property
    def caller(self) -> str | None:
        """The person whose permission decides whether this event is acted on."""
        thread = self.thread()
        return thread.callers[0] if thread and thread.callers and not self._supplies_log else None

    @property
    def _supplies_log(self) -> bool:
        issue, comment = self.issue, self.comment
        own = issue and comment and is_written_by_reporter(comment, issue)
        return bool(own and comment and _HOLDS_A_LOG.search(comment.body or ""))


def parse_event(payload: bytes) -> Event:
    if len(payload) > MAX_BYTES:
        raise DoctorError(f"the event is larger than {MAX_BYTES // 2**20} MB")
    try:
        # json.loads detects UTF-16 and a byte order mark in bytes.
        return Event.model_validate(json.loads(payload))
    except ValidationError as error:
        first = error.errors()[0]
        where = ".".join(map(str, first["loc"])) or "the top level"
        raise DoctorError(f"this is not a GitHub event: {where}: {first['msg']}") from error
    except (ValueError, RecursionError) as error:
        raise DoctorError(f"the event is not JSON: {error}") from error
