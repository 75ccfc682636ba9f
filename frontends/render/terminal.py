"""Results for the terminal. Text is never parsed as markup, and escapes are removed."""

import re
from collections.abc import Iterable, Iterator

from rich.console import Console, RenderableType
from rich.table import Table
from rich.text import Text

from load_doctor.agent.frontend import Proposal
from load_doctor.agent.result import Result, Usage
from load_doctor.render.memory import memory_lines
from load_doctor.tools.domain.command import Command
from load_doctor.tools.domain.coverage import Coverage
from load_doctor.tools.domain.findings import Finding, Fix
from load_doctor.tools.secrets import printable
from load_doctor.tools.units import counted

LABEL = 10
_DIFF_STYLES = {"+": "green", "-": "red", "@": "cyan"}
_VERDICTS = {
    "ok": ("green", "nothing that I know of stops this launch"),
    "will-fail": ("red", "this launch would fail, or would serve wrong weights"),
    "healthy": ("green", "the command works as it is; nothing was changed"),
    "fixed": ("green", "the engine was relaunched, and the model answers"),
    "not-fixed": ("red", "no repair was verified, and nothing is left changed"),
    "unknown": ("yellow", "I cannot tell from this"),
    "out-of-scope": ("yellow", "this is no failure to load"),
}


def console(*, stderr: bool = False) -> Console:
    return Console(stderr=stderr, markup=False, emoji=False, highlight=False)


def plain(text: str, style: str = "") -> Text:
    return Text(printable(text), style)


def show(target: Console, parts: Iterable[RenderableType]) -> None:
    """Print without wrapping lines that users copy, and without trailing spaces."""
    for part in parts:
        if isinstance(part, Text):
            target.print(part, soft_wrap=True)
            continue
        for line in target.render_lines(part, pad=False):
            text = Text.assemble(*((s.text, s.style or "") for s in line))
            text.rstrip()
            target.print(text, soft_wrap=True)


def hanging(head: Text, body: Text) -> Table:
    """A label followed by `body`, which wraps with a hanging indent."""
    grid = Table.grid()
    grid.add_column(no_wrap=True, width=head.cell_len)
    grid.add_column(overflow="fold")
    grid.add_row(head, body)
    return grid


def labelled(label: str, text: str, style: str = "bold") -> Table:
    return hanging(Text(f"{label:<{LABEL}} ", style), plain(text))


def copyable(label: str, text: str) -> Text:
    return Text.assemble((f"{label:<{LABEL}} ", "bold"), plain(text, "cyan"))


def finding_parts(finding: Finding, fixes: int = 3) -> Iterator[RenderableType]:
    colour = "bold red" if finding.severity == "error" else "bold yellow"
    yield Text.assemble(
        plain(f"{finding.severity}[{finding.code}]", colour),
        (f"  {finding.confidence}, {finding.family}", "dim"),
    )
    yield hanging(Text("  "), plain(finding.cause, "bold"))
    pairs = [re.fullmatch(r"(?s)(?:([^\s:]{1,40}): )?(.*)", line) for line in finding.evidence]
    width = max((len(pair[1] or "") for pair in pairs if pair), default=0)
    for pair in filter(None, pairs):
        yield hanging(plain(f"  {pair[1] or '':<{width}}  ", "dim"), plain(pair[2]))
    for number, fix in enumerate(finding.fixes[:fixes]):
        yield from _fix_parts(fix, "or " if number else "fix")
    for link in finding.links[:2]:
        yield plain(f"see {link}", "dim")


def _fix_parts(fix: Fix, word: str) -> Iterator[RenderableType]:
    style = "bold magenta" if fix.safety == "risky" else "bold green"
    yield hanging(Text(f"{word} ", style), plain(f"({fix.safety}) {fix.summary}"))
    if fix.loses:
        yield hanging(Text("    loses ", "bold red"), plain(", ".join(fix.loses)))
    if fix.diff:
        yield from diff_parts(fix.diff)
    elif fix.command:
        yield from (plain(f"    {line}", "cyan") for line in fix.command.splitlines())


def diff_parts(diff: str) -> Iterator[Text]:
    for line in diff.splitlines():
        header = line.startswith(("--- ", "+++ "))
        yield plain(f"    {line}", "dim" if header else _DIFF_STYLES.get(line[:1], ""))


def _edit_parts(edits: str) -> Iterator[Text]:
    if edits:
        yield plain("in your own files", "bold")
        yield from diff_parts("\n".join(e for e in edits.splitlines() if not e.startswith("+++ ")))
        yield Text()


def proposal_parts(proposal: Proposal) -> Iterator[RenderableType]:
    for finding in proposal.findings:
        yield from finding_parts(finding, fixes=1)
        yield Text()
    yield from _edit_parts(proposal.edits)
    yield from (labelled("note", note) for note in proposal.notes)


def caution(proposal: Proposal) -> str:
    """What makes No the default answer, or nothing."""
    risky = ", ".join(need for need in proposal.needs if need != "loss")
    lost = ", ".join(part for finding in proposal.findings for part in finding.fixes[0].loses)
    warned = f"The server would lose {lost}. " if "loss" in proposal.needs else ""
    return f"This is risky ({risky}). " * bool(risky) + warned


def result_parts(result: Result, seen: Iterable[Finding] = ()) -> Iterator[RenderableType]:
    """Render a result. Findings in `seen` were already shown at approval, and are left out."""
    shown = {(finding.code, finding.cause) for finding in seen}
    if result.error and not (shown and result.status == "fixed"):
        kind = f"{result.error.type}: " if result.error.type else ""
        message = " ".join(result.error.message.split())
        yield labelled("root error", kind + message[:400] + "\u2026" * (len(message) > 400))
        yield Text()
    for finding in result.findings:
        if (finding.code, finding.cause) not in shown:
            yield from finding_parts(finding)
            yield Text()
    yield from _edit_parts("" if shown else result.edits)
    yield from _similar_parts(result)
    if result.memory and not result.run:
        yield from memory_lines(result.memory, LABEL)
    for number, attempt in enumerate(result.attempts, 1):
        if attempt.outcome == "verified":
            yield labelled("verified", attempt.detail, "bold green")
        else:
            summary = f"{attempt.outcome} after {attempt.seconds:.0f} s: {attempt.detail}"
            yield labelled(f"launch {number}", summary)
    if result.usage and result.usage.steps:
        yield labelled("model", usage_text(result.usage))
    yield from (labelled("note", note) for note in result.notes)
    yield from (labelled("next", need) for need in result.needs)
    if result.status == "will-fail" and result.edits and not result.needs:
        yield labelled("next", "Apply the diff above, or let `doctor fix` apply and verify it.")
    chosen = (fix for finding in result.findings for fix in finding.fixes[:1])
    if result.status == "fixed" and (lost := [p for f in chosen for p in f.loses]):
        yield labelled("lost", ", ".join(lost), "bold red")
    if result.status != "explained" and (unchecked := _unchecked(result.coverage)):
        yield labelled("unchecked", unchecked, "bold yellow")
    if result.status in _VERDICTS:
        colour, meaning = _VERDICTS[result.status]
        if result.status == "not-fixed" and result.edits:
            meaning = "your file is patched, and no launch has verified it"
        yield labelled(result.status, meaning, f"bold {colour}")
    if result.command and result.status in ("fixed", "will-fail"):
        yield copyable("run", Command(argv=result.command, env=result.env).shell())
    if result.run and (result.status == "fixed" or result.edits):
        yield copyable("undo", f"doctor undo {result.run}")
    elif result.run and result.status == "not-fixed" and result.attempts:
        yield copyable("logs", f"doctor show {result.run} --log")


def _unchecked(coverage: Iterable[Coverage]) -> str:
    aspects: dict[str, list[str]] = {}
    for part in coverage:
        if not part.checked:
            aspects.setdefault(part.why, []).append(part.aspect)
    return "; ".join(f"{', '.join(names)} ({why})" for why, names in aspects.items())


def usage_text(usage: Usage) -> str:
    tokens = f"{usage.input_tokens:,} tokens in, {usage.output_tokens:,} out"
    return f"{usage.model}: {counted(usage.steps, 'step')}, {tokens}"


def _similar_parts(result: Result) -> Iterator[RenderableType]:
    cited = {link for finding in result.findings for link in finding.links}
    fresh = [similar for similar in result.similar if similar.url not in cited]
    for number, similar in enumerate(fresh[:3] if result.status != "fixed" else []):
        yield labelled("" if number else "similar", similar.title)
        if similar.url:
            yield plain(f"{'':<{LABEL}} {similar.url}", "dim")
