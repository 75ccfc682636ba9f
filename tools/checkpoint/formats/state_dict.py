"""A pickled state dict: each tensor is a view into a storage kept outside the pickle."""

import math
from typing import Any, NamedTuple

from load_doctor.tools.checkpoint.content import Content
from load_doctor.tools.checkpoint.files import CheckpointFile
from load_doctor.tools.checkpoint.formats.opcodes import Call, Global, Persistent, Unsupported
from load_doctor.tools.checkpoint.formats.safetensors import MAX_RANK
from load_doctor.tools.checkpoint.lazy import LazyTensor
from load_doctor.tools.checkpoint.weights import BITS, Tensor

_STORAGES = {
    "torch.DoubleStorage": "F64",
    "torch.FloatStorage": "F32",
    "torch.HalfStorage": "F16",
    "torch.BFloat16Storage": "BF16",
    "torch.LongStorage": "I64",
    "torch.IntStorage": "I32",
    "torch.ShortStorage": "I16",
    "torch.CharStorage": "I8",
    "torch.ByteStorage": "U8",
    "torch.BoolStorage": "BOOL",
    "torch.ComplexFloatStorage": "C64",
    "torch.storage.UntypedStorage": "U8",
}
# Newer dtypes have no storage class: torch pickles an untyped storage and the dtype.
_DTYPES = {
    "torch.float8_e4m3fn": "F8_E4M3",
    "torch.float8_e5m2": "F8_E5M2",
    "torch.float8_e8m0fnu": "F8_E8M0",
    "torch.uint16": "U16",
    "torch.uint32": "U32",
    "torch.uint64": "U64",
}


class Storage(NamedTuple):
    key: str
    kind: str
    elements: int

    @property
    def size(self) -> int:
        return self.elements * BITS[_STORAGES[self.kind]] // 8


class View(NamedTuple):
    storage: Storage
    offset: int
    shape: tuple[int, ...]
    strides: tuple[int, ...]
    named_dtype: str | None

    def placed(self, file: str, base: int) -> Tensor:
        dtype = _DTYPES[self.named_dtype] if self.named_dtype else _STORAGES[self.storage.kind]
        last = sum((n - 1) * stride for n, stride in zip(self.shape, self.strides, strict=True))
        start, width = self.offset * BITS[dtype] // 8, BITS[dtype] // 8
        end = start + (last + 1) * width if math.prod(self.shape) else start
        if end > max(start, self.storage.size):
            raise ValueError("a tensor is larger than its storage")
        return Tensor(dtype, self.shape, file, base + start, base + end)

    def lazy(self, entry: CheckpointFile, base: int) -> LazyTensor:
        """The tensor in row-major order, whatever its strides."""
        dtype, shape, _, start, end = self.placed("", base)
        tensor = LazyTensor(dtype, shape, entry.cut(start, end - start))
        steps = [(s, math.prod(shape[n + 1 :])) for n, s in enumerate(self.strides) if shape[n] > 1]
        if start == end or all(stride == usual for stride, usual in steps):
            return tensor
        width = BITS[dtype] // 8
        if math.prod(shape) * width > end - start:
            raise Unsupported

        def compute() -> bytes:
            from numpy.lib.stride_tricks import as_strided

            flat = tensor._replace(shape=((end - start) // width,)).bits()
            return as_strided(flat, shape, [stride * width for stride in self.strides]).tobytes()

        return tensor._replace(content=Content.computed(math.prod(shape) * width, compute))


def views_of(saved: Any) -> dict[str, View]:
    """Only a flat dictionary of tensors counts, since that is what engines load."""
    ordered = isinstance(saved, Call) and saved.function == Global("collections.OrderedDict")
    items = saved.items if ordered else saved
    if not isinstance(items, dict) or not items:
        raise Unsupported
    if not all(isinstance(name, str) and name.isprintable() for name in items):
        raise Unsupported
    return {str(name): view_of(value) for name, value in items.items()}


def view_of(value: Any) -> View:
    match value:
        case Call(Global("torch._utils._rebuild_parameter"), (inner, *_)):
            value = inner
    match value:
        case Call(Global("torch._utils._rebuild_tensor_v2"), (source, at, shape, strides, _, _)):
            dtype = None
        case Call(
            Global("torch._utils._rebuild_tensor_v3"),
            (source, at, shape, strides, _, _, Global(dtype)),
        ) if dtype in _DTYPES:
            pass
        case _:
            raise Unsupported
    match source:
        case Persistent(("storage", Global(kind), str(key), _, count, *views)):
            if kind not in _STORAGES or views not in ([], [None]):
                raise Unsupported
        case _:
            raise Unsupported
    if not all(isinstance(part, tuple) and len(part) <= MAX_RANK for part in (shape, strides)):
        raise ValueError("no shape")
    if not all(type(n) is int and 0 <= n < 1 << 63 for n in (at, count, *shape, *strides)):
        raise ValueError("no shape")
    return View(Storage(key, kind, count), at, shape, strides, dtype)
