"""The worker's main process: `python server.py DRIVER_FILE SCRATCH_FOLDER`.

It imports the engine once, then answers requests: each line of its input names a JSON file. Every
model is built in a forked process, and every set of tensors is loaded in a fork of that one. So no
request affects a later one through the engine's global state, and a crash costs only one answer.
"""

import importlib
import json
import os
import runpy
import shutil
import signal
import sys
import types
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection, Pipe
from pathlib import Path
from typing import Any

KEPT_MODELS = 4
Message = dict[str, Any]


class Child:
    """A forked process that answers messages."""

    def __init__(self, serve: Callable[["Connection[Any, Any]"], None]) -> None:
        self.pipe, theirs = Pipe()
        self.pid = os.fork()
        if self.pid == 0:
            try:
                signal.signal(signal.SIGTERM, signal.SIG_DFL)
                self.pipe.close()
                serve(theirs)
            except Exception:
                sys.excepthook(*sys.exc_info())
            finally:
                os._exit(0)
        theirs.close()

    def ask(self, message: Message) -> Message:
        try:
            self.pipe.send(message)
            reply: Message = self.pipe.recv()
        except (EOFError, OSError):
            return {"why_not": "the rehearsal's process crashed"}
        return reply

    def end(self) -> None:
        os.kill(self.pid, signal.SIGKILL)
        os.waitpid(self.pid, 0)
        self.pipe.close()


def serve_model(driver: Any, launch: Message, pipe: "Connection[Any, Any]") -> None:
    from load_doctor.tools.rehearsal_worker.session import Session

    known = set(sys.modules)
    session = Session(driver, **launch)
    imported = [name for name in list(sys.modules) if name not in known]
    while True:
        request = pipe.recv()
        if request.get("tensors") and session.model is not None:
            loader = Child(lambda inner: inner.send(session.load(**inner.recv())))
            reply = session.outcome | loader.ask(request)
            loader.end()
        else:
            reply = session.outcome
        pipe.send(reply | {"imported": imported})
        imported = []


class Server:
    def __init__(self, driver: Any) -> None:
        self.driver = driver
        self.models: dict[str, Child] = {}
        self.to_import: list[str] = []

    def answer(self, launch: Message, load: Message) -> Message:
        key = json.dumps(launch)
        child = self.models.pop(key, None) or self._start(launch)
        reply = child.ask(load)
        if "imported" in reply:
            self.to_import += reply.pop("imported")
            self.models[key] = child
        else:
            child.end()
        return reply

    def _start(self, launch: Message) -> Child:
        if len(self.models) >= KEPT_MODELS:
            self.models.pop(next(iter(self.models))).end()
        # What the last model imported, the next one will most likely need as well.
        for name in self.to_import:
            if name.partition(".")[0] in ("vllm", "sglang", "transformers", "torch"):
                with suppress(Exception):
                    importlib.import_module(name)
        self.to_import = []
        return Child(lambda pipe: serve_model(self.driver, launch, pipe))


def expose_worker_package() -> None:
    """Make this folder importable by its usual name, without the rest of the doctor."""
    here = Path(__file__).parent
    sys.path[:] = [entry for entry in sys.path if Path(entry).resolve() != here.resolve()]
    name = "load_doctor"
    for part in ("", ".tools", f".{here.name}"):
        name += part
        sys.modules[name] = types.ModuleType(name)
        sys.modules[name].__path__ = [str(here)] if name.endswith(here.name) else []


def main(driver_file: str) -> None:
    # The engine logs to stdout and may prompt on stdin, so the protocol gets copies of both.
    requests, replies = os.fdopen(os.dup(0)), os.fdopen(os.dup(1), "w", buffering=1)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    expose_worker_package()
    from load_doctor.tools.rehearsal_worker import isolation

    isolation.allow_loopback_only()
    isolation.forbid_remote_code()
    server, failure = None, ""
    try:
        isolation.keep_off_the_gpu()
        server = Server(runpy.run_path(driver_file)["Driver"]())
        importlib.import_module("load_doctor.tools.rehearsal_worker.session")
    except Exception as error:
        server, failure = None, f"the engine could not be imported: {error!r}"
        sys.excepthook(*sys.exc_info())
    for line in requests:
        request = json.loads(Path(line.rstrip("\n")).read_bytes())
        reply = server.answer(**request) if server else {"why_not": failure}
        print("\0reply", json.dumps(reply), file=replies)


if __name__ == "__main__":
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    try:
        main(sys.argv[1])
    finally:
        # The doctor cannot clean up if it was killed. Shutting torch down would take seconds.
        shutil.rmtree(sys.argv[2], ignore_errors=True)
        os._exit(0)
