"""Builds the `Facts` of a launch, with or without planned changes."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from load_doctor.tools.checkpoint.checkpoint import Checkpoint, Depth
from load_doctor.tools.checkpoint.hub import Hub
from load_doctor.tools.checkpoint.source import Source, locate
from load_doctor.tools.domain.change import Change, EditCompanion
from load_doctor.tools.domain.command import Command
from load_doctor.tools.domain.errors import DoctorError
from load_doctor.tools.domain.rehearsal import Rehearsal
from load_doctor.tools.domain.report import Report
from load_doctor.tools.engines.abilities import Abilities
from load_doctor.tools.engines.base import Engine
from load_doctor.tools.engines.catalog import abilities_of, all_engines, engine_of
from load_doctor.tools.engines.invocation import Invocation
from load_doctor.tools.engines.syntax import Setting
from load_doctor.tools.facts import Facts
from load_doctor.tools.host.environment import Environment, read_environment
from load_doctor.tools.host.machine import (
    Machine,
    read_machine,
)
from load_doctor.tools.launchers.target import (
    described_source,
    machine_at,
    runs_here,
    source_at,
)
from load_doctor.tools.rehearsal.launch import Launch
from load_doctor.tools.rehearsal.rehearser import Rehearser
from load_doctor.tools.releases.history import history

if TYPE_CHECKING:
    from load_doctor.tools.cluster.nodes import Node
    from load_doctor.tools.launchers.form import Form

T = TypeVar("T")
_IMPORT_PATH = ("PYTHONPATH", "PYTHONHOME")
_LOCATING: tuple[Setting, ...] = ("model", "revision", "download_dir", "config_path", "load_format")
_FORMATS = {"safetensors": "safetensors", "pt": "pickle", "npcache": "pickle", "gguf": "gguf"}
# Load formats whose weights come from somewhere, or in a layout, that the doctor cannot read.
_OPAQUE = (
    "sharded",
    "runai_streamer_sharded",
    "tensorizer",
    "remote",
    "ipc",
    "modelexpress",
    "dummy",
)


@dataclass(eq=False, repr=False)
class Inspector:
    """Gives the facts of a command as they would be after some changes, without making them."""

    command: Command
    depth: Depth = "sample"
    described: Machine | None = None
    """A machine described by the user, to be used instead of this one."""
    engine_version: str | None = None
    origin_hint: str | None = None
    fetched: Mapping[str, Path] = field(default_factory=dict)
    progress: Callable[[int, int], None] = lambda done, total: None
    form: Form | None = None
    ray: str | None = None
    """The address of a Ray cluster whose nodes are inspected too."""
    launched: Sequence[Change] = ()
    """The changes with which the engine last failed."""
    described_model: str | None = None
    """The config.json, or its folder, of a model that lies elsewhere."""
    _memo: dict[object, Any] = field(default_factory=dict)
    _shared: dict[object, Any] = field(default_factory=dict)

    def share(self, shared: dict[object, Any]) -> None:
        """Reuse what other inspectors have read of the same installation, and the same model."""
        self._shared, call = shared, Invocation(self.engine, Abilities(), self.command)
        environ = self.command.environ()
        model = (Hub.of(environ), self.command.cwd, *map(call.get, _LOCATING))
        self._memo = shared.setdefault(model, {})

    def _once(self, key: object, read: Callable[[], T]) -> T:
        if key not in self._shared:
            self._shared[key] = read()
        found: T = self._shared[key]
        return found

    @cached_property
    def engine(self) -> Engine:
        if engine := engine_of(self.command):
            return engine
        known = ", ".join(engine.title for engine in all_engines())
        raise DoctorError(f"`{self.command.shell()[:80]}` starts no engine that I know ({known})")

    @cached_property
    def environment(self) -> Environment:
        # An engine on this host tells about the one in an image only if it is the same release.
        if self.form and self.form.contained and not self.engine_version:
            return Environment()
        program, _ = self.engine.syntax.find(self.command.argv) or (0, 0)
        command, package = self.command, self.engine.package
        search = {(k, v) for k, v in command.env.items() if k == "PATH" or k.startswith("PYTHON")}
        key = (command.argv[program], package, command.cwd, frozenset(search))
        return self._once(key, lambda: read_environment(command, program, package))

    @property
    def _installed(self) -> Abilities:
        environment = self.environment
        key = (self.engine.name, environment.program, environment.engine_root)
        return self._once(key, lambda: abilities_of(self.engine, environment))

    @cached_property
    def original(self) -> Invocation:
        abilities = self._installed
        if self.engine_version not in (None, abilities.version):
            abilities = history(self.engine.package).abilities(self.engine_version) or Abilities()
        if self.form and self.form.contained:
            abilities = self.form.abilities or abilities.model_copy(update={"runs_on_cpu": False})
        return Invocation(self.engine, abilities, self.command)

    @cached_property
    def _upgrading_from(self) -> Abilities | None:
        if self.engine_version is None:
            return None
        if self.form and self.form.contained:
            return history(self.engine.package).abilities(self.form.version)
        return self._installed if self._installed.flags else None

    def facts(self, changes: Sequence[Change] = (), report: Report | None = None) -> Facts:
        call = self.original.edited(changes)
        # Without such a variable, the interpreter may find another installation of the engine.
        if unset := {n for n in _IMPORT_PATH if call.command.env.get(n, "") is None}:
            env = self.command.env | dict.fromkeys(unset)
            if env != self.command.env:
                other = replace(self, command=self.command.model_copy(update={"env": env}))
                other.rehearser = self.rehearser
                return other.facts(changes, report)
        form = self.form.after(changes) if self.form else None
        source = self._source(call, form)
        checkpoint = Checkpoint(
            source,
            self.engine.loader.files(source),
            self.depth,
            _FORMATS.get(call.get("load_format") or ""),
            self.origin_hint,
            self.progress,
            self._memo,
        ).after(changes, self.fetched)
        machine = read_machine(call.command.environ()) if self.here else Machine(here=False)
        version = self.engine_version or call.abilities.version
        installed = version == call.abilities.version and not call.abilities.published
        environment = self.environment if installed else Environment()
        environment = Environment() if form and form.contained else environment.after(changes)
        machine = machine_at(form, self.described or machine)
        machine = replace(machine, gpus=self.engine.resources.gpus(call, machine.gpus))
        nodes = self._nodes(call, source)
        return Facts(
            call,
            environment,
            machine,
            checkpoint,
            version,
            report,
            form,
            nodes,
            self._upgrading_from,
            rehearse=partial(self._rehearse, tuple(changes)),
            failed_call=self.original.edited(self.launched) if report else None,
            companion_edits=[change for change in changes if isinstance(change, EditCompanion)],
        )

    @cached_property
    def rehearser(self) -> Rehearser:
        return Rehearser(live=self.depth == "deep")

    def launch(self, facts: Facts) -> Launch:
        return Launch(facts.call, facts.environment, facts.checkpoint)

    def _rehearse(self, changes: Sequence[Change], more: Sequence[Change]) -> Rehearsal:
        try:
            facts = self.facts([*changes, *more])
        except (DoctorError, OSError) as error:
            return Rehearsal(why_not=f"the changes cannot be made: {error}")
        result = self.rehearser.rehearse(self.launch(facts))
        # The flags of a script are inferred, and another machine has other devices.
        elsewhere = not facts.machine.here or (facts.form and facts.form.launch.script)
        # The engine would read the draft model where it lies, without its planned repair.
        stale = any(edit.path == facts.service.draft_model for edit in facts.companion_edits)
        return result.of_tensors_alone() if elsewhere or stale else result

    @cached_property
    def here(self) -> bool:
        """Whether the launch runs on this machine."""
        if self.described or self.described_model:
            return False
        installed = self.environment.has(self.engine.package)
        return runs_here(self.form, self.original.get("model") or "", installed)

    def _nodes(self, call: Invocation, source: Source) -> tuple[Node, ...]:
        key = ("nodes", source.reference)
        if self.ray and key not in self._memo:
            from load_doctor.tools.cluster.nodes import read_nodes

            deep = self.depth == "deep"
            self._memo[key] = read_nodes(self.ray, call, self.environment, source, deep)
        return tuple(self._memo.get(key, ()))

    def forget(self) -> None:
        """Drop what was read, after files or packages have changed."""
        self._memo.clear()
        self._shared.clear()
        for name in ("environment", "original"):
            self.__dict__.pop(name, None)

    def _source(self, call: Invocation, form: Form | None) -> Source:
        folder = call.get("download_dir")
        hub = Hub.of(call.command.environ(), call.command.path(folder) if folder else None)
        model, revision = call.get("model") or "", call.get("revision")
        if self.described_model:
            return described_source(self.described_model, model, hub)

        def find(reference: str, hub: Hub) -> Source:
            if own := self.engine.loader.own_source(call, hub):
                return own
            key = ("source", reference, revision, hub)
            if key not in self._memo:
                source = locate(reference, call.command, hub, revision)
                if call.get("config_path") or (call.get("load_format") or "").startswith(_OPAQUE):
                    source = replace(source, files={}, problem=source.problem or "opaque")
                self._memo[key] = source
            found: Source = self._memo[key]
            return found

        return source_at(form, model, hub, self.here, find)
