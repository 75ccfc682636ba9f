"""`check` for one launch, and for every launch in a set of files."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, field
from pathlib import Path
from threading import Thread
from typing import TYPE_CHECKING, Any

from load_doctor.agent import launch_files
from load_doctor.agent.answer import answer
from load_doctor.agent.frontend import Frontend
from load_doctor.agent.result import Result
from load_doctor.agent.runs.context import Context
from load_doctor.agent.state import Options, State
from load_doctor.knowledge import rules
from load_doctor.tools.checkpoint.hub import remembering
from load_doctor.tools.domain.command import Command
from load_doctor.tools.domain.errors import DoctorError
from load_doctor.tools.domain.findings import Finding, Location
from load_doctor.tools.engines.catalog import all_engines, engine_of
from load_doctor.tools.inspector import Inspector
from load_doctor.tools.launchers import marks
from load_doctor.tools.secrets import mask

if TYPE_CHECKING:
    from load_doctor.tools.launchers.form import Form


@dataclass(eq=False, repr=False)
class Checker:
    """Its launches share what is read of each model, engine and machine."""

    options: Options
    frontend: Frontend
    _shared: dict[object, Any] = field(default_factory=dict)

    def launch(self, command: Command, form: Form | None) -> Result:
        silenced: list[str] = []

        def keeps(finding: Finding) -> bool:
            if form and marks.is_silenced(finding, form):
                silenced.append(f"A comment silences {finding.code}.")
                return False
            return True

        state = State(command=command, options=self._options_for(form.command if form else command))
        context = Context(command, state.options, self.frontend, form=form, keeps=keeps)
        context.inspector.share(self._shared)
        # The engine's interpreter is asked about its packages while the rules are imported.
        uses_ggml = context.inspector.engine.loader.uses_ggml
        probe = Thread(target=_read_environment, args=[context.inspector])
        probe.start()
        from load_doctor.agent.nodes.inspect import inspect
        from load_doctor.agent.nodes.predict import predict

        rules.modules(uses_ggml)
        probe.join()
        with closing(context.inspector.rehearser), remembering(self._shared):
            inspect(state, context)
            predict(state, context)
        state.notes += silenced
        return answer(state)

    def _options_for(self, command: Command) -> Options:
        """`vllm=0.11.0,sglang=0.5.3` gives each engine a version of its own."""
        asked = self.options.engine_version or ""
        if "=" not in asked:
            return self.options
        versions = dict(re.findall(r"([^\s,=]+)=+([^\s,]+)", asked))
        if not versions or versions.keys() - {engine.name for engine in all_engines()}:
            raise DoctorError(f"--engine-version takes 0.11.0 or vllm=0.11.0, not {asked!r}")
        engine = engine_of(command)
        version = versions.get(engine.name) if engine else None
        return self.options.model_copy(update={"engine_version": version})

    def files(
        self,
        paths: Sequence[str],
        arguments: Sequence[str],
        excluded: Sequence[str],
        any_files: bool,
    ) -> Iterator[Result]:
        from load_doctor.tools.launchers import discovery

        seen = set()
        for name in discovery.files_in(paths, excluded):
            command = Command(argv=[name if "/" in name else f"./{name}", *arguments])
            path = Path(discovery.without_line(name)).resolve()
            named = name in paths and not any_files
            if not (named or discovery.may_launch(path)):
                continue
            try:
                forms = list(filter(None, launch_files.forms_of(command)))
            except (DoctorError, OSError) as error:
                if named and (len(paths) == 1 or name != discovery.without_line(name)):
                    raise
                if discovery.names_an_engine(path):
                    note = mask(f"{os.path.relpath(path)} cannot be read: {error}.")
                    yield Result(status="unknown", notes=[note], location=Location(path=str(path)))
                continue
            forms = [form for form in forms if named or not discovery.is_doubtful(form)]
            # A script that only calls another one reaches the same launches.
            keys = [(form.launch.location, form.command.model_dump_json()) for form in forms]
            for form in (form for form, key in zip(forms, keys, strict=True) if key not in seen):
                result = self.launch(command, form)
                result.findings = [marks.located(finding, form) for finding in result.findings]
                result.location = form.launch.location or Location(path=str(path))
                yield result
            seen.update(keys)


def _read_environment(inspector: Inspector) -> None:
    # An error is raised again when the inspection itself asks.
    with suppress(Exception):
        _ = inspector.environment
