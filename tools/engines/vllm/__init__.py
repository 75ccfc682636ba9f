"""vLLM: `vllm serve`, and `python -m vllm.entrypoints.openai.api_server`."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, ClassVar

from load_doctor.tools.engines.arguments import Argument
from load_doctor.tools.engines.base import Engine, Loader, Server
from load_doctor.tools.engines.parsed import ParsedCommand
from load_doctor.tools.engines.successors import Successor, translated
from load_doctor.tools.engines.syntax import SHARED_SPELLINGS, Spellings, Syntax, find_python_engine
from load_doctor.tools.engines.vllm.conflicts import conflicts
from load_doctor.tools.engines.vllm.extras import VllmExtras
from load_doctor.tools.engines.vllm.logs import LOGS
from load_doctor.tools.engines.vllm.registry import read_abilities
from load_doctor.tools.engines.vllm.resources import VllmResources
from load_doctor.tools.engines.vllm.service import VllmApi, requested
from load_doctor.tools.engines.vllm.successors import EQUIVALENTS, SUCCESSORS, rope_successor

_LENGTH_KEYS = (
    *("max_position_embeddings", "n_positions", "max_seq_len", "seq_length"),
    *("max_target_positions", "max_sequence_length", "max_seq_length", "seq_len"),
)
_ALREADY_SCALED = ("su", "longrope", "llama3", "yarn", "deepseek_yarn", "deepseek_llama_scaling")
_MODULES = r"vllm\.entrypoints\.((openai|launchers)\.api_server(\.entry)?|cli\.main serve)"


class VllmSyntax(Syntax):
    launcher = ("vllm", "serve")
    spellings: ClassVar[Spellings] = {
        **SHARED_SPELLINGS,
        "model": ("--model",),
        "tokenizer": ("--tokenizer",),
        "config_path": ("--hf-config-path",),
        "overrides": ("--hf-overrides",),
        "quantization": ("--quantization", "-q"),
        "context": ("--max-model-len",),
        "max_seqs": ("--max-num-seqs",),
        "batched_tokens": ("--max-num-batched-tokens",),
        "kv_bytes": ("--kv-cache-memory-bytes",),
        "memory_fraction": ("--gpu-memory-utilization",),
        "eager": ("--enforce-eager",),
        "tp": ("--tensor-parallel-size", "-tp"),
        "pp": ("--pipeline-parallel-size", "-pp"),
        "dp": ("--data-parallel-size", "-dp"),
        "ep": ("--enable-expert-parallel", "-ep"),
        "executor": ("--distributed-executor-backend",),
    }
    successors = translated("vLLM", spellings, EQUIVALENTS) | SUCCESSORS

    def find(self, argv: Sequence[str]) -> tuple[int, int] | None:
        return find_python_engine(argv, "vllm", _MODULES)

    def normalize(self, flag: str) -> str:
        name, dot, key = flag.partition(".")
        return name.replace("_", "-") + dot + key if flag.startswith("--") else flag

    def successor(self, argument: Argument, config: Mapping[str, Any]) -> Successor | None:
        if argument.name in ("--rope-scaling", "--rope-theta"):
            return rope_successor(argument, config)
        return super().successor(argument, config)


class VllmLoader(Loader):
    override_replaces_rope = True
    obeys_tokenizer_class = True
    allow_long_context = "VLLM_ALLOW_LONG_MAX_MODEL_LEN"
    rehearsal_driver = Path(__file__).with_name("rehearsal_driver.py")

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


class VllmServer(Server):
    default_host = "0.0.0.0"
    key_variable = "VLLM_API_KEY"

    def trial_flags(self, call: ParsedCommand) -> tuple[str, ...]:
        return ("--uds", "--ssl-cert-reqs")

    def socket_file(self, call: ParsedCommand) -> str | None:
        return call.value("--uds")


ENGINE = Engine(
    name="vllm",
    title="vLLM",
    package="vllm",
    variable_prefix="VLLM_",
    logs=LOGS,
    syntax=VllmSyntax(),
    conflicts=conflicts,
    read_abilities=read_abilities,
    loader=VllmLoader(),
    server=VllmServer(),
    requested=requested,
    api=VllmApi,
    extras=VllmExtras(),
    resources=VllmResources(),
)
