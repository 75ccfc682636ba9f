"""A trial of an engine that imports a model into a store, which is the trial's own."""

import tempfile
from pathlib import Path

from load_doctor.tools.engines.invocation import Invocation
from load_doctor.tools.trial.process import Process
from load_doctor.tools.trial.trial import Trial


class ImportTrial(Trial):
    def __init__(self, call: Invocation, log: Path, timeout: float, embeds: bool) -> None:
        # Beside the log, since the store gets a copy of the weights and /tmp is often small.
        self._folder, self._embeds = tempfile.TemporaryDirectory(dir=log.parent), embeds
        super().__init__(call, log, timeout)

    def _start(self, private: Invocation, log: Path) -> Process:
        importing = self.engine.server.importing
        assert importing
        command = importing(private, self.port, Path(self._folder.name), self._embeds)
        return Process(command, log, self.watch.read)

    def _is_ready(self) -> bool:
        return Path(self._folder.name, "ready").exists() and super()._is_ready()

    def stop(self) -> None:
        super().stop()
        self._folder.cleanup()
