"""SGLang: `sglang serve`, and `python -m sglang.launch_server`."""

import re
from collections.abc import Mapping, Sequence
from decimal import Decimal
from pathlib import Path
from typing import Any, ClassVar

from load_doctor.tools.engines.base import Abilities, Conflict, Device, Engine, Setting
from load_doctor.tools.engines.invocation import Invocation
from load_doctor.tools.engines.sglang.conflicts import conflicts
from load_doctor.tools.engines.sglang.successors import SUCCESSORS
from load_doctor.tools.host.environment import Environment

# The first of these that a config has is the one that counts.
_LENGTH_KEYS = (
    *("max_sequence_length", "seq_length", "max_seq_len"),
    *("model_max_length", "max_position_embeddings"),
)
_DECIMAL = {"k": 10**3, "M": 10**6, "G": 10**9, "T": 10**12}
_BINARY = {"Ki": 1 << 10, "Mi": 1 << 20, "Gi": 1 << 30, "Ti": 1 << 40}


class Sglang(Engine):
    name = "sglang"
    title = "SGLang"
    package = "sglang"
    text_fields = ("prompt", "text")
    default_port = 30000
    default_memory_fraction = 0.88
    allow_long_context = "SGLANG_ALLOW_OVERWRITE_LONGER_CONTEXT_LEN"
    formats = ("safetensors", "pickle", "gguf")
    refuses_extra_tensors = False
    successors = SUCCESSORS
    spellings: ClassVar[Mapping[Setting, tuple[str, ...]]] = {
        "model": ("--model-path", "--model"),
        "revision": ("--revision",),
        "download_dir": ("--download-dir",),
        "tokenizer": ("--tokenizer-path",),
        "skip_tokenizer": ("--skip-tokenizer-init",),
        "chat_template": ("--chat-template",),
        "overrides": ("--json-model-override-args",),
        "served_name": ("--served-model-name",),
        "trust_remote_code": ("--trust-remote-code",),
        "load_format": ("--load-format",),
        "dtype": ("--dtype",),
        "quantization": ("--quantization",),
        "context": ("--context-length",),
        "max_seqs": ("--max-running-requests",),
        "batched_tokens": ("--chunked-prefill-size",),
        "kv_dtype": ("--kv-cache-dtype",),
        "memory_fraction": ("--mem-fraction-static",),
        "cpu_offload": ("--cpu-offload-gb",),
        "eager": ("--disable-decode-cuda-graph", "--disable-cuda-graph"),
        "tp": ("--tp-size", "--tensor-parallel-size", "--tp"),
        "pp": ("--pp-size", "--pipeline-parallel-size"),
        "dp": ("--dp-size", "--data-parallel-size", "--dp"),
        "ep": ("--ep-size", "--expert-parallel-size", "--ep"),
        "nodes": ("--nnodes",),
        "device": ("--device",),
        "host": ("--host",),
        "port": ("--port",),
        "api_key": ("--api-key",),
    }
    stages = (
        ("server_args=", "starting the scheduler"),
        ("Init (parallel|torch distributed) begin", "starting the workers"),
        ("Load weight begin", "loading weights"),
        ("Load weight end", "allocating the KV cache"),
        ("(?i)Capture .*graph begin", "capturing CUDA graphs"),
        ("max_total_num_tokens=", "starting the server"),
        ("Application startup complete", "warming up"),
    )
    skipped_weights = r"not found in params_dict|(?i:weights) .*not initialized from checkpoint"

    def find(self, argv: Sequence[str]) -> tuple[int, int] | None:
        for index, word in enumerate(argv):
            rest = list(argv[index + 1 :])
            if Path(word).name == "sglang" and rest[:1] == ["serve"]:
                return index, index + 2
            if re.fullmatch(r"python[\d.]*", Path(word).name) and "-m" in rest[:4]:
                module, *after = rest[rest.index("-m") + 1 :] or [""]
                if module == "sglang.launch_server":
                    return index, len(argv) - len(after)
        return None

    def takes_positional_model(self, argv: Sequence[str], start: int) -> bool:
        return argv[start - 1] == "serve"

    def size(self, text: str) -> int | None:
        if match := re.fullmatch(r"(\d+(?:\.\d+)?)([kMGT])|(\d+)([KMGT]i)", text.strip()):
            return int(Decimal(match[1] or match[3]) * (_DECIMAL | _BINARY)[match[2] or match[4]])
        return None if text.strip()[-1:].isalpha() else super().size(text)

    def read_abilities(self, environment: Environment) -> Abilities:
        from load_doctor.tools.engines.sglang.registry import read_abilities

        return read_abilities(environment)

    def context_limit(self, config: Mapping[str, Any]) -> int | None:
        length = next((config[key] for key in _LENGTH_KEYS if config.get(key) is not None), None)
        rope = config.get("rope_scaling") or config.get("rope_parameters") or {}
        if type(length) is not int or not isinstance(rope, dict):
            return None
        scaled = "original_max_position_embeddings" in rope or rope.get("rope_type") == "llama3"
        factor = 1 if scaled else rope.get("factor", 1)
        return int(length * factor) if isinstance(factor, int | float) else None

    def device(self, call: Invocation, has_gpu: bool) -> Device:
        chosen = call.get("device")
        if chosen is None and call.command.environ().get("SGLANG_USE_CPU_ENGINE") == "1":
            chosen = "cpu"
        if chosen in (None, "cuda"):
            return super().device(call, has_gpu)
        return "cpu" if chosen == "cpu" else "unknown"

    def trial_flags(self, call: Invocation) -> tuple[str, ...]:
        """With it, SGLang checks its own certificate, which need not name loopback."""
        return ("--ssl-ca-certs",)

    def conflicts(self, call: Invocation) -> list[Conflict]:
        return list(conflicts(call))


ENGINE = Sglang()
