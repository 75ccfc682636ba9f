"""Ollama: `ollama create` with a Modelfile, and `ollama run`."""

from dataclasses import replace

from load_doctor.tools.checkpoint.files import CheckpointFile, Files
from load_doctor.tools.checkpoint.gguf_source import gguf_files, locate_gguf, nearby_ggufs
from load_doctor.tools.checkpoint.hub import Hub
from load_doctor.tools.checkpoint.source import Source
from load_doctor.tools.domain.command import Command
from load_doctor.tools.engines.base import Device, Engine, Loader, Resources, Server
from load_doctor.tools.engines.extras import Extras
from load_doctor.tools.engines.ollama.faults import faults
from load_doctor.tools.engines.ollama.modelfile import ModelfileSyntax
from load_doctor.tools.engines.ollama.program import read_abilities
from load_doctor.tools.engines.ollama.service import OllamaApi, requested, trial_command
from load_doctor.tools.engines.ollama.store import is_name, stored_model
from load_doctor.tools.engines.parsed import ParsedCommand
from load_doctor.tools.engines.profile import VERSION, Logs


class OllamaLoader(Loader):
    formats = ("gguf",)
    uses_ggml = True

    def own_source(self, call: ParsedCommand, hub: Hub) -> Source:
        model = call.get("model") or ""
        source = locate_gguf(model, call.command, hub)
        if source.problem == "no-path" and is_name(model):
            return _in_store(model, call, hub)
        if source.problem or source.file:
            return source
        # In a folder, Ollama prefers safetensors and PyTorch files to a GGUF file.
        weights = [n for n in source.files if n.endswith((".safetensors", ".bin", ".pth", ".gguf"))]
        if len(weights) == 1 and weights[0].endswith(".gguf"):
            return replace(source, file=weights[0])
        converted = Source(model, hub, problem="opaque", detail="Ollama converts it on import")
        return converted if weights else source

    def files(self, source: Source) -> Files:
        return gguf_files(source)

    def nearby(self, source: Source, command: Command) -> list[str]:
        return nearby_ggufs(source.reference, command)


def _in_store(name: str, call: ParsedCommand, hub: Hub) -> Source:
    stored = stored_model(name, call.command.environ())
    if stored is None:
        return Source(name, hub, problem="opaque", detail="Ollama has yet to pull it")
    weights = [layer.path for layer in stored.layers() if layer.kind == "model"]
    if len(weights) != 1 or any(stored.damage(deep=False)):
        return Source(name, hub, problem="opaque", detail="the store has no intact GGUF file of it")
    files = {"model.gguf": CheckpointFile.of_path(weights[0])}
    return Source(name, hub, weights[0].parent, "model.gguf", files=files)


class OllamaServer(Server):
    # These commands are clients of a server that is already running, and open no port.
    default_port = 0
    ready_route = "/api/version"
    tls_flags = ()
    importing = staticmethod(trial_command)


class OllamaExtras(Extras):
    adapter_flags = ("--ADAPTER",)
    runs_jinja = False
    import_faults = staticmethod(faults)


class OllamaResources(Resources):
    def device(self, call: ParsedCommand, has_gpu: bool) -> Device:
        return "unknown" if has_gpu else "cpu"


ENGINE = Engine(
    name="ollama",
    title="Ollama",
    variable_prefix="OLLAMA_",
    embeds="llama.cpp",
    compiled=True,
    options={
        "context": "num_ctx",
        "max_seqs": "OLLAMA_NUM_PARALLEL",
        "kv_dtype": "OLLAMA_KV_CACHE_TYPE",
    },
    syntax=ModelfileSyntax(),
    conflicts=lambda call: (),
    read_abilities=read_abilities,
    loader=OllamaLoader(),
    server=OllamaServer(),
    requested=requested,
    api=OllamaApi,
    extras=OllamaExtras(),
    resources=OllamaResources(),
    logs=Logs(
        names=r"ollama",
        marks=r"llama runner|\bollama (?:run|serve|pull|create|version)|ollama\[\d|\.ollama\b"
        r"|ollama/"
        r"|OLLAMA_[A-Z]|source=\w+\.go:",
        precedence=5,
        banner=rf"(?:Listening on \S+ \(version |ollama version is ){VERSION}",
        cause_lines="Send the server's log from 'starting llama server' or 'starting runner' to the"
        " first error. The client prints only that the runner ended.",
        capture="To get it: `journalctl -u ollama --no-pager > engine.log` on Linux,"
        r" ~/.ollama/logs/server.log on macOS, %LOCALAPPDATA%\Ollama\server.log on Windows, or"
        " `docker logs NAME > engine.log 2>&1`.",
    ),
)
