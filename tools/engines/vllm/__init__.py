"""vLLM: `vllm serve`, and `python -m vllm.entrypoints.openai.api_server`."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, ClassVar

from load_doctor.tools.engines.arguments import Argument
from load_doctor.tools.engines.base import Abilities, Conflict, Device, Engine, Setting, Successor
from load_doctor.tools.engines.invocation import Invocation
from load_doctor.tools.engines.vllm.successors import SUCCESSORS, rope_successor
from load_doctor.tools.host.environment import Environment

_LENGTH_KEYS = (
    *("max_position_embeddings", "n_positions", "max_seq_len", "seq_length"),
    *("max_target_positions", "max_sequence_length", "max_seq_length", "seq_len"),
)
_ALREADY_SCALED = ("su", "longrope", "llama3", "yarn", "deepseek_yarn", "deepseek_llama_scaling")
_SERVER = re.compile(r"vllm\.entrypoints\.(openai|launchers)\.api_server(\.entry)?")


class Vllm(Engine):
    name = "vllm"
    title = "vLLM"
    package = "vllm"
    default_port = 8000
    default_host = "0.0.0.0"
    default_memory_fraction = 0.92
    allow_long_context = "VLLM_ALLOW_LONG_MAX_MODEL_LEN"
    successors = SUCCESSORS
    spellings: ClassVar[Mapping[Setting, tuple[str, ...]]] = {
        "model": ("--model",),
        "revision": ("--revision",),
        "download_dir": ("--download-dir",),
        "tokenizer": ("--tokenizer",),
        "skip_tokenizer": ("--skip-tokenizer-init",),
        "chat_template": ("--chat-template",),
        "config_path": ("--hf-config-path",),
        "overrides": ("--hf-overrides",),
        "served_name": ("--served-model-name",),
        "trust_remote_code": ("--trust-remote-code",),
        "load_format": ("--load-format",),
        "dtype": ("--dtype",),
        "quantization": ("--quantization", "-q"),
        "context": ("--max-model-len",),
        "max_seqs": ("--max-num-seqs",),
        "batched_tokens": ("--max-num-batched-tokens",),
        "kv_dtype": ("--kv-cache-dtype",),
        "kv_bytes": ("--kv-cache-memory-bytes",),
        "memory_fraction": ("--gpu-memory-utilization",),
        "cpu_offload": ("--cpu-offload-gb",),
        "eager": ("--enforce-eager",),
        "tp": ("--tensor-parallel-size", "-tp"),
        "pp": ("--pipeline-parallel-size", "-pp"),
        "dp": ("--data-parallel-size", "-dp"),
        "ep": ("--enable-expert-parallel", "-ep"),
        "nodes": ("--nnodes",),
        "executor": ("--distributed-executor-backend",),
        "host": ("--host",),
        "port": ("--port",),
        "api_key": ("--api-key",),
    }
    stages = (
        ("non-default args", "reading the config"),
        ("Resolved architecture", "starting the engine"),
        (r"Initializing an? (V\d )?LLM engine", "starting the workers"),
        ("Starting to load model", "loading weights"),
        ("Loading (model )?weights took", "measuring memory"),
        ("Dynamo bytecode|Compiling a graph", "compiling"),
        ("KV cache size", "warming up"),
        ("Capturing CUDA graph", "capturing CUDA graphs"),
        ("init engine", "starting the server"),
    )
    skipped_weights = r"were not initialized from checkpoint|(?i:weights?) (was|were) not loaded"

    def find(self, argv: Sequence[str]) -> tuple[int, int] | None:
        for index, word in enumerate(argv):
            rest = list(argv[index + 1 :])
            if Path(word).name == "vllm" and rest[:1] == ["serve"]:
                return index, index + 2
            if re.fullmatch(r"python[\d.]*", Path(word).name) and "-m" in rest[:4]:
                module, *after = rest[rest.index("-m") + 1 :] or [""]
                if _SERVER.fullmatch(module):
                    return index, len(argv) - len(after)
                if module == "vllm.entrypoints.cli.main" and after[:1] == ["serve"]:
                    return index, len(argv) - len(after) + 1
        return None

    def takes_positional_model(self, argv: Sequence[str], start: int) -> bool:
        return argv[start - 1] == "serve"

    def normalize(self, flag: str) -> str:
        name, dot, key = flag.partition(".")
        return name.replace("_", "-") + dot + key if flag.startswith("--") else flag

    def successor(self, argument: Argument, config: Mapping[str, Any]) -> Successor | None:
        if argument.name in ("--rope-scaling", "--rope-theta"):
            return rope_successor(argument, config)
        return super().successor(argument, config)

    def read_abilities(self, environment: Environment) -> Abilities:
        from load_doctor.tools.engines.vllm.registry import read_abilities

        return read_abilities(environment)

    def context_limit(self, config: Mapping[str, Any]) -> int | None:
        lengths = [config[key] for key in _LENGTH_KEYS if type(config.get(key)) is int]
        stated = config.get("model_max_length")
        stated = stated if type(stated) is int else 0
        if not lengths and not stated:
            return None
        rope = config.get("rope_scaling") or config.get("rope_parameters")
        limit = stated or min(lengths)
        if isinstance(rope, dict) and "gemma3" not in str(config.get("model_type")):
            if any(isinstance(value, dict) for value in rope.values()):
                return None
            factor, kind = rope.get("factor"), rope.get("rope_type") or rope.get("type")
            if isinstance(factor, int | float) and kind not in _ALREADY_SCALED:
                limit = int(limit * factor)
        return max(limit, stated)

    def device(self, call: Invocation, has_gpu: bool) -> Device:
        if call.abilities.runs_on_cpu or call.command.environ().get("VLLM_TARGET_DEVICE") == "cpu":
            return "cpu"
        return super().device(call, has_gpu)

    def trial_flags(self, call: Invocation) -> tuple[str, ...]:
        return ("--uds", "--ssl-cert-reqs")

    def socket_file(self, call: Invocation) -> str | None:
        return call.value("--uds")

    def conflicts(self, call: Invocation) -> list[Conflict]:
        from load_doctor.tools.engines.vllm.conflicts import conflicts

        return list(conflicts(call))


ENGINE = Vllm()
