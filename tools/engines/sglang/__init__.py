"""SGLang: `sglang serve`, and `python -m sglang.launch_server`."""

import re
from collections.abc import Mapping, Sequence
from decimal import Decimal
from pathlib import Path
from typing import Any, ClassVar

from load_doctor.tools.engines.base import Engine, Loader, Server
from load_doctor.tools.engines.parsed import ParsedCommand
from load_doctor.tools.engines.sglang.conflicts import conflicts
from load_doctor.tools.engines.sglang.extras import SglangExtras
from load_doctor.tools.engines.sglang.logs import LOGS
from load_doctor.tools.engines.sglang.registry import read_abilities
from load_doctor.tools.engines.sglang.resources import SglangResources
from load_doctor.tools.engines.sglang.service import SglangApi, requested
from load_doctor.tools.engines.sglang.successors import EQUIVALENTS, SUCCESSORS
from load_doctor.tools.engines.successors import translated
from load_doctor.tools.engines.syntax import SHARED_SPELLINGS, Spellings, Syntax, find_python_engine

# The first of these that a config has is the one that counts.
_LENGTH_KEYS = (
    *("max_sequence_length", "seq_length", "max_seq_len"),
    *("model_max_length", "max_position_embeddings"),
)
_DECIMAL = {"k": 10**3, "M": 10**6, "G": 10**9, "T": 10**12}
_BINARY = {"Ki": 1 << 10, "Mi": 1 << 20, "Gi": 1 << 30, "Ti": 1 << 40}


class SglangSyntax(Syntax):
    launcher = ("python", "-m", "sglang.launch_server", "--model-path")
    spellings: ClassVar[Spellings] = {
        **SHARED_SPELLINGS,
        "model": ("--model-path", "--model"),
        "tokenizer": ("--tokenizer-path",),
        "overrides": ("--json-model-override-args",),
        "quantization": ("--quantization",),
        "context": ("--context-length",),
        "max_seqs": ("--max-running-requests",),
        "batched_tokens": ("--chunked-prefill-size",),
        "memory_fraction": ("--mem-fraction-static",),
        "eager": ("--disable-decode-cuda-graph", "--disable-cuda-graph"),
        "tp": ("--tp-size", "--tensor-parallel-size", "--tp"),
        "pp": ("--pp-size", "--pipeline-parallel-size"),
        "dp": ("--dp-size", "--data-parallel-size", "--dp"),
        "ep": ("--ep-size", "--expert-parallel-size", "--ep"),
        "device": ("--device",),
    }
    successors = translated("SGLang", spellings, EQUIVALENTS) | SUCCESSORS

    def find(self, argv: Sequence[str]) -> tuple[int, int] | None:
        return find_python_engine(argv, "sglang", r"sglang\.launch_server")

    def size(self, text: str) -> int | None:
        if match := re.fullmatch(r"(\d+(?:\.\d+)?)([kMGT])|(\d+)([KMGT]i)", text.strip()):
            return int(Decimal(match[1] or match[3]) * (_DECIMAL | _BINARY)[match[2] or match[4]])
        return None if text.strip()[-1:].isalpha() else super().size(text)


class SglangLoader(Loader):
    formats = ("safetensors", "pickle", "gguf")
    refuses_extra_tensors = False
    allow_long_context = "SGLANG_ALLOW_OVERWRITE_LONGER_CONTEXT_LEN"
    rehearsal_driver = Path(__file__).with_name("rehearsal_driver.py")

    def context_limit(self, config: Mapping[str, Any]) -> int | None:
        length = next((config[key] for key in _LENGTH_KEYS if config.get(key) is not None), None)
        rope = config.get("rope_scaling") or config.get("rope_parameters") or {}
        if type(length) is not int or not isinstance(rope, dict):
            return None
        scaled = "original_max_position_embeddings" in rope or rope.get("rope_type") == "llama3"
        factor = 1 if scaled else rope.get("factor", 1)
        return int(length * factor) if isinstance(factor, int | float) else None


class SglangServer(Server):
    default_port = 30000

    def trial_flags(self, call: ParsedCommand) -> tuple[str, ...]:
        """With a CA, SGLang verifies its own certificate, which may not cover 127.0.0.1."""
        return ("--ssl-ca-certs",)


ENGINE = Engine(
    name="sglang",
    title="SGLang",
    package="sglang",
    variable_prefix="SGL",
    options={"eager": "--disable-cuda-graph"},
    logs=LOGS,
    syntax=SglangSyntax(),
    conflicts=conflicts,
    read_abilities=read_abilities,
    loader=SglangLoader(),
    server=SglangServer(),
    requested=requested,
    api=SglangApi,
    extras=SglangExtras(),
    resources=SglangResources(),
)
