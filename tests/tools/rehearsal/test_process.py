"""The worker's life, with a stand-in for its interpreter, so that no engine is imported."""

import subprocess
import sys
import tempfile
from pathlib import Path

import psutil
import pytest

from load_doctor.tools.domain.command import Command
from load_doctor.tools.rehearsal.process import SERVER, Worker, WorkerError
from tests.support.loopback import wait_until


def interpreter(folder, script):
    path = folder / "python"
    path.write_text(f"#!/bin/sh\n{script}\n")
    path.chmod(0o755)
    return path


@pytest.fixture
def hanging(tmp_path):
    """It starts a process of its own, notes that one's id, and never answers."""
    return interpreter(
        tmp_path, f"sleep 600 & echo $! > {tmp_path}/new; mv {tmp_path}/new {tmp_path}/pid; wait"
    )


def has_ended(pid_file):
    try:
        return psutil.Process(int(pid_file.read_text())).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_a_worker_that_hangs_is_ended_at_the_time_limit(hanging, tmp_path, monkeypatch):
    monkeypatch.setenv("DOCTOR_REHEARSAL_SECONDS", "0.2")
    worker = Worker(hanging, Path("driver"), Command(argv=["engine"]))
    wait_until((tmp_path / "pid").exists)
    with pytest.raises(WorkerError, match=r"no answer in 0\.2 s"):
        worker.ask({"tensors": ["more than a pipe holds"] * 100_000})
    assert has_ended(tmp_path / "pid")
    assert not worker.scratch.exists()


def test_a_worker_ends_when_the_doctor_is_killed(hanging, tmp_path):
    program = (
        "import sys, time; from load_doctor.tools.rehearsal.process import *;"
        "worker = Worker(sys.argv[1], 'driver', Command(argv=['engine'])); time.sleep(600)"
    )
    environ = Command(argv=[], env={"TMPDIR": str(tmp_path)}).environ()
    with subprocess.Popen([sys.executable, "-c", program, hanging], env=environ) as doctor:
        wait_until((tmp_path / "pid").exists)
        doctor.kill()
    wait_until(lambda: has_ended(tmp_path / "pid"))


def test_a_worker_that_crashes_is_an_error_and_no_answer(tmp_path):
    worker = Worker(interpreter(tmp_path, "echo noise; exit 3"), Path("d"), Command(argv=["e"]))
    with pytest.raises(WorkerError, match="ended early"):
        worker.ask({})


def test_an_engine_that_cannot_be_imported_is_not_checked(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    (tmp_path / "driver.py").write_text("import an_engine_that_is_not_there\n")
    worker = Worker(Path(sys.executable), tmp_path / "driver.py", Command(argv=["engine"]))
    assert "could not be imported" in worker.ask({"launch": {}, "load": {}})["why_not"]
    worker.stop()
    assert not worker.scratch.exists()


def test_a_socket_bound_to_all_addresses_gets_loopback():
    program = (
        "import runpy, socket, sys; runpy.run_path(sys.argv[1])['expose_worker_package']();"
        "from load_doctor.tools.rehearsal_worker import isolation; isolation.allow_loopback_only();"
        "s = socket.socket(); s.bind(('', 0)); print(s.getsockname()[0])"
    )
    bound = subprocess.run([sys.executable, "-c", program, SERVER], capture_output=True, text=True)
    assert bound.stdout == "127.0.0.1\n", bound.stderr
