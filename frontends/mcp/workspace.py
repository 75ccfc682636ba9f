"""What the server remembers between calls: the launch under inspection, proposals and repairs."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path

from load_doctor.agent import launch_files
from load_doctor.agent.frontend import Frontend
from load_doctor.agent.investigator.tools.base import Scene
from load_doctor.agent.runs.context import Context
from load_doctor.agent.state import Options, State
from load_doctor.knowledge.policy.permissions import needs_of
from load_doctor.mcp.consent import Consent
from load_doctor.mcp.job import Job
from load_doctor.tools.domain.change import SetEnv
from load_doctor.tools.domain.command import Command
from load_doctor.tools.domain.errors import DoctorError
from load_doctor.tools.domain.findings import Finding
from load_doctor.tools.engines.invocation import without_assignments


@dataclass
class Workspace:
    consent: Consent
    options: Options
    jobs: list[Job] = field(default_factory=list)
    proposals: list[tuple[Command, list[Finding]]] = field(default_factory=list)
    _context: Context | None = None
    _lock: threading.Lock = field(default_factory=threading.Lock)

    def readable(self, command: Command) -> Command:
        """Inspection asks nobody, and yet starts the engine's interpreter with these variables."""
        given = without_assignments(command).env
        loading = [n for n, value in given.items() if needs_of([SetEnv(name=n, value=value)])]
        if loading and "remote-code" not in self.consent.allow:
            raise DoctorError(
                f"{loading[0]} can load code, so this launch is inspected only by `fix`, which "
                "asks the user, or if they start this server with --allow remote-code"
            )
        return command

    def job(self, number: int) -> Job:
        if not 1 <= number <= len(self.jobs):
            raise DoctorError(f"there is no job {number}; `fix` starts one")
        return self.jobs[number - 1]

    def last_state(self, command: Command) -> State | None:
        """Of this command's latest repair, if that left a failure to look into."""
        job = next((job for job in reversed(self.jobs) if job.command == command), None)
        return job.state if job and job.result and job.result.exit_code else None

    def suggestions(self, number: int | None, command: Command) -> list[Finding]:
        if number is None:
            return []
        if not 1 <= number <= len(self.proposals) or self.proposals[number - 1][0] != command:
            raise DoctorError(f"there is no proposal {number} for this command; call `propose`")
        return self.proposals[number - 1][1]

    @contextmanager
    def scene(self, command: Command) -> Iterator[Scene]:
        """One context is kept, since its rehearsal worker takes seconds to start."""
        with self._lock:
            if self._context is None or self._context.command != self.readable(command):
                self._release()
                form = launch_files.forms_of(command)[0]
                self._context = Context(command, self.options, Frontend(), form=form)
            # The client has a shell of its own, and may have changed files since the last call.
            self._context.inspector.forget()
            self._context.planner = None
            state = State(command=command, options=self.options)
            if last := self.last_state(command):
                kept = {"steps": [], "proposal": [], "options": self.options}
                state = last.model_copy(update=kept)
            planner = replace(self._context.planner_for(state))
            planner.repair_proven()
            yield Scene(state, Frontend(), planner)

    def close(self) -> None:
        for job in self.jobs:
            job.cancel()
        self._release()

    def _release(self) -> None:
        if self._context:
            self._context.inspector.rehearser.close()


def command_in(words: list[str], cwd: str | None) -> Command:
    if not words:
        raise DoctorError("`command` is the launch's words, as in ['vllm', 'serve', './model']")
    folder = Path(cwd or ".").expanduser().absolute()
    if not folder.is_dir():
        raise DoctorError(f"{cwd} is not a folder")
    return Command(argv=words, cwd=str(folder))
