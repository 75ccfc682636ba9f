"""What rules reason from: one launch, as this machine shows it."""

import json
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from load_doctor.tools.checkpoint import files
from load_doctor.tools.checkpoint.checkpoint import Checkpoint, Depth
from load_doctor.tools.checkpoint.gguf_source import gguf_files, nearby_ggufs
from load_doctor.tools.checkpoint.hub import Hub
from load_doctor.tools.checkpoint.shape import Shape
from load_doctor.tools.checkpoint.source import Source, locate, nearby
from load_doctor.tools.domain.change import Change
from load_doctor.tools.domain.command import Command
from load_doctor.tools.domain.errors import DoctorError
from load_doctor.tools.domain.report import Report
from load_doctor.tools.engines.base import Abilities, Device, Engine
from load_doctor.tools.engines.catalog import abilities_of, all_engines, engine_of
from load_doctor.tools.engines.invocation import Invocation
from load_doctor.tools.host.environment import Environment, read_environment
from load_doctor.tools.host.machine import (
    AddressProblem,
    Machine,
    address_problem,
    read_machine,
    socket_problem,
)
from load_doctor.tools.host.nodes import Node, read_nodes
from load_doctor.tools.launchers.form import Form
from load_doctor.tools.launchers.seen_from import machine_at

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


@dataclass(frozen=True)
class Facts:
    call: Invocation
    environment: Environment
    machine: Machine
    checkpoint: Checkpoint
    version: str | None = None
    """The engine's: the installed one, or the one that the user asks about."""
    report: Report | None = None
    """The last failed launch, or the log that the user gave."""
    form: Form | None = None
    """The script, container or manifest that the command was read from."""
    nodes: tuple[Node, ...] = ()

    @property
    def engine(self) -> Engine:
        return self.call.engine

    @property
    def abilities(self) -> Abilities:
        return self.call.abilities

    @cached_property
    def device(self) -> Device:
        if not self.machine.here:
            return "cuda"
        return self.engine.device(self.call, bool(self.machine.gpus.visible))

    @cached_property
    def overrides(self) -> dict[str, Any]:
        found: dict[str, Any] = {}
        for argument in self.call.arguments:
            flag, _, key = argument.name.partition(".")
            if flag in self.engine.spellings.get("overrides", ()) and argument.values:
                with suppress(ValueError, TypeError):
                    given = json.loads(argument.values[0])
                    found |= {key: given} if key else given
        return found

    @cached_property
    def config(self) -> Mapping[str, Any]:
        """The checkpoint's config with the command's overrides."""
        merged = dict(self.checkpoint.config)
        for key, value in self.overrides.items():
            nested = key.endswith("_config") and isinstance(value, dict)
            merged[key] = {**(merged.get(key) or {}), **value} if nested else value
        return merged

    @cached_property
    def shape(self) -> Shape:
        return Shape.of(self.config)

    @cached_property
    def architecture(self) -> str:
        named = self.config.get("architectures")
        return str(named[0]) if isinstance(named, list) and named else ""

    @cached_property
    def pools(self) -> bool:
        """Whether it is launched for embeddings or scores, which needs fewer tensors."""
        flags = self.call.named("--runner", "--convert", "--task", "--is-embedding")
        pooled = flags and not {"generate", "auto", "none"} & set(flags.values)
        return bool(pooled) or "modules.json" in self.checkpoint.files

    @property
    def generates(self) -> bool:
        return self.architecture.endswith(("ForCausalLM", "LMHeadModel")) and not self.pools

    @cached_property
    def nearby(self) -> list[str]:
        if self.engine.gguf_only:
            return nearby_ggufs(self.checkpoint.source.reference, self.call.command)
        return nearby(self.checkpoint.source, self.call.command)

    @cached_property
    def address(self) -> AddressProblem | None:
        port = self.call.number("port", self.engine.default_port)
        form = self.form
        if form and (form.launch.script or (form.site and form.site.ports is not None)):
            return None
        if not self.machine.here or self.call.named("--headless"):
            return None
        if file := self.engine.socket_file(self.call):
            return None if form and form.contained else socket_problem(self.call.command.path(file))
        if port > 65535 or self.call.get("port") == "0":
            return None
        return address_problem(self.call.get("host") or self.engine.default_host, port)


@dataclass
class Inspector:
    """Gives the facts of a command as they would be after some changes, without making them."""

    command: Command
    depth: Depth = "sample"
    described: Machine | None = None
    """Another machine to ask about."""
    engine_version: str | None = None
    origin_hint: str | None = None
    fetched: Mapping[str, Path] = field(default_factory=dict)
    progress: Callable[[int, int], None] = lambda done, total: None
    form: Form | None = None
    ray: str | None = None
    """The address of a Ray cluster whose nodes are inspected too."""
    _memo: dict[object, Any] = field(default_factory=dict)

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
        program, _ = self.engine.find(self.command.argv) or (0, 0)
        return read_environment(self.command, program, self.engine.package)

    @cached_property
    def original(self) -> Invocation:
        abilities = abilities_of(self.engine, self.environment)
        if self.engine_version not in (None, abilities.version):
            abilities = Abilities()
        if self.form and self.form.contained:
            abilities = self.form.abilities or abilities.model_copy(update={"runs_on_cpu": False})
        return Invocation(self.engine, abilities, self.command)

    def facts(self, changes: Sequence[Change] = (), report: Report | None = None) -> Facts:
        call = self.original.edited(changes)
        form = self.form.after(changes) if self.form else None
        source = self._source(call, form)
        stored = gguf_files(source) if self.engine.gguf_only else source.files
        checkpoint = Checkpoint(
            replace(source, file=source.file and files.final_name(source.file, changes)),
            files.edited(stored, changes, self.fetched),
            self.depth,
            _FORMATS.get(call.get("load_format") or ""),
            self.origin_hint,
            self.progress,
            self._memo,
        )
        machine = self.described or read_machine(call.command.environ())
        version = self.engine_version or call.abilities.version
        environment = self.environment if version == call.abilities.version else Environment()
        environment = Environment() if form and form.contained else environment.after(changes)
        machine = machine_at(form.site if form else None, machine)
        nodes = self._nodes(call, source)
        return Facts(call, environment, machine, checkpoint, version, report, form, nodes)

    def _nodes(self, call: Invocation, source: Source) -> tuple[Node, ...]:
        key = ("nodes", source.reference)
        if self.ray and key not in self._memo:
            deep = self.depth == "deep"
            self._memo[key] = read_nodes(self.ray, call, self.environment, source, deep)
        return tuple(self._memo.get(key, ()))

    def forget(self) -> None:
        """Files or packages have changed."""
        self._memo.clear()
        for name in ("environment", "original"):
            self.__dict__.pop(name, None)

    def _source(self, call: Invocation, form: Form | None) -> Source:
        folder = call.get("download_dir")
        hub = Hub.of(call.command.environ(), call.command.path(folder) if folder else None)
        key = ("source", call.get("model") or "", call.get("revision"), hub)
        if form and not form.sees(key[1]):
            return Source(key[1], hub, problem="opaque")
        if own := self.engine.own_source(call, hub):
            return own
        if key not in self._memo:
            source = locate(key[1], call.command, hub, key[2])
            if call.get("config_path") or (call.get("load_format") or "").startswith(_OPAQUE):
                source = replace(source, files={}, problem=source.problem or "opaque")
            self._memo[key] = source
        found: Source = self._memo[key]
        return found
