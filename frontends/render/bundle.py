"""A run as Markdown for an upstream issue. All user-supplied text goes in fenced blocks."""

import re
from collections.abc import Iterator
from pathlib import Path

from load_doctor.agent.bundle import Bundle
from load_doctor.knowledge.matching.bundle import HEADING, stated
from load_doctor.tools.secrets import printable

LOG_CHARACTERS = 30_000
BLOCK_CHARACTERS = 6_000
"""With the log, the five blocks stay under GitHub's 65,536 characters."""


def markdown(bundle: Bundle) -> str:
    return "\n\n".join(_sections(bundle)) + "\n"


def _sections(bundle: Bundle) -> Iterator[str]:
    result, log = bundle.result, bundle.log
    engine = result.engine
    error = (log.error if log else None) or result.error
    known = [f"Engine: {engine.name}"] if engine else []
    known += [f"Engine version: {engine.version}"] if engine and engine.version else []
    findings = [
        line
        for finding in result.findings
        for line in (stated(finding), *(f"  {seen}" for seen in finding.evidence))
    ]
    attempts = [
        f"{number}. {attempt.outcome} after {attempt.seconds:.0f} s, with "
        + ("; ".join(attempt.changes) or "no change")
        for number, attempt in enumerate(result.attempts, 1)
    ]
    blocks = {
        "Root error": [": ".join(filter(None, (error.type, error.message)))] if error else [],
        "Command": [bundle.command.shell()],
        "Environment": [*known, *bundle.facts],
        "Findings": findings,
        "Attempts": attempts,
    }
    yield f"{HEADING}\nOutcome: **{result.status}**"
    for title, lines in blocks.items():
        yield from [f"### {title}", _block("\n".join(lines)[:BLOCK_CHARACTERS])] if lines else []
    if log:
        yield "<details><summary>Log</summary>"
        yield _block(_around_error(log.text, log.error.message if log.error else ""))
        yield "</details>"


def _around_error(text: str, message: str) -> str:
    at = text.find(message[:60].partition("\n")[0]) if message else -1
    end = min(len(text), max(LOG_CHARACTERS, at + LOG_CHARACTERS // 3)) if at >= 0 else len(text)
    start = max(0, end - LOG_CHARACTERS)
    return text[start:end].partition("\n")[2] if start else text[:end]


def _block(text: str) -> str:
    text = re.sub("`{3,}", "'''", printable(text).strip())
    if len(home := str(Path.home())) > 1:
        text = re.sub(rf"(?<![\w/]){re.escape(home)}(?![\w.-])", "~", text)
    return f"```text\n{text}\n```"
