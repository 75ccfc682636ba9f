"""Progress on standard error: one live line in a terminal, one line per stage elsewhere."""

import shutil
import sys
import time

from load_doctor.agent.frontend import Frontend
from load_doctor.tools import units
from load_doctor.tools.secrets import printable

_QUIET = ("inspecting", "hashing")
"""Stages that are usually instant, and are not printed when stderr is not a terminal."""
_BAR = 20


class Progress(Frontend):
    def __init__(self) -> None:
        self._live = sys.stderr.isatty()
        self._started = time.monotonic()
        self._stage = self._line = ""

    def notice(self, text: str) -> None:
        self.clear()
        print(printable(text), file=sys.stderr)

    def progress(self, stage: str, done: int = 0, total: int = 0) -> None:
        elapsed = time.monotonic() - self._started
        line = f"{elapsed:4.0f} s  {printable(stage)}"
        if not self._live:
            if stage != self._stage and (stage not in _QUIET or elapsed > 5):
                self._stage = stage
                print(line, file=sys.stderr)
            return
        if total:
            bar = ("\u2588" * (_BAR * done // total)).ljust(_BAR, "\u2591")
            line += f"  {bar} {done * 100 // total}% of {units.size(total)}"
        if line != self._line:
            self._line = line
            width = shutil.get_terminal_size().columns - 1
            print(f"\r{line[:width]}\x1b[K", end="", file=sys.stderr, flush=True)

    def restart_clock(self) -> None:
        self._started = time.monotonic()

    def clear(self) -> None:
        if self._line:
            self._line = ""
            print("\r\x1b[K", end="", file=sys.stderr, flush=True)
