"""The worker process, from the doctor's side."""

import json
import os
import select
import shutil
import subprocess
import sys
import tempfile
import time
import weakref
from contextlib import suppress
from pathlib import Path
from typing import Any

from load_doctor.tools.domain.command import Command

SERVER = Path(__file__).parents[1] / "rehearsal_worker" / "server.py"
GUARD = Path(__file__).parents[1] / "trial" / "guard.py"
_MARK = b"\0reply "
"""Sets a reply apart from whatever the interpreter printed while it started."""
_SETTINGS = {
    "HF_HUB_OFFLINE": "1",
    "HF_HUB_DISABLE_TELEMETRY": "1",
    "DO_NOT_TRACK": "1",
    # The worker forks, which is only safe without threads.
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "TOKENIZERS_PARALLELISM": "false",
}


class WorkerError(Exception):
    """The worker ended, or did not answer in time."""


def time_limit() -> float:
    """For one answer. The first includes importing the engine."""
    with suppress(ValueError):
        return float(os.environ.get("DOCTOR_REHEARSAL_SECONDS", ""))
    return 300


class Worker:
    """Starts at once. It and its scratch folder go with `stop`, this object, or the doctor."""

    def __init__(self, python: Path, driver: Path, command: Command) -> None:
        self.scratch = Path(tempfile.mkdtemp(prefix="doctor-rehearsal-"))
        self.log = self.scratch / "worker.log"
        folders = {
            "REHEARSAL_SCRATCH": str(self.scratch),
            "HF_MODULES_CACHE": str(self.scratch / "remote-code"),
        }
        server = [python, SERVER, driver, self.scratch]
        watched, lifeline = os.pipe()
        try:
            with self.log.open("wb") as log:
                self._guard = subprocess.Popen(
                    [sys.executable, "-I", GUARD, str(watched), *server],
                    cwd=command.cwd,
                    env=command.environ() | _SETTINGS | folders,
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    stderr=log,
                    pass_fds=[watched],
                    start_new_session=True,
                )
        except OSError:
            os.close(lifeline)
            shutil.rmtree(self.scratch)
            raise
        finally:
            os.close(watched)
        self.stop = weakref.finalize(self, _stop, self._guard, lifeline, self.scratch)

    def ask(self, request: dict[str, Any]) -> dict[str, Any]:
        assert self._guard.stdin and self._guard.stdout
        # A request can be larger than a pipe holds, and a worker that hangs would never read it.
        file = self.scratch / "request.json"
        file.write_text(json.dumps(request))
        with suppress(BrokenPipeError, ValueError):
            os.write(self._guard.stdin.fileno(), os.fsencode(file) + b"\n")
        reply, deadline = bytearray(), time.monotonic() + time_limit()
        try:
            while not (_MARK in reply and reply.endswith(b"\n")):
                left = max(0, deadline - time.monotonic())
                if not select.select([self._guard.stdout], [], [], left)[0]:
                    raise WorkerError(f"the rehearsal gave no answer in {time_limit():g} s")
                if not (chunk := os.read(self._guard.stdout.fileno(), 1 << 20)):
                    raise WorkerError("the rehearsal's process ended early")
                reply += chunk
            answer: dict[str, Any] = json.loads(reply.partition(_MARK)[2])
        except ValueError as error:
            self.stop()
            raise WorkerError("the rehearsal was stopped") from error
        except BaseException:
            self.stop()
            raise
        return answer


def _stop(guard: "subprocess.Popen[bytes]", lifeline: int, scratch: Path) -> None:
    os.close(lifeline)
    guard.communicate()
    shutil.rmtree(scratch, ignore_errors=True)
