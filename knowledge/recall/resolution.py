"""Picks what solved an issue out of its timeline."""

import re
from collections.abc import Sequence
from typing import Any

from load_doctor.knowledge.recall.github import Comment, Issue
from load_doctor.tools.secrets import printable

EXCERPT = 300

_REMEDY = re.compile(
    r"\b(?:fix(?:ed|es)?|(?:re)?solved|solution|workaround|(?:up|down)grad\w+|try|set(?:ting)?|use"
    r"|pip install|export|duplicate of)\b|(?<!\S)--[a-z]",
    re.IGNORECASE,
)
_SUCCESS = re.compile(r"\b(?:thanks?|thx|works|worked|working now|solved|fixed)\b", re.IGNORECASE)
_STILL_OPEN = re.compile(
    r"same (?:issue|problem|error|here)|any (?:update|progress|solution)|\bstill\b"
    r"|(?:not|n't) (?:work|help|fix)|^\+1|\?$",
    re.IGNORECASE,
)


def _unquoted_text(comment: Comment) -> str:
    lines = printable((comment.body or "")[:20_000]).splitlines()
    return " ".join(word for line in lines if not line.startswith(">") for word in line.split())


def _score(comment: Comment, following: Comment | None, issue: Issue) -> int:
    words = _unquoted_text(comment)
    reply = _unquoted_text(following) if following and following.author == issue.author else ""
    thanked = comment.author != issue.author and _SUCCESS.search(reply)
    return (
        2 * bool(_REMEDY.search(words))
        + 3 * bool(thanked and not _STILL_OPEN.search(reply))
        + comment.by_maintainer
        + min(3, sum(comment.reactions.get(kind, 0) for kind in ("+1", "heart", "hooray")))
        - 4 * bool(_STILL_OPEN.search(words) or _STILL_OPEN.search(reply))
    )


def _best_comment(issue: Issue, timeline: Sequence[dict[str, Any]]) -> tuple[int, str]:
    comments = [Comment.model_validate(e) for e in timeline if e.get("event") == "commented"]
    comments = [comment for comment in comments if not comment.author.is_bot]
    best = (-1, "")
    for comment, following in zip(comments, [*comments[1:], None], strict=False):
        if (score := _score(comment, following, issue)) >= best[0]:
            words = _unquoted_text(comment)
            excerpt = words if len(words) <= EXCERPT else f"{words[:EXCERPT]}…"
            best = (score, f"{excerpt} {comment.html_url}".strip())
    return best


def resolution(issue: Issue, timeline: Sequence[dict[str, Any]]) -> str:
    """The change or comment that most likely solved it, with its address. Empty if none did."""
    tracker = issue.html_url.rpartition("/issues/")[0]
    closes = re.compile(rf"(?:close|fix|resolve)\w*:? +\S*?(?:#|/issues/){issue.number}\b", re.I)
    related = ""
    for event in reversed(timeline):
        pull = (event.get("source") or {}).get("issue") or {}
        merged = (pull.get("pull_request") or {}).get("merged_at")
        if merged and pull["html_url"].startswith(f"{tracker}/"):
            if closes.search(pull.get("body") or ""):
                return f"Fixed by: {pull['title']} {pull['html_url']}"
            related = related or f"Related change: {pull['title']} {pull['html_url']}"
    for event in reversed(timeline):
        if event.get("event") == "closed" and event.get("commit_id"):
            return f"Fixed by {tracker}/commit/{event['commit_id']}"
    score, comment = _best_comment(issue, timeline)
    return comment if score >= 2 else related or comment
