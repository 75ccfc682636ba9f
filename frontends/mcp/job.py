"""A repair that runs in the background, since it outlasts any client's patience for one call."""

import threading
from dataclasses import dataclass, field

from load_doctor.agent.frontend import Frontend, Proposal
from load_doctor.agent.result import Result
from load_doctor.agent.state import Options, State
from load_doctor.mcp.consent import Consent
from load_doctor.tools.domain.command import Command
from load_doctor.tools.domain.report import Report


class _Cancelled(BaseException):
    """Like Ctrl-C, it makes the run end its engine and roll back."""


@dataclass
class Job(Frontend):
    command: Command
    consent: Consent
    stage: str = "starting"
    notices: list[str] = field(default_factory=list)
    pending: Proposal | None = None
    """The changes that wait for the person's answer."""
    result: Result | None = None
    state: State | None = None
    problem: str = ""
    over: bool = False
    _answer: bool = False
    _cancelled: bool = False
    _changed: threading.Condition = field(default_factory=threading.Condition)

    def start(self, options: Options, log: Report | None) -> None:
        threading.Thread(target=self._run, args=(options, log), daemon=True).start()

    def wait(self, seconds: float) -> None:
        """Until it ends or needs an answer."""
        with self._changed:
            self._changed.wait_for(lambda: self.over or self.pending, seconds)

    def answer(self, approved: bool) -> None:
        with self._changed:
            self._answer, self.pending = approved, None
            self._changed.notify_all()

    def cancel(self, patience: float = 60) -> None:
        with self._changed:
            self._cancelled = True
            self._changed.notify_all()
            self._changed.wait_for(lambda: self.over, patience)

    def notice(self, text: str) -> None:
        self.notices.append(text)

    def progress(self, stage: str, done: int = 0, total: int = 0) -> None:
        if self._cancelled:
            raise _Cancelled
        self.stage = stage + (f" ({100 * done // total}%)" if total else "")

    def approve(self, proposal: Proposal) -> bool:
        if self.consent.covers(proposal):
            return True
        with self._changed:
            self.pending = proposal
            self._changed.notify_all()
            self._changed.wait_for(lambda: self.pending is None or self._cancelled)
        self.progress("applying")
        return self._answer

    def _run(self, options: Options, log: Report | None) -> None:
        from load_doctor.agent import driver

        try:
            self.result, self.state = driver.start(self.command, options, self, log)
        except _Cancelled:
            self.problem = "cancelled, and rolled back"
        except Exception as error:
            self.problem = str(error) or repr(error)
        with self._changed:
            self.over, self.pending = True, None
            self._changed.notify_all()
