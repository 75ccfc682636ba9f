"""Writes a LoRA adapter in the form that every engine reads. Its effect on the model stays."""

import re
from collections.abc import Mapping
from typing import Any

from load_doctor.tools.checkpoint import lazy
from load_doctor.tools.checkpoint.content import Content
from load_doctor.tools.checkpoint.edits import recipes
from load_doctor.tools.checkpoint.edits.lora import (
    adapter_in,
    changes_base,
    scale_of,
    settings_in,
)
from load_doctor.tools.checkpoint.edits.shards import Tensors, made
from load_doctor.tools.checkpoint.files import CheckpointFile, Files, dump_json
from load_doctor.tools.checkpoint.formats import gguf_writer, safetensors
from load_doctor.tools.checkpoint.lazy import LazyTensor
from load_doctor.tools.checkpoint.peft import FILES, PEFT_PREFIX, SETTINGS
from load_doctor.tools.checkpoint.reader import Memo
from load_doctor.tools.checkpoint.weights import BITS, FLOATS
from load_doctor.tools.domain.change import AdapterToGguf, PlainAdapter
from load_doctor.tools.domain.errors import DoctorError

GGUF_FILE = "adapter.gguf"
_DOWN, _UP = ".lora_A.weight", ".lora_B.weight"


def plain(view: Files, change: PlainAdapter, memo: Memo) -> Files:
    settings = settings_in(view)
    if changes_base(settings):
        raise DoctorError("the adapter was trained on a modified base")
    tensors = recipes.follow(adapter_in(view, change.file, memo), change.recipes)
    pairs = _pairs(tensors)
    ranks = {module: down.shape[0] for module, (down, _) in pairs.items()}
    try:
        scales = {m: _scale(m.removeprefix(PEFT_PREFIX), r, settings) for m, r in ranks.items()}
    except (TypeError, ValueError, re.error) as error:
        raise DoctorError(f"{SETTINGS} has a value that PEFT would refuse: {error}") from error
    rank, scale = max(ranks.values()), max(scales.values())
    if scale <= 0:
        raise DoctorError(f"the lora_alpha of {SETTINGS} is not positive")
    for module, (down, up) in pairs.items():
        tensors[module + _DOWN] = _padded(down, rank, 0)
        tensors[module + _UP] = _padded(_times(up, scales[module] / scale), rank, 1)
    alpha = round(scale * rank, 9)
    written = {
        "peft_type": "LORA",
        "task_type": settings.get("task_type") or "CAUSAL_LM",
        "base_model_name_or_path": settings.get("base_model_name_or_path"),
        "r": rank,
        "lora_alpha": int(alpha) if alpha == int(alpha) else alpha,
        "target_modules": sorted({module.rpartition(".")[2] for module in pairs}),
        "bias": "none",
    }
    # The widest types come first, which keeps every tensor aligned.
    tensors = dict(sorted(tensors.items(), key=lambda item: -BITS[item[1].dtype]))
    content = safetensors.packed(tensors, {"format": "pt"})
    return {name: entry for name, entry in view.items() if name not in (change.file, *FILES)} | {
        SETTINGS: CheckpointFile.of_text(dump_json(written)),
        FILES[0]: made(content, tensors, {change.file: view[change.file]}),
    }


def to_gguf(view: Files, change: AdapterToGguf, memo: Memo) -> Files:
    tensors = recipes.follow(adapter_in(view, FILES[0], memo), change.recipes)
    values = {
        "general.architecture": change.architecture,
        "general.type": "adapter",
        "adapter.type": "lora",
        "adapter.lora.alpha": float(settings_in(view)["lora_alpha"]),
    }
    fields = {key: gguf_writer.field(key, value) for key, value in values.items()}
    return {GGUF_FILE: made(gguf_writer.packed(tensors, fields, 32), tensors, {})}


def _pairs(tensors: Tensors) -> dict[str, tuple[LazyTensor, LazyTensor]]:
    modules = [name.removesuffix(_DOWN) for name in tensors if name.endswith(_DOWN)]
    if odd := tensors.keys() ^ {module + end for module in modules for end in (_DOWN, _UP)}:
        raise DoctorError(f"{min(odd)} is not one of a pair of LoRA matrices")
    pairs = {module: (tensors[module + _DOWN], tensors[module + _UP]) for module in modules}
    for module, (down, up) in pairs.items():
        fits = len(down.shape) == len(up.shape) == 2 and down.shape[0] == up.shape[1] > 0
        if not fits or not {down.dtype, up.dtype} <= set(FLOATS):
            raise DoctorError(f"the matrices of {module} do not fit each other")
    if not pairs:
        raise DoctorError("it holds no LoRA matrices")
    return pairs


def _scale(module: str, rank: int, settings: Mapping[str, Any]) -> float:
    # MLX states the scale itself.
    stated = dict(settings.get("lora_parameters") or {}).get("scale")
    return float(stated) if stated else scale_of(module, rank, settings)


def _times(tensor: LazyTensor, factor: float) -> LazyTensor:
    def compute(start: int, count: int) -> bytes:
        return lazy.encoded(tensor.rows(start, count).floats() * factor, tensor.dtype)

    return tensor if factor == 1 else lazy.by_rows(tensor, compute)


def _padded(tensor: LazyTensor, rank: int, axis: int) -> LazyTensor:
    """Rows of zeros in A, with columns of zeros in B, add nothing to their product."""
    if not (more := rank - tensor.shape[axis]):
        return tensor
    shape = (more, tensor.shape[1]) if axis == 0 else (tensor.shape[0], more)
    zeros = Content.of(bytes(shape[0] * shape[1] * BITS[tensor.dtype] // 8))
    return lazy.concatenate([tensor, LazyTensor(tensor.dtype, shape, zeros)], axis)
