"""Storage for huey that loses no task when a worker is killed.

huey's own storages delete a task when they dequeue it. Here a task stays in the schedule until it
is acknowledged, and dequeuing only postpones it by one lease period.
"""

import hashlib
import sqlite3
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import filelock
import redis.exceptions
from huey import Huey
from huey.storage import RedisStorage, SqliteStorage

from load_doctor.tools.domain.errors import DoctorError
from load_doctor.tools.home import home

# The queue's name includes the version of the task format.
NAME = "load_doctor_1"
_LOCK_WAIT = 2
_RESERVE = """
local task = redis.call('ZRANGEBYSCORE', KEYS[1], '-inf', ARGV[1], 'LIMIT', 0, 1)[1]
if task then redis.call('ZADD', KEYS[1], ARGV[2], task) end
return task
"""


class Busy(Exception):
    """Another worker holds the lock."""


def _seconds(moment: datetime) -> float:
    return moment.replace(tzinfo=UTC).timestamp()


class Sqlite(SqliteStorage):  # type: ignore[misc]
    def __init__(self, name: str, *, lease: float, path: Path) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        super().__init__(name, str(path), fsync=True)
        self._lease, self._folder = lease, path.parent

    def enqueue(self, data: bytes, priority: None = None) -> None:
        self.add_to_schedule(data, datetime.now(UTC))

    def add_to_schedule(self, data: bytes, ts: datetime) -> None:
        insert = "INSERT INTO schedule (queue, data, timestamp) VALUES (?, ?, ?)"
        self.sql(insert, (self.name, data, _seconds(ts)), commit=True)

    def reserve(self) -> tuple[Any, Any]:
        due = "SELECT id, data FROM schedule WHERE queue = ? AND timestamp <= ? ORDER BY timestamp"
        now = time.time()
        with self.db(commit=True) as cursor:
            if not (row := cursor.execute(f"{due} LIMIT 1", (self.name, now)).fetchone()):
                return None, None
            lent = "UPDATE schedule SET timestamp = ? WHERE id = ?"
            cursor.execute(lent, (now + self._lease, row[0]))
        return row[1], row

    def ack(self, receipt: tuple[int, bytes]) -> None:
        self.sql("DELETE FROM schedule WHERE id = ? AND data = ?", receipt, commit=True)

    @contextmanager
    def exclusive(self, key: str) -> Iterator[Callable[[], object]]:
        """A file lock. The OS releases it when the process dies, so it needs no renewal."""
        path = self._folder / f"{hashlib.sha256(key.encode()).hexdigest()[:2]}.lock"
        try:
            with filelock.FileLock(path, timeout=_LOCK_WAIT):
                yield lambda: None
        except filelock.Timeout as error:
            raise Busy from error


class Redis(RedisStorage):  # type: ignore[misc]
    def __init__(self, name: str, *, lease: float, url: str) -> None:
        pool = redis.ConnectionPool.from_url(url, socket_timeout=5, socket_connect_timeout=5)
        super().__init__(name, connection_pool=pool, blocking=False)
        self._lease = lease
        self._reserve = self.conn.register_script(_RESERVE)

    def enqueue(self, data: bytes, priority: None = None) -> None:
        self.add_to_schedule(data, datetime.now(UTC))

    def convert_ts(self, ts: datetime) -> float:
        return _seconds(ts)

    def reserve(self) -> tuple[Any, Any]:
        now = time.time()
        data = self._reserve(keys=[self.schedule_key], args=[now, now + self._lease])
        return data, data

    def ack(self, receipt: bytes) -> None:
        self.conn.zrem(self.schedule_key, receipt)

    @contextmanager
    def exclusive(self, key: str) -> Iterator[Callable[[], object]]:
        """A lock that expires with the lease. Yields its renewal, which raises if it was lost."""
        lock = self.conn.lock(f"{self.name}.{key}", self._lease, blocking_timeout=_LOCK_WAIT)
        if not lock.acquire():
            raise Busy
        try:
            yield lock.reacquire
        finally:
            with suppress(redis.exceptions.LockError):
                lock.release()


def open_queue(redis_url: str | None, lease: float) -> Huey:
    place = {"url": redis_url} if redis_url else {"path": home() / "bot" / "queue.sqlite"}
    try:
        kind = Redis if redis_url else Sqlite
        huey = Huey(NAME, results=False, storage_class=kind, lease=lease, **place)
        huey.scheduled_count()
    except (redis.exceptions.RedisError, sqlite3.Error, ValueError) as error:
        raise DoctorError(f"the queue cannot be opened: {error}") from error
    return huey
