"""Supervises an engine, and kills all of its processes when the doctor exits.

Run as `python -I guard.py FD COMMAND...`. Only the doctor holds the write end of the pipe FD, so it
closes however the doctor exits, even on SIGKILL. This file imports only the standard library.
"""

import ctypes
import os
import select
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

GRACE_SECONDS = 6
_SET_CHILD_SUBREAPER = 36


def descendants() -> list[int]:
    children: dict[int, list[int]] = {}
    for stat in Path("/proc").glob("[0-9]*"):
        with suppress(OSError, ValueError):
            state, parent = (stat / "stat").read_bytes().rpartition(b")")[2].split()[:2]
            if state != b"Z":
                children.setdefault(int(parent), []).append(int(stat.name))
    found = list(children.get(os.getpid(), []))
    for pid in found:
        found += children.get(pid, [])
    return found


def end_all(engine: "subprocess.Popen[bytes]") -> None:
    def send(number: int) -> None:
        if engine.returncode is None:
            with suppress(OSError):
                os.killpg(engine.pid, number)
        for pid in descendants():
            with suppress(OSError):
                if engine.returncode is not None or os.getpgid(pid) != engine.pid:
                    os.kill(pid, number)

    send(signal.SIGTERM)
    asked = time.monotonic()
    while engine.poll() is None or descendants():
        waited = time.monotonic() - asked
        if waited > 10 * GRACE_SECONDS:
            return  # Blocked in a driver call. The pending SIGKILL takes effect when it returns.
        if waited > GRACE_SECONDS:
            send(signal.SIGKILL)
        time.sleep(0.05)
    with suppress(ChildProcessError):
        while os.waitpid(-1, os.WNOHANG)[0]:
            pass


def main(lifeline: int, argv: list[str]) -> int:
    if sys.platform == "linux":
        # Adopt orphaned workers, including those that left the engine's process group.
        ctypes.CDLL(None).prctl(_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    signalled = []
    for number in (signal.SIGTERM, signal.SIGINT, signal.SIGHUP):
        signal.signal(number, lambda received, _: signalled.append(received))
    try:
        engine = subprocess.Popen(argv, start_new_session=True)
    except OSError as error:
        print(f"{type(error).__name__}: {error}")
        return 127
    while engine.poll() is None and not signalled and not select.select([lifeline], [], [], 0.1)[0]:
        pass
    end_all(engine)
    code = engine.returncode or 0
    return code if code >= 0 else 128 - code


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1]), sys.argv[2:]))
