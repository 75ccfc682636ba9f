"""The worker's main process: `python server.py DRIVER_FILE SCRATCH_FOLDER`.

It imports the engine once, then answers requests: each line of its input names a JSON file. Every
model is built in a forked process, and every set of tensors is loaded in a fork of that one. So no
request affects a later one through the engine's global state, and a crash costs only one answer.
"""

import json
import os
import runpy
import shutil
import signal
import sys
import types
from pathlib import Path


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
        from load_doctor.tools.rehearsal_worker.models import Models

        server = Models(runpy.run_path(driver_file)["Driver"]())
    except Exception as error:
        failure = f"the engine could not be imported: {error!r}"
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
