"""The chat's output: permanent lines, and a live area for progress or a streaming answer."""

import time
from collections.abc import Iterable

from rich.console import Console, ConsoleOptions, Group, RenderableType, RenderResult
from rich.live import Live
from rich.markdown import Markdown
from rich.segment import SegmentLines
from rich.spinner import Spinner

from load_doctor.agent.frontend import Frontend
from load_doctor.render import terminal
from load_doctor.tools import units
from load_doctor.tools.secrets import printable


class Screen(Frontend):
    def __init__(self) -> None:
        self._console = terminal.console()
        self._live: Live | None = None
        self._spinner = Spinner("dots")
        self._stage = self._amount = self._answer = ""
        self._started = 0.0

    def show(self, parts: Iterable[RenderableType]) -> None:
        self.settle()
        terminal.show(self._console, parts)

    def notice(self, text: str) -> None:
        self.show([Group(terminal.plain(text))])

    def aside(self, text: str) -> None:
        self.show([terminal.plain(text, "dim")])

    def tool_called(self, line: str) -> None:
        text = terminal.plain(f"  > {line}", "dim")
        if self._console.is_terminal:
            text.truncate(self._console.width, overflow="ellipsis")
        self.show([text])

    def progress(self, stage: str, done: int = 0, total: int = 0) -> None:
        if not self._console.is_terminal and stage != self._stage and stage.startswith("launch"):
            terminal.console(stderr=True).print(terminal.plain(stage))
        self._stage = stage
        self._amount = f", {done * 100 // total}% of {units.size(total)}" if total else ""
        self._go_live()

    def hear(self, answer: str) -> None:
        """Show the answer streamed so far. The next `settle` prints it permanently."""
        self._answer = answer
        self._go_live()

    def settle(self) -> None:
        if self._live:
            self._live.stop()
            self._live = None
        if answer := self._answer:
            self._answer = ""
            terminal.show(self._console, [_markdown(answer)])

    def _go_live(self) -> None:
        if self._live is None and self._console.is_terminal:
            self._started = time.monotonic()
            self._live = Live(self, console=self._console, transient=True, refresh_per_second=8)
            self._live.start()

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        if answer := self._answer:
            # Lines that have scrolled off the screen cannot be redrawn.
            lines = console.render_lines(_markdown(answer), options, pad=False)
            yield SegmentLines(lines[-max(1, console.height - 2) :], new_lines=True)
        else:
            elapsed = time.monotonic() - self._started
            line = f"{self._stage}{self._amount} ({elapsed:.0f} s; Ctrl-C cancels)"
            self._spinner.update(text=terminal.plain(line, "dim"))
            yield self._spinner


def _markdown(text: str) -> Markdown:
    """Render Markdown without expanding entities: `&#27;` would become a terminal escape."""
    return Markdown(printable(text).replace("&#", "&\u200b#"), hyperlinks=False)
