"""How a launch would fill its GPUs. Sizes are in bytes."""

from pydantic import BaseModel


class GpuMemory(BaseModel, frozen=True):
    index: int
    name: str
    total: int
    others: int
    """Held by other processes."""
    weights: int
    working: int
    """The driver, activations, buffers and CUDA graphs."""
    kv_cache: int


class MemoryReport(BaseModel, frozen=True):
    """The figures are those of the fullest GPU."""

    weights: int
    kv_cache: int
    kv_tokens: int
    """What the engine would log as the size of its KV cache."""
    activations: int = 0
    outside_torch: int = 0
    cuda_graphs: int = 0
    gpus: list[GpuMemory] = []
    """Each GPU in use on the first node. Empty on a CPU."""
