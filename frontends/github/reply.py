"""Decides whether the bot comments on an issue, and composes the comment."""

import re
from collections import Counter
from dataclasses import dataclass
from typing import Literal, get_args

from load_doctor.agent.api import explain
from load_doctor.agent.result import Result
from load_doctor.github import attachments
from load_doctor.github.hub_config import with_config
from load_doctor.github.settings import Settings
from load_doctor.github.thread import MARKER, MAX_CHARS, Thread
from load_doctor.knowledge.matching.upgrades import only_changes_build
from load_doctor.knowledge.recall.github import GitHubError
from load_doctor.render import markdown
from load_doctor.tools.domain.errors import DoctorError
from load_doctor.tools.domain.findings import Confidence
from load_doctor.tools.domain.report import Report
from load_doctor.tools.logs.read import read_text
from load_doctor.tools.secrets import mask

Kind = Literal["explained", "needs_log", "other"]

_SUREST_FIRST = get_args(Confidence)
_WILL_NOT_LOAD = re.compile(
    r"\b(?:fail\w*|can(?:no|')t|can not|won't|(?:will|does) ?n[o']t|unable|crash\w*|hangs?|stuck)"
    r"(?: \w+){0,3} (?:load|start|launch)|\b(?:load|start|launch)\w* (?:fail|crash|hang)",
    re.IGNORECASE,
)
_LONG_WORD = re.compile(r"[\w-]{8,}")
_PLACEHOLDER = re.compile(
    r"x{6}|your|dummy|abc123|redacted|placeholder|^(?:sk-)?[a-z_-]{0,20}$", re.IGNORECASE
)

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
    """The issue was analysed without result, so any earlier comment is out of date."""


def signed(kind: Kind, *parts: str) -> Reply:
    footer = "<sub>Automated comment by load-doctor. It has run nothing, and it can be wrong.</sub>"
    return Reply(kind, "\n\n".join([MARKER, *filter(None, parts), footer]))


WITHDRAWN = signed("other", "The issue has changed, and my earlier comment no longer applies.")


def reply_to(thread: Thread, settings: Settings, *, online: bool) -> Reply | Silence:
    """Compose the reply. Attached logs and the Hub are only fetched if `online`."""
    if reason := _reason_to_skip(thread, settings):
        return Silence(reason)
    texts = [thread.opening(), *thread.follow_ups()]
    logs, unread = _attached("\n".join(texts)) if online else ([], [])
    texts += logs
    report, result = _diagnosis(texts)
    findings = result.findings
    in_scope = result.status != "out-of-scope"
    if online and settings.check_hub and in_scope and (findings or _lacks_root_error(report)):
        findings = with_config(findings, report)
    least = _SUREST_FIRST.index("possible" if thread.summoned else settings.confidence)
    findings = [f for f in findings if _SUREST_FIRST.index(f.confidence) <= least]
    revoke = _REVOKE if _leaks("\n".join([thread.issue.body or "", *texts])) else ""

    only_upgrade = findings and all(only_changes_build(fix) for f in findings for fix in f.fixes)
    if only_upgrade and not (thread.summoned or revoke):
        return Silence("it could only advise to upgrade or to report it", withdraws=True)
    if findings:
        solved = [
            s for s in result.similar if s.source == "issue" and s.url != thread.issue.html_url
        ]
        shown = result.model_copy(update={"findings": findings, "similar": solved})
        return signed("explained", revoke, markdown.diagnosis(shown, report))
    if in_scope:
        if thread.summoned or (settings.ask_for_log and _lacks_root_error(report)):
            return signed("needs_log", revoke, markdown.request([*unread, *result.needs]), _UPDATES)
        if report.engine and revoke:
            return signed("other", revoke)
    if thread.summoned:
        return signed("other", revoke, markdown.prose(" ".join(["No diagnosis.", *result.notes])))
    reason = f"no cause is {settings.confidence}" if in_scope else "it is no failure to load"
    return Silence(reason, withdraws=True)


def _reason_to_skip(thread: Thread, settings: Settings) -> str | None:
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
    """The attached logs, and a note for each one that cannot be read."""
    logs, unread = [], []
    for address in attachments.attached_logs(text):
        try:
            logs.append(attachments.read_log(address))
        except GitHubError:
            raise
        except DoctorError as error:
            unread.append(f"The attachment {error}.")
    return logs, unread


def _diagnosis(texts: list[str]) -> tuple[Report, Result]:
    """Diagnose the thread's first error, or the latest if only that one has a known cause."""
    first = _explained(texts)
    if len(texts) == 1 or _is_sure(first[1]):
        return first
    latest = _explained(texts[::-1])
    return latest if _is_sure(latest[1]) else first


def _is_sure(result: Result) -> bool:
    return any(finding.confidence != "possible" for finding in result.findings)


def _explained(texts: list[str]) -> tuple[Report, Result]:
    report = read_text("\n\n".join(texts))
    result = explain(report)
    # A learned repair is about the bot's own machine.
    public = [finding for finding in result.findings if finding.origin != "recall"]
    findings = public if result.status == "explained" else []
    return report, result.model_copy(update={"findings": findings})


def _lacks_root_error(report: Report) -> bool:
    if report.kind == "wrapper-only":
        return True
    about_loading = (report.engine or report.model) and _WILL_NOT_LOAD.search(report.text)
    return bool(about_loading) and not (report.error and report.error.type)


def _leaks(text: str) -> bool:
    """Whether the text contains a real-looking secret, unlike `api_key="EMPTY"`."""
    hidden = Counter(_LONG_WORD.findall(text)) - Counter(_LONG_WORD.findall(mask(text)))
    return not all(map(_PLACEHOLDER.search, hidden))
