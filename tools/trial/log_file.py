"""An engine's log on disk, with a limit on its size."""

from collections import deque
from typing import BinaryIO

LIMIT = 16 << 20
KEPT = 4 << 20
"""Bytes of the start, which has the settings, and of the end, which has the error."""
GAP = b"[load-doctor: the log is too long, and its middle is left out]\n"


class LogFile:
    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        self._head = self._size = self._tail_size = 0
        self._tail: deque[bytes] = deque()

    def write(self, line: str) -> None:
        data = line.encode()
        if self._head < KEPT:
            self._head += len(data)
        else:
            self._tail.append(data)
            self._tail_size += len(data)
            while self._tail_size > KEPT:
                self._tail_size -= len(self._tail.popleft())
        if self._size + len(data) > LIMIT:
            self._size = self._file.seek(self._head)
            self._file.truncate()
            data = b"".join([GAP, *self._tail])
        self._size += len(data)
        self._file.write(data)
        self._file.flush()
