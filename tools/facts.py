"""The input of every rule: what is known about one launch, read lazily."""

from __future__ import annotations

import json
import os
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from load_doctor.tools.checkpoint.checkpoint import Checkpoint
from load_doctor.tools.checkpoint.shape import Shape
from load_doctor.tools.checkpoint.source import other_cache
from load_doctor.tools.companions import Companions
from load_doctor.tools.domain.change import Change, EditCompanion
from load_doctor.tools.domain.rehearsal import Rehearsal
from load_doctor.tools.domain.report import Report
from load_doctor.tools.domain.service import Service
from load_doctor.tools.engines.abilities import Abilities
from load_doctor.tools.engines.base import Device, Engine
from load_doctor.tools.engines.invocation import Invocation
from load_doctor.tools.engines.traits import Traits
from load_doctor.tools.host.environment import Environment
from load_doctor.tools.host.machine import (
    AddressProblem,
    Machine,
    address_problem,
    socket_problem,
)
from load_doctor.tools.host.programs import identical_program
from load_doctor.tools.releases.history import TRANSFORMERS, History, history
from load_doctor.tools.service import derive_service

if TYPE_CHECKING:
    from load_doctor.tools.cluster.nodes import Node
    from load_doctor.tools.launchers.form import Form


@dataclass(frozen=True, eq=False, repr=False)
class Facts:
    call: Invocation
    environment: Environment
    machine: Machine
    checkpoint: Checkpoint
    version: str | None = None
    """The engine's version: the installed one, or the one that the user asks about."""
    report: Report | None = None
    """The last failed launch, or the log that the user gave."""
    form: Form | None = None
    """The script, container or manifest that the command was read from."""
    nodes: tuple[Node, ...] = ()
    upgrading_from: Abilities | None = None
    """The release that runs this launch today, when the user asks about another."""
    rehearse: Callable[[Sequence[Change]], Rehearsal] = lambda changes: Rehearsal()
    """The engine's own verdict on this launch with some more changes. Memoized."""
    failed_call: Invocation | None = None
    """The command that `report` is about: `call`, without the changes planned since."""
    companion_edits: Sequence[EditCompanion] = ()
    is_companion: bool = False
    """Whether the checkpoint is a draft model, which the flags for the main model do not reach."""

    @cached_property
    def rehearsal(self) -> Rehearsal:
        return self.rehearse(())

    @property
    def engine(self) -> Engine:
        return self.call.engine

    @property
    def abilities(self) -> Abilities:
        return self.call.abilities

    @cached_property
    def releases(self) -> History:
        return history(self.engine.package)

    @cached_property
    def transformers_releases(self) -> History:
        return history(TRANSFORMERS)

    @cached_property
    def variables(self) -> Mapping[str, str]:
        """The environment variables that the engine would start with."""
        return self.call.command.environ()

    @property
    def own_variables(self) -> list[str]:
        """The names that are set. On another machine, only those that the launch itself sets."""
        return [
            name for name in self.variables if self.machine.here or name in self.call.command.env
        ]

    # Unlike pathlib, os.path answers False for a name that is too long or may not be read.
    def exists(self, path: str) -> bool:
        return os.path.exists(self.call.command.path(path))  # noqa: PTH110

    def is_file(self, path: str) -> bool:
        return os.path.isfile(self.call.command.path(path))  # noqa: PTH113

    def readable(self, path: str) -> bool:
        return os.access(self.call.command.path(path), os.R_OK)

    @cached_property
    def device(self) -> Device:
        if not self.machine.here:
            return "cuda"
        return self.engine.resources.device(self.call, bool(self.machine.gpus.visible))

    @cached_property
    def traits(self) -> Traits | None:
        return self.engine.resources.traits(self.call, self.version, self.device, self.environment)

    @cached_property
    def overrides(self) -> dict[str, Any]:
        found: dict[str, Any] = {}
        for argument in self.call.arguments:
            flag, _, key = argument.name.partition(".")
            if flag in self.engine.syntax.spellings.get("overrides", ()) and argument.values:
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
    def service(self) -> Service:
        return derive_service(self.call, self.checkpoint, self.config, self.companions.tokenizer)

    @cached_property
    def companions(self) -> Companions:
        here, edits = self.machine.here, self.companion_edits
        return Companions(self.call, self.checkpoint, self.environment, self.form, here, edits)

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
        return self.engine.loader.nearby(self.checkpoint.source, self.call.command)

    @cached_property
    def local_copies(self) -> list[str]:
        return self.engine.loader.local_copies(self.call) if self.checkpoint.source.problem else []

    @cached_property
    def installed_program(self) -> str | None:
        """Another path to a program with the same bytes as the engine's."""
        program = self.environment.program
        return identical_program(program, self.variables.get("PATH", "")) if program else None

    @cached_property
    def other_cache(self) -> Path | None:
        return other_cache(self.checkpoint.source, self.call.command)

    @cached_property
    def address(self) -> AddressProblem | None:
        port = self.call.number("port", self.engine.server.default_port)
        form = self.form
        if form and (form.launch.script or (form.site and form.site.ports is not None)):
            return None
        if not self.machine.here or self.call.named("--headless"):
            return None
        if file := self.engine.server.socket_file(self.call):
            return None if form and form.contained else socket_problem(self.call.command.path(file))
        if port > 65535 or self.call.get("port") == "0":
            return None
        return address_problem(self.call.get("host") or self.engine.server.default_host, port)
