"""Whether two stored tensors are equal in every element."""

from load_doctor.tools.checkpoint.files import CheckpointFile
from load_doctor.tools.checkpoint.lazy import LazyTensor
from load_doctor.tools.checkpoint.weights import FLOATS, Tensor

_ROWS = 1024


def same_values(
    file: CheckpointFile, one: Tensor, other_file: CheckpointFile, other: Tensor
) -> bool:
    floats = one.dtype in FLOATS and other.dtype in FLOATS
    comparable = one.shape and one.shape == other.shape and (floats or one.dtype == other.dtype)
    if not comparable or file.remote or other_file.remote:
        return False
    left, right = (
        LazyTensor(tensor.dtype, tensor.shape, entry.cut(tensor.start, tensor.end - tensor.start))
        for entry, tensor in ((file, one), (other_file, other))
    )
    # From the end, where the rows of added tokens lie.
    starts = reversed(range(0, one.shape[0], _ROWS))
    blocks = ((left.rows(at, _ROWS), right.rows(at, _ROWS)) for at in starts)
    if one.dtype == other.dtype:
        return all(a.content.read() == b.content.read() for a, b in blocks)
    return all((a.floats() == b.floats()).all() for a, b in blocks)
