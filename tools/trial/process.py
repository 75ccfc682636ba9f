"""One running engine: its processes and its log."""

import io
import os
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import psutil

from load_doctor.tools.domain.command import Command
from load_doctor.tools.trial.log_file import LogFile
from load_doctor.tools.vault import Vault

GUARD = Path(__file__).with_name("guard.py")
EXIT_GRACE_SECONDS = 0.3
LONGEST_LINE = 1 << 16


class Process:
    """Starts the command immediately. Its process tree ends on `stop` or when the doctor exits."""

    def __init__(self, command: Command, log: Path, on_line: Callable[[str], None]) -> None:
        self.log = log
        self.started = time.monotonic()
        self._stopping = False
        self._lifeline: int | None
        watched, self._lifeline = os.pipe()
        try:
            self._guard = subprocess.Popen(
                [sys.executable, "-I", GUARD, str(watched), *command.argv],
                cwd=command.cwd,
                env={"PYTHONUNBUFFERED": "1", **command.environ()},
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                pass_fds=[watched],
                start_new_session=True,
            )
        finally:
            os.close(watched)
        self._reader = threading.Thread(
            target=self._copy, args=(Vault.of(command), on_line), daemon=True
        )
        self._reader.start()

    def _copy(self, vault: Vault, on_line: Callable[[str], None]) -> None:
        assert self._guard.stdout
        # With universal newlines, each redraw of a progress bar is a line and counts as progress.
        output = io.TextIOWrapper(self._guard.stdout, encoding="utf-8", errors="replace")
        with output, self.log.open("wb") as file:
            log = LogFile(file)
            while line := output.readline(LONGEST_LINE):
                line = vault.masked(line)
                with suppress(OSError):
                    log.write("" if self._stopping else line)
                on_line(line)

    @property
    def seconds(self) -> float:
        return time.monotonic() - self.started

    @property
    def exit_code(self) -> int | None:
        return self._guard.poll()

    def family(self) -> list[psutil.Process]:
        with suppress(psutil.Error):
            return psutil.Process(self._guard.pid).children(recursive=True)
        return []

    def listens_on(self, port: int) -> bool:
        for member in self.family():
            with suppress(psutil.Error):
                sockets = member.net_connections("tcp")
                if any(s.status == psutil.CONN_LISTEN and s.laddr.port == port for s in sockets):
                    return True
        return False

    def wait(self) -> int:
        return self._guard.wait()

    def stop(self) -> None:
        if self._lifeline is not None:
            # Stop logging before shutdown: errors that the shutdown causes would mislead diagnosis.
            with suppress(subprocess.TimeoutExpired):
                self._guard.wait(EXIT_GRACE_SECONDS)
            self._stopping = self.exit_code is None
            lifeline, self._lifeline = self._lifeline, None
            os.close(lifeline)
        self._guard.wait()
        self._reader.join(5)
