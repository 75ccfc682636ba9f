"""A forked process that answers messages."""

import os
import signal
import sys
from collections.abc import Callable
from multiprocessing.connection import Pipe
from typing import Any

Message = dict[str, Any]


class Child:
    """It lives until `end`, or until no process is left that could ask it."""

    def __init__(self, answer: Callable[..., Message]) -> None:
        self.pipe, theirs = Pipe()
        self.pid = os.fork()
        if self.pid == 0:
            try:
                signal.signal(signal.SIGTERM, signal.SIG_DFL)
                self.pipe.close()
                while True:
                    theirs.send(answer(**theirs.recv()))
            except EOFError:
                pass
            except Exception:
                sys.excepthook(*sys.exc_info())
            finally:
                os._exit(0)
        theirs.close()

    def ask(self, **arguments: Any) -> Message | None:
        """None if it crashed."""
        try:
            self.pipe.send(arguments)
            reply: Message = self.pipe.recv()
        except (EOFError, OSError):
            return None
        return reply

    def end(self) -> None:
        os.kill(self.pid, signal.SIGKILL)
        os.waitpid(self.pid, 0)
        self.pipe.close()
