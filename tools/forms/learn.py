"""The engine's real command, learnt by running a wrapper until the engine's process appears."""

import os
import subprocess
import tempfile
import time
import uuid
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import psutil

from load_doctor.tools.command import Command
from load_doctor.tools.engines.catalog import all_engines
from load_doctor.tools.errors import DoctorError

POLL_SECONDS = 0.005
_MARK = "DOCTOR_WATCH"
_OF_THE_SHELL = ("_", "SHLVL", "PWD", "OLDPWD", _MARK)


def learn(command: Command, seconds: float) -> Command:
    """All that the wrapper started is ended as soon as the engine is seen, before it listens."""
    mark, earlier = uuid.uuid4().hex, set(psutil.pids())
    with tempfile.TemporaryFile() as log:
        try:
            wrapper = subprocess.Popen(
                command.argv,
                cwd=command.cwd,
                env={**command.environ(), _MARK: mark},
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )
        except OSError as error:
            raise DoctorError(f"cannot run {command.argv[0]}: {error.strerror}") from error
        try:
            deadline = time.monotonic() + seconds
            while time.monotonic() < deadline:
                ended = wrapper.poll() is not None
                started = list(_started(wrapper.pid, mark, earlier))
                if found := next(filter(None, map(_engine_command, started)), None):
                    return found
                if ended and not started:
                    break
                time.sleep(POLL_SECONDS)
        finally:
            while started := list(_started(wrapper.pid, mark, earlier)):
                for process in started:
                    with suppress(psutil.Error):
                        process.kill()
                time.sleep(POLL_SECONDS)
            wrapper.wait()
        log.seek(max(0, log.tell() - 2000))
        said = log.read().decode(errors="replace").strip().rpartition("\n")[2]
    raise DoctorError(
        f"`{command.shell()[:80]}` started no engine that I know"
        + (f"; it said: {said}" if said else "")
    )


def _started(session: int, mark: str, earlier: set[int]) -> Iterator[psutil.Process]:
    """The mark finds those that have left the session, as with `setsid`."""
    for pid in sorted(set(psutil.pids()) - earlier):
        with suppress(psutil.Error, OSError):
            process = psutil.Process(pid)
            ours = os.getsid(pid) == session or process.environ().get(_MARK) == mark
            if (
                ours
                and process.status() != psutil.STATUS_ZOMBIE
                and process.uids().real == os.getuid()
            ):
                yield process


def _engine_command(process: psutil.Process) -> Command | None:
    with suppress(psutil.Error):
        argv, environ, cwd = process.cmdline(), process.environ(), process.cwd()
        # The kernel puts the interpreter in front of a script such as `vllm`.
        behind_python = bool(argv) and Path(argv[0]).name.startswith("python")
        starts = [span[0] for engine in all_engines() if (span := engine.find(argv))]
        if starts and starts[0] <= behind_python and environ:
            changed = {name: environ.get(name) for name in {*environ, *os.environ}}
            env = {
                k: v
                for k, v in sorted(changed.items())
                if v != os.environ.get(k) and k not in _OF_THE_SHELL
            }
            return Command(argv=argv[starts[0] :], env=env, cwd=cwd)
    return None
