"""Distinguishes a slow load from a hung one."""

import re
import time
from contextlib import suppress

import psutil

from load_doctor.tools.engines.base import Engine

NOTICEABLE_BYTES = 32 << 20
REMEMBERED_LINES = 50_000


class Watch:
    """Progress is a new log line, more I/O or memory, or a new process.

    CPU time does not count, since a hung collective busy-waits. Nor do lines differing in a number.
    """

    def __init__(self, engine: Engine) -> None:
        self.stage = f"starting {engine.title}"
        self.skipped: str | None = None
        """The first log line that reports skipped or uninitialized weights."""
        self._engine = engine
        self._progressed = time.monotonic()
        self._lines: set[int] = set()
        self._pids: set[int] = set()
        self._bytes = 0

    @property
    def idle_seconds(self) -> float:
        return time.monotonic() - self._progressed

    def read(self, line: str) -> None:
        percent = re.search(r"\d+%", line)
        key = hash((re.sub(r"\d+", "", line), percent and percent[0]))
        if key not in self._lines and len(self._lines) < REMEMBERED_LINES:
            self._lines.add(key)
            self._progressed = time.monotonic()
        for pattern, stage in self._engine.logs.stages:
            if re.search(pattern, line):
                self.stage = stage
        if self._engine.logs.skipped_weights and re.search(self._engine.logs.skipped_weights, line):
            self.skipped = self.skipped or line.strip()

    def measure(self, family: list[psutil.Process]) -> None:
        total = 0
        for member in family:
            with suppress(psutil.Error, AttributeError):
                total += member.memory_info().rss
                counters = member.io_counters()
                total += counters.read_chars + counters.write_chars
        pids = {member.pid for member in family}
        if total > self._bytes + NOTICEABLE_BYTES or pids - self._pids:
            self._progressed, self._bytes = time.monotonic(), total
        self._pids |= pids
