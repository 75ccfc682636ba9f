"""Answers whether a launch would load: from memory, from the cache, or by rehearsing it."""

import os
import tempfile
import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from load_doctor.tools import secrets
from load_doctor.tools.domain.errors import DoctorError
from load_doctor.tools.domain.rehearsal import Rehearsal
from load_doctor.tools.rehearsal import cache, python_engine
from load_doctor.tools.rehearsal.launch import Launch
from load_doctor.tools.rehearsal.process import Worker, WorkerError, time_limit
from load_doctor.tools.rehearsal.view import write_gguf_view
from load_doctor.tools.vault import Vault

NOT_ASKED = "the load was not rehearsed; --deep does that"


@dataclass(eq=False, repr=False)
class Rehearser:
    """Keeps one worker for a whole run, since importing an engine takes longer than the rest."""

    live: bool = False
    """Whether it may start the engine's code. If not, only earlier results are used."""
    announce: Callable[[], None] = lambda: None
    """Called before a rehearsal that the user will have to wait for."""
    _results: dict[object, Rehearsal] = field(default_factory=dict)
    _worker: tuple[object, Worker] | None = None
    _broken: str = ""
    _lock: threading.Lock = field(default_factory=threading.Lock)

    def rehearse(self, launch: Launch) -> Rehearsal:
        if reason := _obstacle(launch):
            return Rehearsal(why_not=reason)
        if not self.live:
            return cache.recall(launch) or Rehearsal(why_not=NOT_ASKED)
        key = _key(launch)
        with self._lock:
            if key not in self._results:
                earlier = cache.recall(launch)
                # A fault is confirmed anew, so that `--deep` corrects a result that is out of date.
                self._results[key] = earlier if earlier and earlier.passed else self._run(launch)
            return self._results[key]

    def withdraw(self, launch: Launch) -> None:
        """The engine has started on a launch that the rehearsal refused. It has the last word."""
        self._broken = "the rehearsal raised an error that the real launch did not"
        self._results = {_key(launch): Rehearsal(why_not=self._broken)}
        cache.forget(launch)

    def _run(self, launch: Launch) -> Rehearsal:
        if self._broken:
            return Rehearsal(why_not=self._broken)
        if threading.current_thread() is threading.main_thread():
            self.announce()
        try:
            if launch.call.engine.loader.dry_run:
                result, sources = _dry_run(launch), list[str]()
            else:
                result, sources = python_engine.rehearse(self._worker_for(launch), launch)
        except WorkerError as error:
            self._broken = str(error)
            return Rehearsal(why_not=self._broken)
        except (OSError, DoctorError) as error:
            return Rehearsal(why_not=f"the rehearsal could not be set up: {error}")
        result = _masked(result, Vault.of(launch.call.command))
        cache.remember(launch, result, sources)
        return result

    def _worker_for(self, launch: Launch) -> Worker:
        command, python = launch.call.command, launch.environment.python
        driver = launch.call.engine.loader.rehearsal_driver
        assert python and driver
        # Engines read many variables while they are imported.
        identity = (python, command.cwd, launch.variables)
        if self._worker is None or self._worker[0] != identity or not self._worker[1].stop.alive:
            self._stop_worker()
            self._worker = identity, Worker(python, driver, command)
        return self._worker[1]

    def _stop_worker(self) -> None:
        if worker := self._worker:
            worker[1].stop()

    def close(self) -> None:
        """Also ends a rehearsal that is running in another thread."""
        self._broken = "the run has ended"
        self._stop_worker()


def _dry_run(launch: Launch) -> Rehearsal:
    dry_run, program = launch.call.engine.loader.dry_run, launch.environment.program
    assert dry_run and program
    model = launch.checkpoint.source.file
    if not launch.tensors or not model:
        return Rehearsal(why_not=launch.unreadable or "the model is not a complete GGUF file")
    with tempfile.TemporaryDirectory(prefix="doctor-rehearsal-") as folder:
        write_gguf_view(launch, Path(folder))
        return dry_run(launch.call, program, Path(folder, model), time_limit())


def _key(launch: Launch) -> object:
    return launch.command_key, launch.model_key, launch.tensors_key


def _obstacle(launch: Launch) -> str:
    engine, environment = launch.call.engine, launch.environment
    if "rehearsal" in os.environ.get("DOCTOR_WITHOUT", "").split(","):
        return "rehearsals are switched off by DOCTOR_WITHOUT"
    if not environment.has(engine.package):
        return f"this launch's {engine.title} is not installed here"
    if not (engine.loader.rehearsal_driver or engine.loader.dry_run):
        return f"{engine.title} cannot be rehearsed"
    if environment.patches or environment.moving:
        return "the engine's installation is about to change"
    return ""


def _masked(result: Rehearsal, vault: Vault) -> Rehearsal:
    """The engine's messages may quote the command."""

    def mask(text: str) -> str:
        return secrets.mask(vault.masked(text))

    refusal = result.refusal
    refusal = refusal and refusal.model_copy(update={"message": mask(refusal.message)})
    return result.model_copy(update={"refusal": refusal, "why_not": mask(result.why_not)})
