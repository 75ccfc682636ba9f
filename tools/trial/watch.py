"""Distinguishes a slow load from a hung one."""

import re
import time
from collections import Counter
from contextlib import suppress

import psutil

from load_doctor.tools.engines.base import Engine

NOTICEABLE_BYTES = 32 << 20
REMEMBERED_LINES = 50_000
_VARYING = re.compile(r"\b[a-fA-F-]{8,}\b|(?<![^\W_])[^\W\d_]*\d[^\W_]*")
LINES_ALONE = 6
"""For how many timeouts new lines count as progress when nothing else shows any."""
LONGEST = 144
"""How many timeouts a launch may take in all. By default that is a day: 700 GB at 10 MB/s."""


class Watch:
    """Progress is a new log line, more I/O or memory, or a new kind or number of processes.

    CPU time does not count, since a hung collective busy-waits. Nor does a retry loop: its lines
    differ only in a counter or an id, and its child processes repeat one command.
    """

    def __init__(self, engine: Engine) -> None:
        self.stage = f"starting {engine.title}"
        self.skipped: str | None = None
        """The first log line that reports skipped or uninitialized weights."""
        self._engine = engine
        self._started = self._worked = self._progressed = time.monotonic()
        self._lines: set[int] = set()
        self._commands: Counter[tuple[str, ...]] = Counter()
        self._bytes = self._logged = 0

    @property
    def idle_seconds(self) -> float:
        return time.monotonic() - self._progressed

    def overdue(self, timeout: float) -> str | None:
        """Why the launch is not waited for any longer."""
        if self.idle_seconds > timeout:
            return f"no progress for {timeout:g} s while {self.stage}"
        if time.monotonic() - self._worked > LINES_ALONE * timeout:
            return f"no progress but log lines for {LINES_ALONE * timeout:g} s while {self.stage}"
        if time.monotonic() - self._started > LONGEST * timeout:
            return f"not ready after {LONGEST * timeout:g} s, {LONGEST} times --timeout"
        return None

    def read(self, line: str) -> None:
        self._logged += len(line.encode())
        percent, wording = re.search(r"(?<!\d)\d{1,3}%", line), _VARYING.sub("", line)
        key = hash((wording, percent and percent[0]))
        if key not in self._lines and len(self._lines) < REMEMBERED_LINES:
            self._lines.add(key)
            self._progressed = time.monotonic()
            if percent:
                self._worked = self._progressed
        for pattern, stage in self._engine.logs.stages:
            if re.search(pattern, line):
                self.stage = stage
        if self._engine.logs.skipped_weights and re.search(self._engine.logs.skipped_weights, line):
            self.skipped = self.skipped or line.strip()

    def measure(self, family: list[psutil.Process]) -> None:
        # Writing the log is no progress in itself.
        total, commands = -self._logged, Counter[tuple[str, ...]]()
        for member in family:
            with suppress(psutil.Error, AttributeError):
                if command := tuple(member.cmdline()):
                    commands[command] += 1
                total += member.memory_info().rss
                counters = member.io_counters()
                total += counters.read_chars + counters.write_chars
        if total > self._bytes + NOTICEABLE_BYTES or commands - self._commands:
            self._worked = self._progressed = time.monotonic()
            self._bytes = total
        self._commands |= commands
