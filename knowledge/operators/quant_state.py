"""Reading and restoring the quant_state tensors of bitsandbytes, which hold JSON text."""

import json
import math
import re
from contextlib import suppress
from typing import Any

from load_doctor.knowledge.operators import operator
from load_doctor.knowledge.operators.files import edit_files, fetch_again
from load_doctor.knowledge.sizing.packing import QUANT_STATES
from load_doctor.tools.checkpoint.checkpoint import Checkpoint
from load_doctor.tools.domain.change import EditTensors
from load_doctor.tools.domain.findings import Fix
from load_doctor.tools.facts import Facts

_KEYS = {"quant_type", "blocksize", "dtype", "shape"}


def quant_states(checkpoint: Checkpoint) -> dict[str, dict[str, Any] | None]:
    """Each state that can be read on this machine, or None for a damaged one."""
    names = [name for name in checkpoint.tensors if name.endswith(QUANT_STATES)]
    return {name: _parsed(raw) for name in names if (raw := stored_text(checkpoint, name))}


def stored_text(checkpoint: Checkpoint, name: str) -> bytes:
    tensor = checkpoint.tensors[name]
    local = not checkpoint.files[tensor.file].remote and not checkpoint.weights[tensor.file].damage
    return checkpoint.sample(name) if tensor.dtype == "U8" and local else b""


def _parsed(raw: bytes) -> dict[str, Any] | None:
    with suppress(ValueError, RecursionError):
        state = json.loads(raw.decode())
        return state if isinstance(state, dict) and state.keys() >= _KEYS else None
    return None


@operator
def restore_quant_states(facts: Facts) -> list[Fix]:
    """Fetch damaged bitsandbytes quant_state tensors again, or derive them from the shapes."""
    checkpoint, states = facts.checkpoint, quant_states(facts.checkpoint)
    intact = {_role(name): state for name, state in states.items() if state}
    damaged = [name for name, state in states.items() if not state]
    files = sorted({checkpoint.tensors[name].file for name in damaged})
    # A file that matches its recorded hash was published damaged, and would come back the same.
    published_so = any(file in checkpoint.integrity.confirmed for file in files)
    fixes = [None if published_so else fetch_again(facts, files)]
    # Without double quantization the text only restates shapes, so nothing is lost.
    other = next(iter(intact.values()), {})
    texts = {n: _text(facts, n, intact.get(_role(n)), other) or "" for n in damaged}
    if texts and all(text and _is_confined(checkpoint, name) for name, text in texts.items()):
        summary = "Write the quant_state again from the intact weights' shapes; nothing is lost"
        fixes.append(edit_files(summary, [EditTensors(texts=texts)]))
    return [fix for fix in fixes if fix]


def _role(name: str) -> str:
    return re.sub(r"\.\d+\.", ".", name)


def _text(
    facts: Facts, name: str, twin: dict[str, Any] | None, other: dict[str, Any]
) -> str | None:
    tensors, weight = facts.checkpoint.tensors, name.rpartition(".quant_state.")[0]
    packed, scales = tensors.get(weight), tensors.get(f"{weight}.absmax")
    if not (packed and scales and math.prod(scales.shape)) or f"{weight}.nested_absmax" in tensors:
        return None
    count, hidden = 2 * (packed.end - packed.start), facts.shape.hidden
    projection = weight.split(".")[-2] if "." in weight else ""
    if twin:
        shape = twin["shape"]
    elif hidden and re.fullmatch(r"(q|k|v|qkv|gate|up|gate_up)_proj", projection):
        shape = [count // hidden, hidden]
    elif hidden and projection in ("o_proj", "down_proj"):
        shape = [hidden, count // hidden]
    else:
        return None
    state = {
        "quant_type": name[-3:],
        "blocksize": count // math.prod(scales.shape),
        "dtype": other.get("dtype") or facts.config.get("dtype") or facts.config.get("torch_dtype"),
        "shape": shape,
    }
    text, stored = json.dumps(state), tensors[name]
    sized = (
        isinstance(shape, list) and all(type(n) is int for n in shape) and math.prod(shape) == count
    )
    whole_blocks = count % math.prod(scales.shape) == 0
    return text if sized and whole_blocks and len(text) == stored.end - stored.start else None


def _is_confined(checkpoint: Checkpoint, name: str) -> bool:
    """Whether the damage provably ends inside the text, and spares the weights on either side."""
    tensor, raw = checkpoint.tensors[name], stored_text(checkpoint, name)
    if checkpoint.format != "safetensors" or tensor.file in checkpoint.damage:
        return False
    sides = (
        (raw.startswith(b'{"'), raw[:8], checkpoint.read(tensor.file, tensor.start - 2, 2)),
        (raw.endswith(b"]}"), raw[-8:], checkpoint.read(tensor.file, tensor.end, 2)),
    )
    return all(
        sound or (len(set(edge)) == 1 and beyond != edge[:2]) for sound, edge, beyond in sides
    )
