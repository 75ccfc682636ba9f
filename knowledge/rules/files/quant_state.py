"""The JSON text that bitsandbytes stores as a byte tensor beside each 4-bit weight."""

import json
import math
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from load_doctor.knowledge.operators.files import fetch_again
from load_doctor.knowledge.rules import Stage
from load_doctor.knowledge.rules.verdict import advice
from load_doctor.knowledge.sizing.packing import QUANT_STATES, payload
from load_doctor.tools import units
from load_doctor.tools.checkpoint.checkpoint import Checkpoint
from load_doctor.tools.domain.change import EditTensors
from load_doctor.tools.domain.findings import Finding, Fix
from load_doctor.tools.facts import Facts

STAGE = Stage.FILES
CODES = {"quant-state-damaged": "A bitsandbytes quant_state tensor does not hold its JSON."}
LONGEST = 4096
_KEYS = {"quant_type", "blocksize", "dtype", "shape"}


def check(facts: Facts) -> Iterator[Finding]:
    checkpoint = facts.checkpoint
    names = [name for name in checkpoint.tensors if name.endswith(QUANT_STATES)]
    states = {name: _parsed(raw) for name in names if (raw := _stored(checkpoint, name))}
    damaged = [name for name, state in states.items() if state is None]
    if not damaged:
        return
    files = sorted({checkpoint.tensors[name].file for name in damaged})
    raw = _stored(checkpoint, damaged[0])
    content = "only zeros" if not any(raw) else f"bytes that begin {raw[:8].hex(' ')}"
    intact = {name: state for name, state in states.items() if state}
    fixes = [_fetch(facts, files), _rebuild(facts, damaged, intact)]
    by_hand = f"Copy {units.some(files)} again from where it was made, or quantize the model again"
    yield Finding(
        code="quant-state-damaged",
        family="checkpoint-corrupt",
        confidence="proven",
        cause=f"The quant_state of {units.counted(len(damaged), '4-bit weight')} is not the JSON "
        f"that bitsandbytes wrote: {units.some(files)} is damaged behind a sound header",
        evidence=[f"{checkpoint.tensors[damaged[0]].file}: {damaged[0]} holds {content}"],
        fixes=[*filter(None, fixes), advice("checkpoint", by_hand)],
    )


def _stored(checkpoint: Checkpoint, name: str) -> bytes:
    tensor = checkpoint.tensors[name]
    if tensor.dtype != "U8" or checkpoint.weights[tensor.file].damage:
        return b""
    text = checkpoint.files[tensor.file].final_text(name)
    return payload(checkpoint, name, LONGEST) if text is None else text.encode()


def _parsed(raw: bytes) -> dict[str, Any] | None:
    with suppress(ValueError, RecursionError):
        state = json.loads(raw.decode())
        return state if isinstance(state, dict) and state.keys() >= _KEYS else None
    return None


def _fetch(facts: Facts, files: list[str]) -> Fix | None:
    # A file that has its recorded hash was published damaged, and would come back the same.
    published_so = any(file in facts.checkpoint.integrity.confirmed for file in files)
    return None if published_so else fetch_again(facts, files)


def _rebuild(facts: Facts, damaged: list[str], intact: dict[str, dict[str, Any]]) -> Fix | None:
    """Without double quantization the text only restates shapes, so nothing is lost."""
    checkpoint = facts.checkpoint
    twins = {_role(name): state for name, state in intact.items()}
    texts = {}
    for name in damaged:
        text = _text(facts, name, twins.get(_role(name)), next(iter(intact.values()), {}))
        if text is None or not _is_confined(checkpoint, name):
            return None
        texts[name] = text
    summary = "Write the quant_state again from the intact weights' shapes; nothing is lost"
    return Fix(
        kind="checkpoint", safety="safe", summary=summary, changes=[EditTensors(texts=texts)]
    )


def _role(name: str) -> str:
    return re.sub(r"\.\d+\.", ".", name)


def _text(
    facts: Facts, name: str, twin: dict[str, Any] | None, other: dict[str, Any]
) -> str | None:
    tensors, weight = facts.checkpoint.tensors, name.rpartition(".quant_state.")[0]
    packed, scales = tensors.get(weight), tensors.get(f"{weight}.absmax")
    if (
        not packed
        or not scales
        or not math.prod(scales.shape)
        or f"{weight}.nested_absmax" in tensors
    ):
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
    tensor, raw = checkpoint.tensors[name], _stored(checkpoint, name)
    if checkpoint.format != "safetensors" or tensor.file in checkpoint.damage:
        return False
    entry = checkpoint.files[tensor.file]
    sides = (
        (raw.startswith(b'{"'), raw[:8], entry.read(tensor.start - 2, 2)),
        (raw.endswith(b"]}"), raw[-8:], entry.read(tensor.end, 2)),
    )
    return all(
        sound or (len(set(edge)) == 1 and beyond != edge[:2]) for sound, edge, beyond in sides
    )
