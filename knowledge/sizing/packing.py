"""A checkpoint's quantization, inferred from the names and shapes of its tensors."""

import re
import struct
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from math import ceil

from pydantic import JsonValue

from load_doctor.knowledge.sizing.quantization import FLOATS
from load_doctor.tools.checkpoint.checkpoint import Checkpoint
from load_doctor.tools.checkpoint.weights import Tensor

QUANT_STATES = (".quant_state.bitsandbytes__nf4", ".quant_state.bitsandbytes__fp4")
FP8_BLOCK = 128
_MARKS = (".qweight", ".weight_packed", ".weight_scale_inv", ".SCB", *QUANT_STATES)


@dataclass(frozen=True)
class Packing:
    method: str
    example: str
    settings: dict[str, JsonValue] | None = None
    """A whole quantization_config, when the tensors determine one."""
    bits: int = 0
    group: int = 0
    """The group size: -1 for one scale per output channel, 0 if unknown."""
    scaled: frozenset[tuple[int, int]] = frozenset()
    """Each input width, with the number of scales along it."""

    def allows_group(self, group: int) -> bool:
        return all(ceil(width / (group or width)) == count for width, count in self.scaled)

    def __str__(self) -> str:
        bits = f"{self.bits}-bit " if self.bits else ""
        return f"{bits}{self.method}" + (f" in groups of {self.group}" if self.group > 0 else "")


def packing_of(checkpoint: Checkpoint) -> Packing | None:
    """None for plain weights, and for any that follow no single known scheme."""
    tensors = checkpoint.tensors
    marked = [name for name in tensors if name.endswith(_MARKS)]
    if not marked or len(kinds := {name.rpartition(".")[2] for name in marked}) > 1:
        return None
    first, kind = marked[0], kinds.pop()
    example = f"{first} is {tensors[first].dtype} {list(tensors[first].shape)}"
    if kind == "qweight":
        return _integers(checkpoint, [name.removesuffix("qweight") for name in marked], example)
    if kind == "weight_scale_inv":
        return _fp8(tensors, marked, example)
    if kind == "weight_packed":
        return Packing("compressed-tensors", example)
    return Packing("bitsandbytes", example)


def _plain_projections(tensors: Mapping[str, Tensor]) -> bool:
    """Whether some layers were left unquantized, which a config would have to list."""
    return any(
        len(t.shape) == 2 and not re.search(r"embed|lm_head|gate\.weight", name)
        for name, t in tensors.items()
        if t.dtype in FLOATS and name.endswith(".weight")
    )


def _fp8(tensors: Mapping[str, Tensor], scales: list[str], example: str) -> Packing | None:
    weight = tensors.get(scales[0].removesuffix("_scale_inv"))
    if weight is None or weight.dtype != "F8_E4M3":
        return None
    blocks = tuple(ceil(size / FP8_BLOCK) for size in weight.shape)
    settings: dict[str, JsonValue] = {
        "quant_method": "fp8",
        "activation_scheme": "dynamic",
        "weight_block_size": [FP8_BLOCK, FP8_BLOCK],
    }
    whole = tensors[scales[0]].shape == blocks and not _plain_projections(tensors)
    return Packing("fp8", example, settings if whole else None)


def _layer(tensors: Mapping[str, Tensor], prefix: str) -> tuple[str, int, int, int] | None:
    """Its method, bits, input width and number of groups.

    GPTQ packs values into 32 bits along the input, and AWQ along the output.
    """
    with suppress(KeyError, ValueError, ZeroDivisionError):
        shapes = (tensors[prefix + part].shape for part in ("qweight", "qzeros", "scales"))
        (rows, columns), (zero_rows, zeros), (groups, outputs) = shapes
        bits, rest = divmod(32 * zeros, outputs)
        if zero_rows == groups > 0 and not rest and bits in (2, 3, 4, 8) and rows:
            if columns == outputs:
                return "gptq", bits, rows * 32 // bits, groups
            if columns == zeros:
                return "awq", bits, rows, groups
    return None


def _integers(checkpoint: Checkpoint, prefixes: list[str], example: str) -> Packing | None:
    found = {_layer(checkpoint.tensors, prefix) for prefix in prefixes}
    layers = [layer for layer in found if layer]
    if None in found or len({layer[:2] for layer in layers}) > 1:
        return None
    method, bits = layers[0][:2]
    scaled = frozenset(layer[2:] for layer in layers)
    bare = Packing(method, example, scaled=scaled)
    usual = [size for size in (128, 64, 32, 16, 256, 512, 1024) if bare.allows_group(size)]
    group = -1 if bare.allows_group(0) else usual[0] if usual else 0
    settings: dict[str, JsonValue] = {"quant_method": method, "bits": bits, "group_size": group}
    rest: dict[str, JsonValue] | None = {"zero_point": True, "version": "gemm"}
    if method == "gptq":
        rest = _gptq_settings(checkpoint, prefixes[0], bits)
    known = group and not _plain_projections(checkpoint.tensors)
    return Packing(
        method, example, settings | rest if rest and known else None, bits, group, scaled
    )


def _gptq_settings(checkpoint: Checkpoint, prefix: str, bits: int) -> dict[str, JsonValue] | None:
    """Known only for symmetric weights, whose zero points are all 2**(bits - 1) - 1."""
    stored = (checkpoint.tensors.get(prefix + part) for part in ("qzeros", "g_idx"))
    zeros, order = (
        checkpoint.read(t.file, t.start, min(1 << 20, t.end - t.start)) if t else b""
        for t in stored
    )
    if not zeros or set(zeros) != {{4: 0x77, 8: 0x7F}.get(bits)}:
        return None
    groups = [index for (index,) in struct.iter_unpack("<i", order[: len(order) // 4 * 4])]
    return {"sym": True, "desc_act": groups != sorted(groups)}
