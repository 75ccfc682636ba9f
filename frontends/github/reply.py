"""Whether the bot has something to say on an issue, and what."""

import re
from dataclasses import dataclass
from typing import Literal, get_args

from load_doctor.agent.api import explain
from load_doctor.agent.result import Result
from load_doctor.github import attachments
from load_doctor.github.settings import Settings
from load_doctor.github.thread import MARKER, MAX_CHARS, Thread
from load_doctor.knowledge.recall.github import GitHubError
from load_doctor.render import markdown
from load_doctor.tools.errors import DoctorError
from load_doctor.tools.findings import Confidence
from load_doctor.tools.report.model import Report
from load_doctor.tools.report.read import read_text
from load_doctor.tools.secrets import has_secret

Kind = Literal["explained", "needs_log", "other"]

_SUREST_FIRST = get_args(Confidence)
_WILL_NOT_LOAD = re.compile(
    r"\b(?:fail\w*|can(?:no|')t|can not|won't|(?:will|does) ?n[o']t|unable|crash\w*|hangs?|stuck)"
    r"(?: \w+){0,3} (?:load|start|launch)|\b(?:load|start|launch)\w* (?:fail|crash|hang)",
    re.IGNORECASE,
)
_LONG_WORD = re.compile(r"[\w-]{20,}")
_PLACEHOLDER = re.compile(r"x{8}|your", re.IGNORECASE)

_REVOKE = (
    "> [!CAUTION]\n> This report seems to hold a token or a password. **Revoke it now.** "
    "Editing it out is not enough, because the edit history keeps it."
)
_UPDATES = "Edit the issue or add a comment with the log, and I will update this comment."


@dataclass(frozen=True)
class Reply:
    kind: Kind
    body: str


@dataclass(frozen=True)
class Silence:
    reason: str
    withdraws: bool = False
    """The issue was read, so an earlier comment on it no longer holds."""


def signed(kind: Kind, *parts: str) -> Reply:
    footer = "<sub>Automated comment by load-doctor. It has run nothing, and it can be wrong.</sub>"
    return Reply(kind, "\n\n".join([MARKER, *filter(None, parts), footer]))


WITHDRAWN = signed("other", "The issue has changed, and my earlier comment no longer applies.")


def reply_to(thread: Thread, settings: Settings, *, online: bool) -> Reply | Silence:
    """Without `online`, attached logs and the Hub are left alone."""
    if reason := _reason_to_pass(thread, settings):
        return Silence(reason)
    texts = [thread.opening(), *thread.follow_ups()]
    logs, unread = _attached("\n".join(texts)) if online else ([], [])
    texts += logs
    report, result = _diagnosis(texts, "possible" if thread.summoned else settings.confidence)
    whole = "\n".join([thread.issue.body or "", *texts])
    revoke = _REVOKE if has_secret(whole) else ""

    if result.findings:
        shown = _public(result, thread)
        return signed("explained", revoke, markdown.diagnosis(shown, report))
    if result.status != "out-of-scope":
        if thread.summoned or (settings.ask_for_log and _lacks_root_error(report)):
            return signed("needs_log", revoke, markdown.request([*unread, *result.needs]), _UPDATES)
        if report.engine and _holds_token(whole):
            return signed("other", revoke)
    if thread.summoned:
        return signed("other", revoke, markdown.prose(" ".join(["No diagnosis.", *result.notes])))
    unsure = result.status != "out-of-scope"
    reason = f"no cause is {settings.confidence}" if unsure else "it is no failure to load"
    return Silence(reason, withdraws=True)


def _reason_to_pass(thread: Thread, settings: Settings) -> str | None:
    issue = thread.issue
    if not settings.enabled:
        return "the bot is switched off"
    if issue.locked or issue.pull_request is not None or issue.author.is_bot:
        return "it is locked, a pull request or a bot's"
    if len(issue.title or "") + len(issue.body or "") > MAX_CHARS:
        return f"its body is longer than {MAX_CHARS:,} characters"
    if thread.summoned:
        return None
    if issue.state != "open":
        return "it is closed"
    if ignored := thread.labels & {label.lower() for label in settings.ignore_labels}:
        return f"it has the label {min(ignored)}"
    return "its title says that it is no bug report" if thread.is_wish else None


def _attached(text: str) -> tuple[list[str], list[str]]:
    """The logs, and a sentence for each that cannot be read."""
    logs, unread = [], []
    for address in attachments.attached_logs(text):
        try:
            logs.append(attachments.read_log(address))
        except GitHubError:
            raise
        except DoctorError as error:
            unread.append(f"The attachment {error}.")
    return logs, unread


def _diagnosis(texts: list[str], least: Confidence) -> tuple[Report, Result]:
    """Only findings that are sure enough. The first error counts, or failing that the latest."""
    accepted = _SUREST_FIRST[: _SUREST_FIRST.index(least) + 1]
    for ordered in (texts, texts[::-1])[: len(texts)]:
        report = read_text("\n\n".join(ordered))
        result = explain(report)
        # A sure finding without a source is a repair that was made on the bot's own machine.
        public = [f for f in result.findings if f.links or f.confidence == "possible"]
        sure = [f for f in public if f.confidence in accepted and result.status == "explained"]
        if sure:
            break
    return report, result.model_copy(update={"findings": sure})


def _public(result: Result, thread: Thread) -> Result:
    others = [s for s in result.similar if s.source == "issue" and s.url != thread.issue.html_url]
    return result.model_copy(update={"similar": others})


def _lacks_root_error(report: Report) -> bool:
    if report.kind == "wrapper-only":
        return True
    about_loading = (report.engine or report.model) and _WILL_NOT_LOAD.search(report.text)
    return bool(about_loading) and not (report.error and report.error.type)


def _holds_token(text: str) -> bool:
    """A word with a token's own shape, which alone is worth a comment; `--api-key EMPTY` is not."""
    return any(has_secret(w) and not _PLACEHOLDER.search(w) for w in set(_LONG_WORD.findall(text)))
