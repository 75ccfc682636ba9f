"""An engine that the doctor can check and launch, as small parts with one kind of caller each."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, NamedTuple

from load_doctor.tools.checkpoint.files import Files
from load_doctor.tools.checkpoint.hub import Hub
from load_doctor.tools.checkpoint.source import Source, nearby
from load_doctor.tools.domain.command import Command
from load_doctor.tools.domain.rehearsal import Rehearsal
from load_doctor.tools.domain.service import Service
from load_doctor.tools.engines.abilities import Abilities
from load_doctor.tools.engines.api import Api
from load_doctor.tools.engines.extras import Extras
from load_doctor.tools.engines.parsed import ParsedCommand
from load_doctor.tools.engines.profile import Profile
from load_doctor.tools.engines.syntax import Syntax
from load_doctor.tools.engines.traits import Traits
from load_doctor.tools.host.environment import Environment
from load_doctor.tools.host.gpu import Gpus

Device = Literal["cuda", "cpu", "unknown"]


class Conflict(NamedTuple):
    """Flags that are each valid and that the engine refuses together."""

    cause: str
    summary: str
    remove: tuple[str, ...] = ()
    add: tuple[str, ...] = ()


class Loader:
    """How it finds and reads a checkpoint. The defaults are those of Transformers."""

    formats: tuple[str, ...] = ("safetensors", "pickle")
    uses_ggml = False
    """Whether ggml loads the model, from a GGUF file alone: no config.json or tokenizer file."""
    refuses_extra_tensors = True
    override_replaces_rope = False
    """Whether an override of the RoPE settings replaces them, instead of being merged in."""
    obeys_tokenizer_class = False
    """Whether `tokenizer_class` may overrule the pre-tokenizer stored in tokenizer.json."""
    allow_long_context: str | None = None
    """The variable that lets a context exceed the model's limit."""
    rehearsal_driver: Path | None = None
    """The file whose `Driver` rehearses a load in the engine's interpreter."""
    dry_run: Callable[[ParsedCommand, Path, Path, float], Rehearsal] | None = None
    """For a compiled engine instead. Takes its program, a model file and a time limit."""

    def own_source(self, call: ParsedCommand, hub: Hub) -> Source | None:
        """Where its model lies, if it does not look for one as Transformers does."""
        return None

    def files(self, source: Source) -> Files:
        return source.files

    def nearby(self, source: Source, command: Command) -> list[str]:
        """Models that the user may have meant."""
        return nearby(source, command)

    def local_copies(self, call: ParsedCommand) -> list[str]:
        """Files outside its cache that have the name of the download that the command asks for."""
        return []

    def context_limit(self, config: Mapping[str, Any]) -> int | None:
        """The longest context that it allows for this text config, if it enforces one."""
        return None


class Server:
    """How it listens. The defaults are those of an OpenAI-compatible server."""

    default_port = 8000
    default_host = "127.0.0.1"
    ready_route = "/health"
    key_variable = ""
    tls_flags: tuple[str, ...] = ("--ssl-certfile", "--ssl-keyfile", "--ssl-ca-certs")
    tls_needs_all_flags = False
    importing: Callable[[ParsedCommand, int, Path, bool], Command] | None = None
    """For an engine with a store of models: the command that imports and serves one in a trial.

    It takes a port, a folder in which it creates the file `ready`, and whether the model embeds.
    """

    def trial_flags(self, call: ParsedCommand) -> tuple[str, ...]:
        """Flags to leave out of a trial launch, because they would keep the doctor out."""
        return ()

    def socket_file(self, call: ParsedCommand) -> str | None:
        """The Unix socket that it listens on instead of a port."""
        return None


class Resources:
    """Which device it runs on, and how it splits a model and spends memory there."""

    def device(self, call: ParsedCommand, has_gpu: bool) -> Device:
        return "cuda" if has_gpu else "unknown"

    def gpus(self, call: ParsedCommand, gpus: Gpus) -> Gpus:
        """Those of the visible GPUs that the command's own flags select."""
        return gpus

    def traits(
        self, call: ParsedCommand, version: str | None, device: Device, environment: Environment
    ) -> Traits | None:
        """None for an engine that does not split a model over ranks."""
        return None


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Engine(Profile):
    syntax: Syntax
    conflicts: Callable[[ParsedCommand], Iterable[Conflict]]
    read_abilities: Callable[[Environment], Abilities]
    """Reads its source or its help text, without importing it. The catalog caches the result."""
    loader: Loader
    server: Server
    requested: Callable[[ParsedCommand, Mapping[str, Any]], Service]
    """The service that the flags ask for, given the model's config or its GGUF metadata."""
    api: type[Api]
    extras: Extras
    resources: Resources

    def option(self, setting: str) -> str | None:
        spelled = (flags[0] for name, flags in self.syntax.spellings.items() if name == setting)
        return self.options.get(setting) or next(spelled, None)
