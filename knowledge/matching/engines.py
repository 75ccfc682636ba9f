"""How each engine is named and upgraded, and how it spells the options that all of them have."""

import re

_NAMES = {
    "vllm": "vLLM",
    "sglang": "SGLang",
    "llama.cpp": "llama.cpp",
    "ollama": "Ollama",
    "tgi": "TGI",
    "tensorrt-llm": "TensorRT-LLM",
}
_ON_PYPI = {"vllm", "sglang", "tensorrt-llm"}
_OWN_VARIABLES = {"vllm": "VLLM_", "sglang": "SGL", "ollama": "OLLAMA_", "tensorrt-llm": "TLLM_"}
_FLAGS = {
    "vllm": {
        "tp": "--tensor-parallel-size",
        "pp": "--pipeline-parallel-size",
        "context": "--max-model-len",
        "memory_fraction": "--gpu-memory-utilization",
        "dtype": "--dtype",
        "quantization": "--quantization",
        "max_seqs": "--max-num-seqs",
        "kv_dtype": "--kv-cache-dtype",
        "eager": "--enforce-eager",
    },
    "sglang": {
        "tp": "--tp-size",
        "pp": "--pp-size",
        "context": "--context-length",
        "memory_fraction": "--mem-fraction-static",
        "max_seqs": "--max-running-requests",
        "eager": "--disable-cuda-graph",
    },
    "llama.cpp": {
        "tp": "--tensor-split",
        "context": "--ctx-size",
        "max_seqs": "--parallel",
        "kv_dtype": "--cache-type-k",
    },
    "ollama": {
        "context": "num_ctx",
        "max_seqs": "OLLAMA_NUM_PARALLEL",
        "kv_dtype": "OLLAMA_KV_CACHE_TYPE",
    },
    "tgi": {
        "tp": "--num-shard",
        "context": "--max-total-tokens",
        "memory_fraction": "--cuda-memory-fraction",
        "quantization": "--quantize",
        "max_seqs": "--max-batch-size",
        "eager": "--cuda-graphs=0",
    },
    "tensorrt-llm": {
        "tp": "--tp_size",
        "pp": "--pp_size",
        "context": "--max_seq_len",
        "memory_fraction": "--kv_cache_free_gpu_memory_fraction",
        "max_seqs": "--max_batch_size",
    },
}


def name(engine: str | None) -> str:
    return _NAMES.get(engine or "", "the engine (vLLM, SGLang or llama.cpp)")


def package(engine: str | None) -> str | None:
    """None for an engine that pip does not install, whose name on PyPI may be another's."""
    return engine if engine in _ON_PYPI else None


def upgrade_command(engine: str | None) -> str | None:
    return f"pip install -U {engine}" if package(engine) else None


def flag(engine: str | None, role: str) -> str:
    return _FLAGS.get(engine or "vllm", {}).get(role) or _FLAGS["vllm"][role]


def respelled(text: str, engine: str | None) -> str:
    """With this engine's flags for vLLM's, unless the text already gives both."""
    for role, own in _FLAGS.get(engine or "", {}).items():
        if own not in text:
            text = re.sub(rf"{_FLAGS['vllm'][role]}(?![\w-])", own, text)
    return text


def is_foreign(variable: str, engine: str | None) -> bool:
    """Whether only another engine reads this environment variable."""
    others = tuple(prefix for owner, prefix in _OWN_VARIABLES.items() if owner != engine)
    return engine is not None and variable.startswith(others)
