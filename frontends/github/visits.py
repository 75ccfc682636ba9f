"""The queue of issues to process, and its workers."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import get_args

from huey import Huey
from huey.consumer import Worker
from huey.exceptions import CancelExecution, RetryTask

from load_doctor.github.attend import Action, Outcome, attend
from load_doctor.github.credentials import Connect
from load_doctor.github.storage import Busy
from load_doctor.github.tracker import Tracker
from load_doctor.knowledge.recall.github import GitHubError, RateLimited
from load_doctor.tools.domain.errors import DoctorError

RESULTS = (*get_args(Action), "retried", "failed")

log = logging.getLogger(__name__)


class Visits:
    """Tasks hold an issue's number but not its text, so a leaked token is never stored."""

    def __init__(self, huey: Huey, connect: Connect) -> None:
        self._huey = huey
        self._connect = connect
        self._threads: list[threading.Thread] = []
        # The retry delays add up to nine hours, longer than a GitHub outage.
        task = huey.task(name="visit", retries=15, retry_delay=1, retry_backoff=2)
        self._task = task(self._visit)

    def add(
        self, repository: str, number: int, installation: int | None, caller: str | None = None
    ) -> None:
        self._task(repository, number, installation, caller)

    def waiting(self) -> int:
        return int(self._huey.scheduled_count())

    def count(self, name: str, amount: int = 1) -> int:
        """Counters are stored with the queue, so they cover all processes and survive restarts."""
        return int(self._huey.storage.incr(name, amount))

    def workers_alive(self) -> bool:
        return all(thread.is_alive() for thread in self._threads)

    @contextmanager
    def working(self, workers: int) -> Iterator[None]:
        """Run the workers. On exit, each one finishes its current task first."""
        stop = threading.Event()

        def work() -> None:
            worker = Worker(self._huey, stop, default_delay=0.1, max_delay=1, backoff=1.2)
            while not stop.is_set():
                worker.loop()

        self._threads = [threading.Thread(target=work, daemon=True) for _ in range(workers)]
        for thread in self._threads:
            thread.start()
        try:
            yield
        finally:
            stop.set()
            for thread in self._threads:
                thread.join()

    def _visit(
        self, repository: str, number: int, installation: int | None, caller: str | None = None
    ) -> None:
        def note(result: str, detail: object) -> None:
            log.info("%s#%s %s %s", repository, number, result, detail)
            self.count(result)

        try:
            note(*self._attend(repository, number, installation, caller))
        except Busy:
            raise RetryTask(delay=1) from None
        except RateLimited as limit:
            note("retried", limit)
            raise RetryTask(delay=limit.seconds) from None
        except DoctorError as error:
            again = isinstance(error, GitHubError) and (error.passing or error.status == 401)
            note("retried" if again else "failed", error)
            if again:
                raise CancelExecution from None
        except Exception as error:
            note("retried", repr(error))
            raise

    def _attend(
        self, repository: str, number: int, installation: int | None, caller: str | None
    ) -> Outcome:
        # Locking the repository rather than the issue also keeps its hourly cap exact.
        lock = self._huey.storage.exclusive(repository.lower())
        with lock as renew, self._connect(installation) as api:
            tracker = Tracker(api, repository)
            return attend(tracker, number, tracker.settings(), renew, caller)
