"""Results as GitHub's Markdown.

Causes and fixes contain untrusted text from logs and language models. GitHub detects mentions and
links after removing backslash escapes, so such text is only safe in code spans and blocks.
"""

import re
import shlex
from collections.abc import Iterator, Sequence

from load_doctor.agent.result import Result
from load_doctor.tools.domain.findings import Finding, Similar
from load_doctor.tools.domain.report import Report
from load_doctor.tools.engines.catalog import all_engines
from load_doctor.tools.secrets import printable

_LONGEST = 1500
_SURENESS = {
    "proven": "computed from the numbers in this report",
    "likely": "the report matches a known failure",
    "possible": "this is a guess",
}
_WORD = re.compile(r"(?:`[^`]*`|\S)+")
_PLAIN = re.compile(
    r"""[("']*(?!GH-)[^\W_]+(?:(?:[-'/]|(?<=\d)[.,](?=\d))[^\W_]+)*[%+"').,;:?…]*|[-=/+…]+""", re.I
)
_ADDRESS = re.compile(r"https?://[\w.:-]+/[\w./#%=?+~-]*", re.ASCII)
_THREAD = re.compile(r"https://github\.com/([\w.-]+/[\w.-]+)/(?:issues|pull|discussions)/(\d+)")
_LAUNCHER = re.compile(r"(?:\S*/)?(?:vllm|sglang|llama-server|python[\d.]*)")


def _clipped(text: str) -> str:
    text = printable(text).strip()
    return text if len(text) <= _LONGEST else f"{text[:_LONGEST]}…"


def prose(text: str) -> str:
    """One line of text, with everything except plain words and numbers in code spans."""
    return _WORD.sub(_inert, " ".join(_clipped(text).split())).replace("` `", " ")


def _inert(found: re.Match[str]) -> str:
    word = found[0]
    if _PLAIN.fullmatch(word):
        return word
    # Keep surrounding brackets and punctuation outside the code span.
    before = "(" if word.startswith("(") else ""
    core = word.removeprefix(before).rstrip(".,;:?")
    core = core.removesuffix(")") if core.count(")") > core.count("(") else core
    code = core.replace("`", "").strip()
    return f"{before}`{code}`{word[len(before + core) :]}" if code else word.replace("`", "'")


def block(text: str, language: str = "text") -> str:
    fenceless = re.sub("`{3,}", "'''", _clipped(text))
    return f"```{language}\n{fenceless}\n```"


def link(url: str, title: str = "") -> str:
    if not _ADDRESS.fullmatch(url):
        return prose(title or url)
    if thread := _THREAD.match(url):
        # A direct link would add a "mentioned this" entry to the linked thread every time.
        quiet = url.replace("//", "//redirect.", 1)
        return f'[{prose(title or f"{thread[1]}#{thread[2]}")}]({quiet} "{url}")'
    return f"[{prose(title or url.rstrip('/').rpartition('/')[2])}]({url})"


def diagnosis(result: Result, report: Report) -> str:
    first, *others = result.findings
    parts = [
        f"**Cause:** {prose(first.cause)}",
        block("\n".join([*_root_error(result), *_measured(first)]) or "\n".join(first.evidence)),
        f"**Confidence:** {first.confidence} ({_SURENESS[first.confidence]}).",
        *_fixes(first, result),
        *(f"**Also {other.confidence}:** {prose(other.cause)}" for other in others[:1]),
        *_references(first, result.similar),
        *_proof(report),
    ]
    return "\n\n".join(parts)


def request(needs: Sequence[str]) -> str:
    wanted = needs or ["Send the command, and the whole log from the engine's start."]
    items = "\n".join(f"- {prose(need)}" for need in wanted[:5])
    return f"**I cannot tell the cause from this report yet.**\n\n{items}"


def _root_error(result: Result) -> list[str]:
    error = result.error
    return [": ".join(filter(None, (error.type, error.message)))[:500]] if error else []


def _measured(finding: Finding) -> list[str]:
    return [line for line in finding.evidence if not line.startswith("log: ")]


def _fixes(finding: Finding, result: Result) -> Iterator[str]:
    engine = result.engine
    version = (
        f" for {prose(f'{engine.name} {engine.version}')}" if engine and engine.version else ""
    )
    for number, fix in enumerate(finding.fixes[:3]):
        yield f"**{'Or' if number else f'Fix{version}'}:** {prose(fix.summary)}"
        if fix.command:
            yield block(fix.command, "sh")
        elif fix.diff:
            yield block(fix.diff, "diff")


def _references(finding: Finding, similar: Sequence[Similar]) -> Iterator[str]:
    solved = {s.url: s.title for s in similar if s.url and s.url not in finding.links}
    if solved:
        yield "**Solved before:**"
        yield "\n".join(f"- {link(url, title[:120])}" for url, title in list(solved.items())[:3])
    if finding.links:
        yield "**See also:** " + ", ".join(link(url) for url in finding.links[:3])


def _proof(report: Report) -> Iterator[str]:
    if report.engine not in (None, *(engine.name for engine in all_engines())):
        return
    own = report.command and _LAUNCHER.fullmatch(report.command[0])
    command = shlex.join(report.command) if own else ""
    yield "**To prove it** on your machine, let load-doctor check the files, repair and relaunch:"
    yield block(f"doctor fix -- {command if 0 < len(command) < 1000 else 'YOUR COMMAND'}", "sh")
