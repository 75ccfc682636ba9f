"""An issue with its comments, and the parts of it that the reporter wrote."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from load_doctor.knowledge.recall.github import Comment, Issue

MARKER = "<!-- load-doctor: 1 -->"
"""Starts each of the bot's comments. The number is the marker's format version."""
MAX_CHARS = 262_144

_SUMMONS = re.compile(r"\s*/doctor(?!\S)")
_WISH = re.compile(
    r"\W*(?:feat(?:ure)?(?: request)?|enhancement|rfc|proposal|roadmap|new model|model request"
    r"|docs?|documentation|performance|tracking)\s*[\]:(]|\W*feature request\b",
    re.IGNORECASE,
)
_CHECKBOX = re.compile(r"^- \[[ xX]\] .*\n?", re.MULTILINE)
_SHORT_FIELD = re.compile(r"^### (.{1,80})\n\n(.{1,200})(?=\n\n### |\s*\Z)", re.MULTILINE)
_TEMPLATE_HINT = re.compile(r"<!--(?:(?!<!--).){0,2000}?-->", re.DOTALL)


def is_marked(comment: Comment) -> bool:
    return (comment.body or "").startswith(MARKER)


def is_summons(comment: Comment) -> bool:
    """Whether it says `/doctor`. Only a maintainer's is obeyed."""
    return not comment.author.is_bot and bool(_SUMMONS.match(comment.body or ""))


def is_written_by_reporter(comment: Comment, issue: Issue) -> bool:
    return comment.author.login == issue.author.login and not is_marked(comment)


@dataclass(frozen=True)
class Thread:
    issue: Issue
    comments: Sequence[Comment] = ()
    maintainers: Collection[str] = ()
    """People with a role in the repository whose comments do not show it."""

    @property
    def summoned(self) -> bool:
        calls = filter(is_summons, self.comments)
        return any(call.by_maintainer or call.author.login in self.maintainers for call in calls)

    @property
    def callers(self) -> list[str]:
        """Who said `/doctor` without a visible role, as an organization's private members do."""
        calls = filter(is_summons, self.comments)
        return [] if self.summoned else list(dict.fromkeys(call.author.login for call in calls))

    @property
    def is_wish(self) -> bool:
        return bool(_WISH.match(self.issue.title or ""))

    @property
    def labels(self) -> set[str]:
        names = (label if isinstance(label, str) else label.name for label in self.issue.labels)
        return {name.lower() for name in names}

    def follow_ups(self) -> list[str]:
        """The reporter's latest comments, with quotations of the bot's comment removed."""
        said = "\n".join(comment.body or "" for comment in self.comments if is_marked(comment))
        echoes = {f"> {line}".strip() for line in said.splitlines()}
        bodies = [c.body or "" for c in self.comments if is_written_by_reporter(c, self.issue)]
        return [
            "\n".join(line for line in body.splitlines() if line.strip() not in echoes)
            for body in bodies[-10:]
            if len(body) <= MAX_CHARS
        ]

    def opening(self) -> str:
        """The title and the body. An issue form's short answers become `Question: answer`."""
        body = "\n".join((self.issue.body or "").splitlines())
        body = _CHECKBOX.sub("", _TEMPLATE_HINT.sub("", body))
        body = _SHORT_FIELD.sub(_field, body)
        return f"{self.issue.title or ''}\n\n{body}"


def _field(found: re.Match[str]) -> str:
    question, answer = found[1].rstrip("?: "), found[2].strip()
    if answer == "_No response_":
        return ""
    return f"{question}\n{answer}" if ": " in answer else f"{question}: {answer}"
