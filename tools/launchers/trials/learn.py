"""The engine's real command, learnt by running a wrapper until the engine's process appears."""

import os
import re
import shutil
import subprocess
import tempfile
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import psutil

from load_doctor.tools import units
from load_doctor.tools.domain.command import Command
from load_doctor.tools.domain.errors import DoctorError
from load_doctor.tools.engines.catalog import all_engines
from load_doctor.tools.engines.invocation import without_assignments
from load_doctor.tools.launchers.form import Form, read_forms
from load_doctor.tools.launchers.syntax.text import LaunchFiles
from load_doctor.tools.launchers.trials.image_engine import abilities_inside
from load_doctor.tools.launchers.trials.script import learn_call
from load_doctor.tools.text import decode

POLL_SECONDS = 0.005
# These kill other processes, destroy files, or start what the doctor can neither observe nor stop.
_UNSAFE = re.compile(
    r"(?:(?<![\w./-])|bin/)(p?kill|killall|fuser|ray st(?:op|art)|sudo|docker(?:-compose)?|podman"
    r"|nerdctl|kubectl|helm|systemctl|sbatch|srun|ssh|tmux|screen|rm|mv|shred)(?![^\s;)])"
)
_MARK = "DOCTOR_WATCH"
_OF_THE_SHELL = ("_", "SHLVL", "PWD", "OLDPWD", _MARK)


def opaque(command: Command, seconds: float, notice: Callable[[str], None]) -> Command:
    """Observe the engine behind a command in which reading found none."""
    path = command.path(command.argv[0])
    if path.suffix in (".sh", ".bash") and not os.access(path, os.X_OK):
        command = command.model_copy(update={"argv": ["bash", *command.argv]})
    read_forms(command, files := LaunchFiles())
    risky = _unsafe_call(command, files)
    program = command.argv[0]
    if risky or not shutil.which(command.path(program) if "/" in program else program):
        why = f", and I do not run what calls {risky}" if risky else ""
        raise DoctorError(f"`{command.shell()[:80]}` starts no engine that I know{why}")
    notice(f"Running {command.shell()[:80]} until an engine appears, to learn its command.")
    return learn(command, seconds)


def completed(form: Form, seconds: float, notice: Callable[[str], None]) -> Form:
    """Fill in the values that a trial needs and reading could not resolve."""
    if form.site and not shutil.which(form.site.runtime[0]):
        raise DoctorError(f"the container cannot be started: {form.site.runtime[0]} is not found")
    missing = units.some(unknown.what for unknown in form.unknown)
    matters = any(unknown.matters for unknown in form.unknown)
    if form.launch.script and matters:
        notice(f"Running the script up to its engine call, to learn {missing}.")
        return replace(form, observed=learn_call(form, seconds))
    runnable = not (
        form.site or form.allocated or form.launch.script or form.launch.starter is None
    )
    if missing and runnable and not _unsafe_call(form.given, form.files):
        notice(f"Running {form.to_run.shell()[:80]} until the engine appears, to learn {missing}.")
        return replace(form, observed=learn(without_assignments(form.to_run), seconds))
    # A container's words are passed on as they were read.
    if matters or (form.site and missing):
        raise DoctorError(f"cannot launch it without knowing {missing}; set that, or write it out")
    if form.site and not form.installs:
        return replace(form, abilities=abilities_inside(form))
    return form


def _unsafe_call(command: Command, files: LaunchFiles) -> str | None:
    said = "\n".join([command.shell(), *map(decode, files.read.values())])
    found = _UNSAFE.search(re.sub(r"(?m)^\s*#.*", "", said))
    return found[1] if found else None


def learn(command: Command, seconds: float) -> Command:
    """Kills all of the wrapper's processes once the engine appears, before it can listen."""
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
        f"`{command.shell()[:80]}` starts no engine that I know"
        + (f"; it said: {said}" if said else "")
    )


def _started(session: int, mark: str, earlier: set[int]) -> Iterator[psutil.Process]:
    """The marker variable also finds processes that left the session with `setsid`."""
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
        starts = [span[0] for engine in all_engines() if (span := engine.syntax.find(argv))]
        if starts and starts[0] <= behind_python and environ:
            changed = {name: environ.get(name) for name in {*environ, *os.environ}}
            env = {
                k: v
                for k, v in sorted(changed.items())
                if v != os.environ.get(k) and k not in _OF_THE_SHELL
            }
            return Command(argv=argv[starts[0] :], env=env, cwd=cwd)
    return None
