"""The healthy models that a case can start from. A `.gguf` suffix selects the GGUF version."""

import shutil
from pathlib import Path

from load_doctor.evals.models import smollm
from load_doctor.evals.models.editable import Copy
from load_doctor.evals.models.tiny import Tiny

VERSION = 1
"""Increment when a model or a step changes, to invalidate cached healthy answers."""
TINY = {
    "tiny-llama": Tiny(),
    "tiny-llama-head-80": Tiny(hidden=320, head=80),
    "tiny-qwen3-6-heads": Tiny(
        "qwen3", hidden=384, heads=6, kv_heads=6, head=64, width=512, layers=1
    ),
    "tiny-llama-4-kv-heads": Tiny(hidden=512, heads=16, kv_heads=4),
    # 128 KiB of KV cache for each token, as in a model of 8B parameters.
    "tiny-llama-wide-cache": Tiny(heads=32, kv_heads=32, head=128, layers=8),
    "tiny-qwen2": Tiny("qwen2"),
    "tiny-qwen3": Tiny("qwen3", head=64),
    "tiny-qwen3-moe": Tiny("qwen3_moe", head=64, width=128),
}
OWN = "tiny-own"
"""An empty folder, which the case fills with random weights."""
RERANKER = "cross-encoder/ms-marco-MiniLM-L6-v2"
_RERANKER_FILES = ("config.json", "model.safetensors", "tokenizer.json", "tokenizer_config.json")
MODELS = ("smollm", "reranker", OWN, *TINY)


def place(name: str, folder: Path) -> None:
    stem = name.removesuffix(".gguf")
    if name == "smollm":
        Copy.of(smollm.snapshot(), folder)
    elif name == OWN:
        folder.mkdir()
    elif name == "reranker":
        Copy.of(smollm.snapshot(RERANKER, _RERANKER_FILES), folder)
    elif name == stem:
        TINY[name].save(folder)
    else:
        folder.mkdir()
        if stem == "smollm":
            shutil.copyfile(smollm.as_gguf(), folder / "model.gguf")
        else:
            TINY[stem].save_gguf(folder / "model.gguf")
