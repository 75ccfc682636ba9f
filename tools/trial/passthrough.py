"""Runs a command transparently, and records the start and end of its output."""

import os
import resource
import select
import signal
import subprocess
import termios
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

HEAD, TAIL = 64 << 10, 1 << 20
_LINGER = 1.0
"""Seconds to keep reading after the command exits, since its workers may hold the pipe open."""
_TYPED = (signal.SIGINT, signal.SIGQUIT)
_STOPS = (*_TYPED, signal.SIGTERM, signal.SIGHUP)
_FORWARDED = (*_STOPS, signal.SIGUSR1, signal.SIGUSR2)


@dataclass
class Ending:
    code: int = 0
    """The negated signal number if a signal killed the command."""
    stopped: bool = False
    """The command was asked to stop, so its exit is not a failure."""
    output: bytearray = field(default_factory=bytearray)


def pass_through(argv: list[str]) -> Ending:
    """Run the command in this process group with the same stdin, so that job control works."""
    ending = Ending()
    # If stdout and stderr are the same file, share one channel to preserve their order.
    channels = {fd: _channel(fd) for fd in ((1,) if os.path.sameopenfile(1, 2) else (1, 2))}
    writers = [writer for _, writer in channels.values()]
    targets = {reader: fd for fd, (reader, _) in channels.items()}
    try:
        try:
            child = subprocess.Popen(argv, stdout=writers[0], stderr=writers[-1], close_fds=False)
        finally:
            for writer in writers:
                os.close(writer)
        with _relaying_signals(child, targets, ending):
            _copy(child, targets, ending.output)
            ending.code = child.wait()
    finally:
        for reader in targets:
            os.close(reader)
    ending.stopped |= -ending.code in (*_STOPS, signal.SIGPIPE)
    return ending


def end_like(ending: Ending) -> int:
    """Exit with the command's signal, if any: a shell loop only stops on a signal death."""
    if ending.code >= 0:
        return ending.code
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    with suppress(OSError):  # SIGKILL has no handler to reset
        signal.signal(-ending.code, signal.SIG_DFL)
    signal.raise_signal(-ending.code)
    return 128 - ending.code


def _channel(target: int) -> tuple[int, int]:
    """A pty if the target is a terminal, so that colours and progress bars work, else a pipe."""
    if not os.isatty(target):
        return os.pipe()
    reader, writer = os.openpty()
    attributes = termios.tcgetattr(writer)
    attributes[1] &= ~termios.OPOST
    termios.tcsetattr(writer, termios.TCSANOW, attributes)
    termios.tcsetwinsize(reader, termios.tcgetwinsize(target))
    return reader, writer


def _copy(child: subprocess.Popen[bytes], targets: dict[int, int], kept: bytearray) -> None:
    patience = _LINGER
    while targets and patience > 0:
        over, started = child.poll() is not None, time.monotonic()
        ready = select.select(list(targets), [], [], 0.1)[0]
        # Time blocked on writing does not count, or a slow consumer would lose the last lines.
        patience -= max(time.monotonic() - started, 0.001) if over else 0
        for reader in ready:
            if chunk := _forward(reader, targets[reader]):
                kept += chunk
                del kept[HEAD:-TAIL]
            else:
                del targets[reader]
                os.close(reader)


def _forward(reader: int, target: int) -> bytes:
    """Copy one chunk. Empty if either side has closed; the command then sees a broken pipe."""
    try:
        chunk = rest = os.read(reader, 1 << 16)
        while rest:
            select.select([], [target], [])
            with suppress(BlockingIOError):
                rest = rest[os.write(target, rest) :]
    except OSError:
        return b""
    return chunk


@contextmanager
def _relaying_signals(
    child: subprocess.Popen[bytes], targets: dict[int, int], ending: Ending
) -> Iterator[None]:
    def relay(number: int, _: object) -> None:
        ending.stopped |= number in _STOPS
        # The terminal already sent Ctrl-C to the command. A second one would abort its clean-up.
        if not (number in _TYPED and _is_foreground()):
            child.send_signal(number)

    def resize(number: int, _: object) -> None:
        for reader, target in targets.items():
            with suppress(termios.error):
                termios.tcsetwinsize(reader, termios.tcgetwinsize(target))
        child.send_signal(number)

    handlers = {n: relay for n in _FORWARDED if signal.getsignal(n) is not signal.SIG_IGN}
    before = {n: signal.signal(n, h) for n, h in {**handlers, signal.SIGWINCH: resize}.items()}
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


def _is_foreground() -> bool:
    with suppress(OSError), Path("/dev/tty").open("rb", buffering=0) as terminal:
        return os.tcgetpgrp(terminal.fileno()) == os.getpgrp()
    return False
