"""Tensors whose bytes are read or computed only when they are written, a block at a time."""

import math
from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

from load_doctor.tools.checkpoint.content import Content
from load_doctor.tools.checkpoint.files import Lineage
from load_doctor.tools.checkpoint.weights import BITS, FLOATS
from load_doctor.tools.domain.errors import DoctorError

if TYPE_CHECKING:
    from numpy.typing import NDArray

BLOCK = 16 << 20
"""The bytes of one computed block, which bounds the memory that a repair needs."""
TRANSPOSED_BLOCK = 64 << 20
"""Larger, because each block of a transposed matrix takes a pass over the whole input."""
_MOST_SPANS = 512


class LazyTensor(NamedTuple):
    dtype: str
    shape: tuple[int, ...]
    content: Content
    lineage: Lineage = frozenset()
    place: tuple[str, int] = ("", 0)
    """The file and offset of the tensor that it came from. It is written in the same place."""

    def rows(self, start: int, count: int) -> "LazyTensor":
        row, count = self.content.size // max(1, self.shape[0]), min(count, self.shape[0] - start)
        content = self.content.cut(start * row, count * row)
        return self._replace(shape=(count, *self.shape[1:]), content=content)

    def reshaped(self, shape: Sequence[int]) -> "LazyTensor":
        if math.prod(shape) != math.prod(self.shape) or min(shape, default=0) < 0:
            raise DoctorError(f"{list(self.shape)} cannot be reshaped to {list(shape)}")
        return self._replace(shape=tuple(shape))

    def bits(self) -> "NDArray[Any]":
        """The elements as unsigned integers, which is enough for moving them."""
        import numpy as np

        data = self.content.read()
        if len(data) != self.content.size:
            raise DoctorError("a weight file ended in the middle of a tensor")
        return np.frombuffer(data, f"<u{BITS[self.dtype] // 8}").reshape(self.shape)

    def floats(self) -> "NDArray[Any]":
        if self.dtype == "BF16":
            widened: NDArray[Any] = self.bits().astype("<u4") << 16
            return widened.view("<f4")
        return self.bits().view(f"<f{BITS[self.dtype] // 8}").astype("<f4")


def encoded(values: "NDArray[Any]", dtype: str) -> bytes:
    """Rounds to the nearest even value, as torch does."""
    if dtype != "BF16":
        return values.astype(f"<f{BITS[dtype] // 8}").tobytes()
    bits = values.astype("<f4", order="C").view("<u4")
    rounded = (bits + 0x7FFF + ((bits >> 16) & 1)) >> 16
    rounded[(bits & 0x7FFFFFFF) > 0x7F800000] = 0x7FC0
    return bytes(rounded.astype("<u2").data)


def by_rows(like: LazyTensor, compute: Callable[[int, int], bytes], block: int = 0) -> LazyTensor:
    """A tensor of the dtype and shape of `like`. `compute(start, count)` gives some of its rows."""
    if like.dtype not in BITS:
        raise DoctorError(f"the blocks of a {like.dtype} tensor cannot be rearranged")
    rows, row = like.shape[0], math.prod(like.shape[1:]) * BITS[like.dtype] // 8
    step = max(1, (block or BLOCK) // max(1, row))
    parts = ((start, min(step, rows - start)) for start in range(0, rows, step))
    blocks = (Content.computed(n * row, partial(compute, start, n)) for start, n in parts)
    return like._replace(content=Content.joined(blocks))


def cast(tensor: LazyTensor, dtype: str) -> LazyTensor:
    if tensor.dtype == dtype:
        return tensor
    if tensor.dtype not in (*FLOATS, "F64") or dtype not in FLOATS:
        raise DoctorError(f"{tensor.dtype} values cannot be cast to {dtype}")
    flat = tensor.reshaped([math.prod(tensor.shape)])
    like = flat._replace(dtype=dtype)
    return by_rows(like, lambda *at: encoded(flat.rows(*at).floats(), dtype)).reshaped(tensor.shape)


def transpose(tensor: LazyTensor) -> LazyTensor:
    """Swaps the last two axes."""
    if len(tensor.shape) < 2:
        raise DoctorError(f"a tensor of shape {list(tensor.shape)} cannot be transposed")
    if len(tensor.shape) > 2:
        return stack([transpose(matrix) for matrix in unstack(tensor)])

    def compute(start: int, count: int) -> bytes:
        import numpy as np

        rows, step = tensor.shape[0], max(1, BLOCK * tensor.shape[0] // tensor.content.size)
        parts = (
            tensor.rows(at, step).bits()[:, start : start + count] for at in range(0, rows, step)
        )
        return np.concatenate([part.copy() for part in parts]).T.tobytes()

    return by_rows(tensor._replace(shape=tensor.shape[::-1]), compute, TRANSPOSED_BLOCK)


def narrow(tensor: LazyTensor, axis: int, start: int, count: int) -> LazyTensor:
    if axis == 0:
        return tensor.rows(start, count)
    if tensor.shape[0] <= _MOST_SPANS and tensor.dtype in BITS:
        return stack([narrow(row, axis - 1, start, count) for row in unstack(tensor)])
    like = tensor._replace(shape=(*tensor.shape[:axis], count, *tensor.shape[axis + 1 :]))
    index = (*[slice(None)] * axis, slice(start, start + count))
    return by_rows(like, lambda *at: tensor.rows(*at).bits()[index].tobytes())


def concatenate(parts: Sequence[LazyTensor], axis: int = 0) -> LazyTensor:
    first = parts[0]
    if len(parts) == 1:
        return first
    others = {(p.dtype, len(p.shape), p.shape[:axis], p.shape[axis + 1 :]) for p in parts}
    if len(others) > 1 or axis >= len(first.shape):
        shapes = " and ".join(sorted({f"{part.dtype} {list(part.shape)}" for part in parts}))
        raise DoctorError(f"{shapes} cannot be joined along axis {axis}")
    shape = (*first.shape[:axis], sum(p.shape[axis] for p in parts), *first.shape[axis + 1 :])
    like = first._replace(shape=shape, lineage=frozenset().union(*(p.lineage for p in parts)))
    if axis == 0:
        return like._replace(content=Content.joined(part.content for part in parts))

    def compute(start: int, count: int) -> bytes:
        import numpy as np

        return np.concatenate([part.rows(start, count).bits() for part in parts], axis).tobytes()

    return by_rows(like, compute)


def stack(parts: Sequence[LazyTensor]) -> LazyTensor:
    return concatenate([part._replace(shape=(1, *part.shape)) for part in parts])


def unstack(tensor: LazyTensor) -> list[LazyTensor]:
    if not tensor.shape or not tensor.content.size:
        raise DoctorError(f"a tensor of shape {list(tensor.shape)} has nothing to unstack")
    return [tensor.rows(n, 1)._replace(shape=tensor.shape[1:]) for n in range(tensor.shape[0])]


def reorder_rows(tensor: LazyTensor, order: Sequence[int]) -> LazyTensor:
    """Gives each run of `len(order)` rows that order. Whole rows move, so any GGUF type works."""
    if not tensor.shape or not order or tensor.shape[0] % len(order):
        raise DoctorError(f"the rows of {list(tensor.shape)} are no multiple of {len(order)}")

    def compute(start: int) -> bytes:
        data = tensor.rows(start, len(order)).content.read()
        return b"".join(data[n * row : (n + 1) * row] for n in order)

    row = tensor.content.size // max(1, tensor.shape[0])
    starts = range(0, tensor.shape[0], len(order))
    runs = (Content.computed(len(order) * row, partial(compute, start)) for start in starts)
    return tensor._replace(content=Content.joined(runs))
