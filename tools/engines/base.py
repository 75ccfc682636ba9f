"""What the doctor needs to know of an engine."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar, Literal

from pydantic import BaseModel

from load_doctor.tools.domain.findings import Keep
from load_doctor.tools.engines.arguments import Argument, Flag, parse_size

if TYPE_CHECKING:
    import httpx

    from load_doctor.tools.checkpoint.hub import Hub
    from load_doctor.tools.checkpoint.source import Source
    from load_doctor.tools.engines.invocation import Invocation
    from load_doctor.tools.host.environment import Environment

Setting = Literal[
    "model",
    "revision",
    "download_dir",
    "tokenizer",
    "skip_tokenizer",
    "chat_template",
    "config_path",
    "overrides",
    "served_name",
    "trust_remote_code",
    "load_format",
    "dtype",
    "quantization",
    "context",
    "max_seqs",
    "batched_tokens",
    "kv_dtype",
    "kv_bytes",
    "memory_fraction",
    "cpu_offload",
    "eager",
    "tp",
    "pp",
    "dp",
    "ep",
    "nodes",
    "executor",
    "device",
    "host",
    "port",
    "api_key",
]
KEPT: dict[Keep, tuple[Setting, ...]] = {
    "context": ("context",),
    "port": ("port",),
    "gpus": ("tp", "pp", "dp"),
    "dtype": ("dtype", "kv_dtype"),
}
"""The settings behind each thing that a user may ask to keep."""
Device = Literal["cuda", "cpu", "unknown"]


class Abilities(BaseModel, frozen=True):
    """What one installation accepts. An empty field means that it could not be read."""

    version: str | None = None
    flags: list[Flag] = []
    architectures: list[str] = []
    dropped_architectures: dict[str, str] = {}
    """Each with the last version that had it."""
    plugin_architectures: dict[str, str] = {}
    """Each with the address of the plugin that it moved to."""
    model_types: dict[str, str] = {}
    """The `model_type` values that it can read, each with its causal model's class, or ""."""
    quantizations: list[str] = []
    load_formats: list[str] = []
    plugins: list[str] = []
    """Installed plugins, which may add flags, architectures and formats."""
    runs_on_cpu: bool = False
    prefers_stored_head: bool = False
    """Whether it reads a stored output matrix although the config ties it to the embedding."""
    skips_fused_experts: list[str] = []
    """The model types whose loader passes over experts that are stored in one tensor."""
    retired: dict[str, str] = {}
    """Flags and variables that it recognizes only to refuse them, each with its own advice."""
    library_words: list[str] = []
    """Of a compiled engine: the last word of each string in its library."""

    @cached_property
    def spellings(self) -> dict[str, Flag]:
        return {s: flag for flag in self.flags for s in (flag.name, *flag.aliases, *flag.negations)}


@dataclass(frozen=True)
class Successor:
    """What to write instead of a flag that this engine lost or never had."""

    why: str
    words: tuple[str, ...] = ()
    """`{}` stands for the old value. No words: the flag is dropped."""
    values: Mapping[str, tuple[str, ...]] | None = None
    """Words for particular values, where they differ."""
    changes_behaviour: bool = False
    by_hand: bool = False
    """The words depend on what is not known yet."""


def borrowed(origin: str, **flags: str) -> dict[str, Successor]:
    """Each keyword is the other engine's flag, and its value is what this one takes."""
    return {
        f"--{old.replace('_', '-')}": Successor(f"it is {origin}'s flag", tuple(new.split()))
        for old, new in flags.items()
    }


def dropped(why: str, *flags: str) -> dict[str, Successor]:
    return dict.fromkeys(flags, Successor(why))


def renamed(*words: str) -> Successor:
    return Successor("it was replaced", words)


@dataclass(frozen=True)
class Conflict:
    """Flags that are each valid and that the engine refuses together."""

    cause: str
    summary: str
    remove: tuple[str, ...] = ()
    add: tuple[str, ...] = ()


class Engine(ABC):
    name: ClassVar[str]
    title: ClassVar[str]
    package: ClassVar[str | None] = None
    """The Python package that holds it, if any."""
    spellings: ClassVar[Mapping[Setting, tuple[str, ...]]]
    """The flags of each setting, the preferred one first."""
    successors: ClassVar[Mapping[str, Successor]] = {}
    formats: ClassVar[tuple[str, ...]] = ("safetensors", "pickle")
    abbreviates: ClassVar[bool] = True
    """Whether a unique prefix of a flag is accepted, as by argparse."""
    default_port: ClassVar[int]
    default_host: ClassVar[str] = "127.0.0.1"
    default_memory_fraction: ClassVar[float] = 0.9
    allow_long_context: ClassVar[str | None] = None
    """The variable that lets a context pass the model's limit."""
    refuses_extra_tensors: ClassVar[bool] = True
    loses_log_end: ClassVar[bool] = False
    """Whether it can exit before its last lines are written."""
    ready_route: ClassVar[str] = "/health"
    tls_flags: ClassVar[tuple[str, ...]] = ("--ssl-certfile", "--ssl-keyfile", "--ssl-ca-certs")
    """Each names a file."""
    text_fields: ClassVar[tuple[str, str]] = ("prompt", "prompt")
    """Where /tokenize takes its text, and where /detokenize gives it."""
    completion_options: ClassVar[Mapping[str, object]] = {}
    """Added to the request that shows whether it answers at all."""
    stages: ClassVar[Sequence[tuple[str, str]]] = ()
    """Patterns in the log, each with the stage that it announces."""
    skipped_weights: ClassVar[str | None] = None
    """A pattern for log lines in which it admits to going on without some weights."""

    @abstractmethod
    def find(self, argv: Sequence[str]) -> tuple[int, int] | None:
        """If `argv` starts this engine: the index of its program, and of its first argument."""

    @abstractmethod
    def read_abilities(self, environment: Environment) -> Abilities:
        """Read from its source or its help text, without importing it. The caller caches."""

    @abstractmethod
    def context_limit(self, config: Mapping[str, Any]) -> int | None:
        """The longest context that it allows for this text config, if it enforces one."""

    @property
    def gguf_only(self) -> bool:
        return self.formats == ("gguf",)

    def normalize(self, flag: str) -> str:
        """The flag as the engine's parser will see it."""
        return flag

    def size(self, text: str) -> int | None:
        """An integer with the suffixes that this engine reads, such as 32k."""
        return parse_size(text)

    def served_name(self, model: str) -> str:
        """The name under which it serves a model when the command gives none."""
        return model

    def own_source(self, call: Invocation, hub: Hub) -> Source | None:
        """Where its model lies, if it does not look for one as Transformers does."""
        return None

    def successor(self, argument: Argument, config: Mapping[str, Any]) -> Successor | None:
        return self.successors.get(argument.name)

    def takes_positional_model(self, argv: Sequence[str], start: int) -> bool:
        return False

    def device(self, call: Invocation, has_gpu: bool) -> Device:
        return "cuda" if has_gpu else "unknown"

    def conflicts(self, call: Invocation) -> list[Conflict]:
        return []

    def trial_flags(self, call: Invocation) -> tuple[str, ...]:
        """Flags to leave out of a trial launch, because they would keep the doctor out."""
        return ()

    def socket_file(self, call: Invocation) -> str | None:
        """The Unix socket that it is to listen on, in the place of a port."""
        return None

    def score(self, client: httpx.Client, model: str, text: str) -> list[tuple[int, float]]:
        """The log-probability of each token of `text` after the first, with its offset there."""
        request = {"model": model, "prompt": text, "max_tokens": 1, "temperature": 0}
        reply = client.post("/v1/completions", json={**request, "echo": True, "logprobs": 1})
        scored = reply.raise_for_status().json()["choices"][0]["logprobs"]
        tokens, values = scored["tokens"][:-1], scored["token_logprobs"][:-1]
        # Offsets are spread evenly: engines differ on what a token's text is, not on its order.
        return [
            (index * len(text) // len(tokens), float("-inf") if value is None else value)
            for index, value in enumerate(values)
            if index
        ]
