"""What the nodes work with and what is never stored: the inspector, the front end, the journal."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

from load_doctor.agent.frontend import Frontend
from load_doctor.agent.planning.planner import Planner
from load_doctor.agent.state import Options, State, changes_of
from load_doctor.tools.domain.command import Command
from load_doctor.tools.domain.findings import Finding
from load_doctor.tools.engines.invocation import without_assignments
from load_doctor.tools.inspector import Inspector

if TYPE_CHECKING:
    from load_doctor.tools.launchers.form import Form


@dataclass(eq=False, repr=False)
class Context:
    command: Command
    options: Options
    frontend: Frontend
    fetched: dict[str, Path] = field(default_factory=dict)
    planner: Planner | None = None
    """Kept from one inspection until the next."""
    bare: Command | None = None
    """The engine's command as observed, for a wrapper that cannot be read into a form."""
    form: Form | None = None
    keeps: Callable[[Finding], bool] | None = None
    """Filters the findings of the rules."""

    @cached_property
    def inspector(self) -> Inspector:
        options, described = self.options, None
        if options.gpus:
            from load_doctor.tools.host.gpu_models import describe_machine

            described = describe_machine(options.gpus)
        return Inspector(
            self.form.command if self.form else self.bare or without_assignments(self.command),
            "deep" if options.deep else "sample",
            described,
            options.engine_version or (self.form.version if self.form else None),
            options.origin,
            self.fetched,
            lambda done, total: self.frontend.progress("hashing", done, total),
            self.form,
            options.ray,
            described_model=options.described_model,
        )

    def planner_for(self, state: State) -> Planner:
        if self.planner is None:
            self.frontend.progress("inspecting")
            self.inspector.rehearser.announce = partial(self.frontend.progress, "rehearsing")
            self.inspector.launched = changes_of(state.launched or [])
            spent = [*state.refuted, *state.declined]
            self.planner = Planner(
                self.inspector, state.options, state.steps, spent, state.report, self.keeps
            )
        return self.planner
