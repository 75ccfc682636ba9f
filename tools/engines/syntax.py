"""How an engine's command line is written."""

import re
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, ClassVar, Literal

from load_doctor.tools.domain.findings import Keep
from load_doctor.tools.engines.arguments import Argument, parse_size
from load_doctor.tools.engines.successors import Successor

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
Spellings = Mapping[Setting, tuple[str, ...]]
SHARED_SPELLINGS: Spellings = {
    "revision": ("--revision",),
    "download_dir": ("--download-dir",),
    "skip_tokenizer": ("--skip-tokenizer-init",),
    "chat_template": ("--chat-template",),
    "served_name": ("--served-model-name",),
    "trust_remote_code": ("--trust-remote-code",),
    "load_format": ("--load-format",),
    "dtype": ("--dtype",),
    "kv_dtype": ("--kv-cache-dtype",),
    "cpu_offload": ("--cpu-offload-gb",),
    "nodes": ("--nnodes",),
    "host": ("--host",),
    "port": ("--port",),
    "api_key": ("--api-key",),
}
"""What vLLM and SGLang spell alike."""


class Syntax(ABC):
    launcher: ClassVar[tuple[str, ...]]
    """The words before the model in its usual command."""
    spellings: ClassVar[Spellings]
    """The flags of each setting, the preferred one first."""
    successors: ClassVar[Mapping[str, Successor]] = {}
    abbreviates = True
    """Whether a unique prefix of a flag is accepted, as by argparse."""

    @abstractmethod
    def find(self, argv: Sequence[str]) -> tuple[int, int] | None:
        """If `argv` starts this engine: the index of its program, and of its first argument."""

    def normalize(self, flag: str) -> str:
        """The flag as the engine's parser will see it."""
        return flag

    def size(self, text: str) -> int | None:
        """An integer with the suffixes that this engine reads, such as 32k."""
        return parse_size(text)

    def served_name(self, model: str) -> str:
        """The name under which it serves a model when the command gives none."""
        return model

    def successor(self, argument: Argument, config: Mapping[str, Any]) -> Successor | None:
        return self.successors.get(argument.name)


def find_python_engine(argv: Sequence[str], script: str, entry: str) -> tuple[int, int] | None:
    """Find `SCRIPT serve`, or `python -m` followed by words that match the pattern `entry`."""
    for index, word in enumerate(argv):
        rest = list(argv[index + 1 :])
        if Path(word).name == script and rest[:1] == ["serve"]:
            return index, index + 2
        if re.fullmatch(r"python[\d.]*", Path(word).name) and "-m" in rest[:4]:
            at = index + 2 + rest.index("-m")
            for end in (at + 1, at + 2):
                if re.fullmatch(entry, " ".join(argv[at:end])):
                    return index, end
    return None
