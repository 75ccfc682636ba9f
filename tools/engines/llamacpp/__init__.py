"""llama.cpp: `llama-server`."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, ClassVar

from load_doctor.tools.checkpoint.files import Files
from load_doctor.tools.checkpoint.gguf_source import (
    downloaded_elsewhere,
    gguf_files,
    locate_download,
    locate_gguf,
    nearby_ggufs,
)
from load_doctor.tools.checkpoint.hub import Hub
from load_doctor.tools.checkpoint.source import Source
from load_doctor.tools.domain.command import Command
from load_doctor.tools.engines.arguments import Argument, parse_size
from load_doctor.tools.engines.base import Conflict, Device, Engine, Loader, Resources, Server
from load_doctor.tools.engines.llamacpp.extras import LlamaCppExtras
from load_doctor.tools.engines.llamacpp.logs import LOGS
from load_doctor.tools.engines.llamacpp.program import read_abilities
from load_doctor.tools.engines.llamacpp.rehearsal import dry_run
from load_doctor.tools.engines.llamacpp.service import LlamaCppApi, requested
from load_doctor.tools.engines.llamacpp.successors import EQUIVALENTS, SUCCESSORS
from load_doctor.tools.engines.parsed import ParsedCommand
from load_doctor.tools.engines.successors import Successor, translated
from load_doctor.tools.engines.syntax import Spellings, Syntax

_OTHER_DOWNLOADS = ("--model-url", "-mu", "--docker-repo", "-dr")


class LlamaCppSyntax(Syntax):
    abbreviates = False
    launcher = ("llama-server", "--model")
    spellings: ClassVar[Spellings] = {
        "model": ("--model", "-m"),
        "chat_template": ("--chat-template",),
        "served_name": ("--alias", "-a"),
        "context": ("--ctx-size", "-c"),
        "max_seqs": ("--parallel", "-np"),
        "batched_tokens": ("--batch-size", "-b"),
        "kv_dtype": ("--cache-type-k", "-ctk"),
        "device": ("--device", "-dev"),
        "host": ("--host",),
        "port": ("--port",),
        "api_key": ("--api-key",),
    }
    successors = translated("llama.cpp", spellings, EQUIVALENTS) | SUCCESSORS

    def find(self, argv: Sequence[str]) -> tuple[int, int] | None:
        for index, word in enumerate(argv):
            if Path(word).name in ("llama-server", "llama-server.exe"):
                return index, index + 1
        return None

    def normalize(self, flag: str) -> str:
        return flag.replace("_", "-") if flag.startswith("--") else flag

    def size(self, text: str) -> int | None:
        """As `std::stoi` reads it: whatever follows the digits is ignored."""
        digits = re.match(r"\s*[-+]?\d{1,18}", text)
        return int(digits[0]) if digits else None

    def served_name(self, model: str) -> str:
        return Path(model).name

    def successor(self, argument: Argument, config: Mapping[str, Any]) -> Successor | None:
        """Another engine's 32k is written out, or it would be read as 32."""
        found = super().successor(argument, config)
        number = parse_size(argument.values[0]) if argument.values else None
        if found and number is not None and found.words[:1] in (("--ctx-size",), ("--batch-size",)):
            return replace(found, words=(found.words[0], str(max(0, number))))
        return found


def conflicts(call: ParsedCommand) -> Iterator[Conflict]:
    for argument in call.arguments:
        joined = argument.typed and argument.values and argument.end - argument.start == 1
        if joined and argument.flag and argument.flag.takes != "none":
            yield Conflict(
                f"llama.cpp does not read {argument.typed}=VALUE as a flag and its value",
                f"Put a space after {argument.typed}",
                add=(argument.typed, *argument.values),
            )


class LlamaCppLoader(Loader):
    formats = ("gguf",)
    uses_ggml = True
    dry_run = staticmethod(dry_run)

    def own_source(self, call: ParsedCommand, hub: Hub) -> Source:
        model, repo = call.get("model"), call.value("--hf-repo") or call.value("-hf")
        download = repo or next(filter(None, map(call.value, _OTHER_DOWNLOADS)), None)
        if model and not download:
            return locate_gguf(model, call.command, hub)
        if repo and not model:
            return locate_download(repo, call.value("--hf-file"), call.command, hub)
        # With no model at all it starts as a router.
        return Source(download or "that each request names", hub, problem="opaque")

    def local_copies(self, call: ParsedCommand) -> list[str]:
        repo = call.value("--hf-repo") or call.value("-hf")
        return downloaded_elsewhere(repo, call.value("--hf-file"), call.command) if repo else []

    def files(self, source: Source) -> Files:
        return gguf_files(source)

    def nearby(self, source: Source, command: Command) -> list[str]:
        return nearby_ggufs(source.reference, command)


class LlamaCppServer(Server):
    default_port = 8080
    tls_flags = ("--ssl-cert-file", "--ssl-key-file")
    tls_needs_all_flags = True

    def trial_flags(self, call: ParsedCommand) -> tuple[str, ...]:
        listed = ("--api-key",) if "," in (call.get("api_key") or "") else ()
        return ("--api-prefix", "--api-key-file", *listed)

    def socket_file(self, call: ParsedCommand) -> str | None:
        host = call.get("host") or ""
        return host if host.endswith(".sock") else None


class LlamaCppResources(Resources):
    def device(self, call: ParsedCommand, has_gpu: bool) -> Device:
        on_cpu = call.get("device") == "none" or call.value("--gpu-layers") == "0"
        # It spreads a model over any GPUs and the host by itself, so no one device holds it.
        return "cpu" if on_cpu or not has_gpu else "unknown"


ENGINE = Engine(
    name="llama.cpp",
    title="llama.cpp",
    compiled=True,
    options={"tp": "--tensor-split"},
    logs=LOGS,
    syntax=LlamaCppSyntax(),
    conflicts=conflicts,
    read_abilities=read_abilities,
    loader=LlamaCppLoader(),
    server=LlamaCppServer(),
    requested=requested,
    api=LlamaCppApi,
    extras=LlamaCppExtras(),
    resources=LlamaCppResources(),
)
