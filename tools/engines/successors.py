"""Replacements for flags that an engine has removed or never had."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

# For each purpose, the flags that people bring along from each engine.
_FOREIGN = {
    "model": {"SGLang": "--model-path", "llama.cpp": "-m", "TGI": "--model-id"},
    "tokenizer": {"vLLM": "--tokenizer", "SGLang": "--tokenizer-path"},
    "served_name": {"vLLM": "--served-model-name", "llama.cpp": "--alias", "": "--model-name"},
    "context": {
        "vLLM": "--max-model-len",
        "SGLang": "--context-length",
        "llama.cpp": "--ctx-size --n-ctx -c",
        "": "--max-seq-len --max-length --max-context-length --session-len",
    },
    "max_seqs": {
        "vLLM": "--max-num-seqs",
        "SGLang": "--max-running-requests",
        "llama.cpp": "--parallel -np",
        "TGI": "--max-concurrent-requests",
        "": "--max-batch-size",
    },
    "batched_tokens": {
        "vLLM": "--max-num-batched-tokens",
        "SGLang": "--chunked-prefill-size",
        "TGI": "--max-batch-prefill-tokens",
    },
    "memory_fraction": {
        "vLLM": "--gpu-memory-utilization",
        "SGLang": "--mem-fraction-static",
        "TGI": "--cuda-memory-fraction",
    },
    "tp": {"vLLM": "-tp", "SGLang": "--tp --tp-size", "TGI": "--num-shard", "": "--num-gpus"},
    "pp": {"vLLM": "-pp", "SGLang": "--pp --pp-size"},
    "dp": {"vLLM": "-dp", "SGLang": "--dp --dp-size"},
    "quantization": {"vLLM": "-q", "TGI": "--quantize"},
    "eager": {"vLLM": "--enforce-eager", "SGLang": "--disable-cuda-graph"},
    "no_prefix_cache": {"vLLM": "--no-enable-prefix-caching", "SGLang": "--disable-radix-cache"},
    "overrides": {"vLLM": "--hf-overrides", "SGLang": "--json-model-override-args"},
    "page": {"vLLM": "--block-size", "SGLang": "--page-size"},
    "seed": {"vLLM": "--seed", "SGLang": "--random-seed"},
    "tools": {"vLLM": "--enable-auto-tool-choice"},
    "embedding": {"SGLang": "--is-embedding"},
    "metrics": {"SGLang": "--enable-metrics"},
    "no_warmup": {"SGLang": "--skip-server-warmup"},
    "host": {"TGI": "--hostname"},
    "port": {"": "--server-port"},
    "dtype": {"": "--torch-dtype"},
    "tuning": {
        "vLLM": "--enable-prefix-caching --enable-chunked-prefill --enable-reasoning --swap-space"
        " --disable-log-requests --disable-log-stats --distributed-executor-backend",
        "SGLang": "--disable-overlap-schedule",
        "llama.cpp": "--n-gpu-layers --gpu-layers -ngl --flash-attn -fa --jinja --threads -t",
    },
}


@dataclass(frozen=True)
class Successor:
    why: str
    words: tuple[str, ...] = ()
    """`{}` stands for the old value. No words: the flag is dropped."""
    values: Mapping[str, tuple[str, ...]] | None = None
    """Words for particular values, where they differ."""
    changes_behaviour: bool = False
    by_hand: bool = False
    """The replacement depends on a config that is not available, so it is only advised."""


def translated(
    title: str, spellings: Mapping[Any, Sequence[str]], own: Mapping[str, str]
) -> dict[str, Successor]:
    """Other engines' flags in this one's spellings. `own` has other words, or "" to drop one."""
    valued = {setting: f"{flags[0]} {{}}" for setting, flags in spellings.items()}
    return {
        flag: borrowed(origin or "another server", words)
        for purpose, words in {"tuning": "", **valued, **own}.items()
        for origin, flags in _FOREIGN.get(purpose, {}).items()
        for flag in (flags.split() if origin != title else ())
    }


def borrowed(origin: str, words: str = "") -> Successor:
    return Successor(f"it is {origin}'s flag", tuple(words.split()))


def dropped(why: str, *flags: str) -> dict[str, Successor]:
    return dict.fromkeys(flags, Successor(why))


def renamed(*words: str) -> Successor:
    return Successor("it was replaced", words)
