"""What is rehearsed: a command and the planner's view of its checkpoint."""

import hashlib
import json
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from zlib import crc32

from load_doctor.tools.checkpoint.checkpoint import Checkpoint
from load_doctor.tools.checkpoint.files import CheckpointFile
from load_doctor.tools.checkpoint.weights import format_of
from load_doctor.tools.engines.invocation import Invocation
from load_doctor.tools.host.environment import Environment

HASHED_BYTES = 1 << 20
_READ_BY_ENGINES = (".json", ".jinja", ".txt", ".model", ".tiktoken", ".spm", ".codes", ".yaml")
_VARIABLES = ("HF_", "TRANSFORMERS_", "CUDA_", "PYTHON", "LD_")


def digest(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts, default=str).encode()).hexdigest()[:24]


@dataclass(frozen=True, eq=False, repr=False)
class Launch:
    call: Invocation
    environment: Environment
    checkpoint: Checkpoint

    @property
    def arguments(self) -> list[str]:
        """With the subcommand, if there is one, since it has a parser of its own."""
        argv, start = self.call.command.argv, self.call.start
        return argv[start - 1 :] if argv[start - 1] == "serve" else argv[start:]

    @cached_property
    def unreadable(self) -> str:
        """Why only the flags can be rehearsed, or nothing."""
        checkpoint = self.checkpoint
        if checkpoint.source.problem or not checkpoint.files:
            return "the model's files cannot be read from here"
        if any(entry.awaited for entry in self.documents.values()):
            return "some of the model's files have yet to be fetched"
        if "modules.json" in checkpoint.files and checkpoint.files["modules.json"].remote:
            return "the model's subfolders have not been downloaded"
        one_file = checkpoint.source.file or checkpoint.format == "gguf"
        if one_file and not self.call.engine.loader.uses_ggml:
            return "the model is not a folder in the Transformers layout"
        return ""

    @cached_property
    def documents(self) -> dict[str, CheckpointFile]:
        """Everything but weights and code. Files on the Hub count only if an engine reads them."""
        return {
            name: entry
            for name, entry in self.checkpoint.files.items()
            if not format_of(name) and not name.endswith(".py")
            if _is_read_by_engines(name) or not (entry.remote or entry.awaited)
        }

    @cached_property
    def tensors(self) -> list[tuple[str, str, tuple[int, ...]]]:
        """Empty unless they are all known, since otherwise some would seem to be missing."""
        if self.unreadable or not self.checkpoint.complete:
            return []
        return [(name, t.dtype, t.shape) for name, t in self.checkpoint.tensors.items()]

    @cached_property
    def model_key(self) -> str:
        """The same for two checkpoints from which the engine builds the same model."""
        if self.unreadable:
            return "unreadable"
        # Engines look in the headers for the dtype, an own output matrix, and quantized modules.
        names = [name for name, _, _ in self.tensors]
        seen = [
            sorted({dtype for _, dtype, _ in self.tensors}),
            any(name.endswith("lm_head.weight") for name in names),
            sorted(name for name in names if name.endswith(".qweight")),
        ]
        documents = {
            name: _fingerprint(entry)
            for name, entry in self.documents.items()
            if _is_read_by_engines(name) and not name.endswith(".index.json")
        }
        return digest(documents, seen, self.checkpoint.loaded)

    @cached_property
    def variables(self) -> dict[str, str | None]:
        """Those that the command sets, and the inherited ones that an engine may read."""
        command, engine = self.call.command, self.call.engine
        prefixes = (*_VARIABLES, engine.variable_prefix or engine.name.upper())
        inherited = sorted(
            item for item in command.environ().items() if item[0].startswith(prefixes)
        )
        return dict(inherited) | command.env

    @cached_property
    def command_key(self) -> str:
        """Covers the engine's build, and the command except for its model path and its address."""
        call, engine = self.call, self.call.engine
        left_out = [call.argument("port"), None if self.unreadable else call.argument("model")]
        words = [(a.typed, a.values) for a in call.arguments if a not in left_out]
        build = self.environment.fingerprint(engine.package)
        return digest(
            build,
            self.arguments[:1] == ["serve"],
            words,
            self.variables,
            list(self._named_files(left_out)),
        )

    def _named_files(self, left_out: Sequence[object]) -> Iterator[object]:
        for argument in self.call.arguments:
            for value in argument.values if argument not in left_out else ():
                with suppress(OSError, ValueError):
                    yield value, self.call.command.path(value).stat().st_mtime_ns

    @cached_property
    def tensors_key(self) -> str:
        checkpoint = self.checkpoint
        if checkpoint.format != "gguf":
            return digest(self.tensors, ())
        # The metadata as it is read gives only the length of a vocabulary.
        headers = [
            (
                file.metadata,
                crc32(checkpoint.read(name, 0, min(t.start for t in file.tensors.values()))),
            )
            if file.tensors
            else file.metadata
            for name, file in checkpoint.weights.items()
        ]
        return digest(self.tensors, checkpoint.source.file, headers)


def _is_read_by_engines(name: str) -> bool:
    return name.endswith(_READ_BY_ENGINES) or name.startswith(("tokenizer", "vocab"))


def _fingerprint(entry: CheckpointFile) -> object:
    if entry.remote:
        return entry.remote.url, entry.size
    with suppress(OSError):
        if entry.path and entry.size > HASHED_BYTES:
            return entry.size, entry.path.stat().st_mtime_ns
        return hashlib.sha256(entry.read()).hexdigest()
    return None
