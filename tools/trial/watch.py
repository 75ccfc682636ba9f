"""Distinguishes a slow load from a hung one."""

import re
import time
from collections import Counter
from contextlib import suppress

import psutil

from load_doctor.tools.engines.base import Engine

NOTICEABLE_BYTES = 32 << 20
REMEMBERED_LINES = 50_000
_VARYING = re.compile(r"\b(?:0x)?[0-9a-fA-F-]{8,}\b|\d+")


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
        self._progressed = time.monotonic()
        self._lines: set[int] = set()
        self._commands: Counter[tuple[str, ...]] = Counter()
        self._bytes = self._logged = 0

    @property
    def idle_seconds(self) -> float:
        return time.monotonic() - self._progressed

    def read(self, line: str) -> None:
        self._logged += len(line.encode())
        percent = re.search(r"\d+%", line)
        key = hash((_VARYING.sub("", line), percent and percent[0]))
        if key not in self._lines and len(self._lines) < REMEMBERED_LINES:
            self._lines.add(key)
            self._progressed = time.monotonic()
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
            self._progressed, self._bytes = time.monotonic(), total
        self._commands |= commands
