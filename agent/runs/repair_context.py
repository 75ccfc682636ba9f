"""The context of a repair: a run, what applies its changes, and the engine while one is running."""

from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from load_doctor.agent import launch_edits
from load_doctor.agent.runs.context import Context
from load_doctor.agent.runs.record import Run, overlays_in_effect
from load_doctor.agent.state import Step, changes_of
from load_doctor.tools.apply.applier import ChangeApplier
from load_doctor.tools.domain.change import Change
from load_doctor.tools.domain.command import Command
from load_doctor.tools.engines.invocation import Invocation
from load_doctor.tools.home import home
from load_doctor.tools.trial.trial import Trial
from load_doctor.tools.vault import Vault

LAUNCH_FILES = "launch files"


@dataclass(kw_only=True)
class RepairContext(Context):
    run: Run
    trial: Trial | None = None
    _made: tuple[list[Change], Invocation] | None = field(default=None, init=False)

    @cached_property
    def vault(self) -> Vault:
        given, bare = self.command, self.inspector.command
        return Vault.of(Command(argv=[*given.argv, *bare.argv], env=given.env | bare.env))

    @cached_property
    def applier(self) -> ChangeApplier:
        chosen = self.options.overlay_dir
        root = Path(chosen).expanduser().absolute() if chosen else home() / "overlays"
        # Several homes may share an overlay folder or a checkpoint, and each counts from 1.
        name = f"{self.run.name}-{self.run.record.started:%H%M%S}"
        return ChangeApplier(
            self.run.journal,
            root / name,
            self.inspector,
            self.frontend.progress,
            overlays_in_effect,
        )

    def make(self, steps: list[Step]) -> Invocation:
        """Have exactly these steps on disk, and give the command that uses them."""
        changes = changes_of(steps)
        if self._made is None or self._made[0] != changes:
            self._made = None
            call = self.applier.make(changes, self.fetched)
            for path, content in launch_edits.edited_files(self.inspector, call, changes).items():
                self.run.journal.rewrite(LAUNCH_FILES, path, content, keep_links=True)
            self._made = changes, call
        return self._made[1]

    def stop(self) -> None:
        if self.trial:
            self.trial.stop()
            self.trial = None
