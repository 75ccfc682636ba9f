"""Brings the bot's single comment on an issue up to date.

It reads the issue's current state and ignores the event's contents. Visits are therefore
idempotent: they can be repeated, reordered or interrupted, and the next one corrects the result.
"""

import time
from collections.abc import Callable
from dataclasses import replace
from typing import Literal, NamedTuple

from load_doctor.github.reply import WITHDRAWN, Reply, Silence, reply_to
from load_doctor.github.settings import Labels, Settings
from load_doctor.github.thread import Thread
from load_doctor.github.tracker import Tracker
from load_doctor.knowledge.recall.github import Comment, GitHubError

Action = Literal["posted", "edited", "unchanged", "silent", "capped"]
MOST_CALLERS = 5
"""How many of the first, and of the latest, people who said `/doctor` are looked up."""


class Outcome(NamedTuple):
    action: Action
    reason: str = ""

    def __str__(self) -> str:
        return ": ".join(filter(None, self))


def attend(
    tracker: Tracker,
    number: int,
    settings: Settings,
    before_writing: Callable[[], object] = lambda: None,
    caller: str | None = None,
) -> Outcome:
    """`caller` is the person whose `/doctor` is the only reason for this visit."""
    if caller is not None and not tracker.is_maintainer(caller):
        return Outcome("silent", f"{caller} may not triage this repository's issues")
    if not (issue := tracker.issue(number)):
        return Outcome("silent", "it is gone")
    thread = Thread(issue, tracker.comments(number))
    callers = {*thread.callers[:MOST_CALLERS], *thread.callers[-MOST_CALLERS:], caller or ""}
    thread = replace(thread, maintainers=set(filter(tracker.is_maintainer, callers)))
    own = _only_own(tracker, thread)
    reply = reply_to(thread, settings, online=True)
    if isinstance(reply, Silence):
        if not (own and reply.withdraws):
            return Outcome("silent", reply.reason)
        reply = WITHDRAWN
    if own and (own.body or "").split() == reply.body.split():
        return Outcome("unchanged")
    cap = settings.comments_per_hour
    if not own and not thread.summoned and tracker.own_comments_this_hour() >= cap:
        return Outcome("capped", f"this repository has had its {cap} comments for the hour")

    before_writing()
    # Label only when the comment changes, so a label that a maintainer removed stays off.
    _label(tracker, thread, reply, settings.labels)
    if own:
        tracker.edit(own, reply.body)
        return Outcome("edited")
    tracker.post(number, reply.body)
    # Workflow runs share no lock, so two of them may have posted a comment at once.
    _only_own(tracker, Thread(issue, tracker.comments(number)))
    return Outcome("posted")


def attend_patiently(
    tracker: Tracker, number: int, settings: Settings, caller: str | None = None
) -> Outcome:
    """Retry without a queue. Each retry rereads the issue, since a failed post may have landed."""
    for pause in (1, 5):
        try:
            return attend(tracker, number, settings, caller=caller)
        except GitHubError as error:
            if not error.passing:
                raise
            time.sleep(pause)
    return attend(tracker, number, settings, caller=caller)


def _only_own(tracker: Tracker, thread: Thread) -> Comment | None:
    """Return the bot's first comment, and delete any duplicates."""
    own = [comment for comment in thread.comments if tracker.is_own(comment)]
    for extra in own[1:]:
        tracker.delete(extra)
    return own[0] if own else None


def _label(tracker: Tracker, thread: Thread, reply: Reply, labels: Labels) -> None:
    wanted = getattr(labels, reply.kind, None)
    for name in filter(None, (labels.explained, labels.needs_log)):
        present = name.lower() in thread.labels
        if name == wanted and not present:
            tracker.add_label(thread.issue.number, name)
        elif name != wanted and present:
            tracker.remove_label(thread.issue.number, name)
