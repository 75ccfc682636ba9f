"""How one release of an engine budgets GPU memory, with the command's own settings applied."""

from dataclasses import dataclass
from typing import NamedTuple

from load_doctor.tools.host.gpu import Gpu


class Batch(NamedTuple):
    """The limits of one forward pass."""

    sequences: int
    tokens: int


@dataclass(frozen=True, eq=False, repr=False)
class MemoryUse:
    sorts_logits: bool = False
    """Whether top-k and top-p sampling sort the whole vocabulary, which takes more memory."""
    graphs_in_budget: bool = False
    """Whether CUDA graphs come out of the memory fraction, or on top of it."""
    groups_layers: bool = False
    """Whether sliding-window layers keep only their window, beside full-attention layers."""
    pads_groups_up_to: float = 1
    """Below this ratio of layer counts, the rarer kind of layer is padded to the commoner."""
    batches_in_flight: int = 1
    reports_concurrency: bool = False
    """Whether the logged cache size is the number of full-length requests times the context."""
    state_for_each_sequence: bool = False
    """Whether it refuses to start with fewer recurrent-state blocks than sequences."""
    state_share: float = 0
    """The part of a hybrid model's cache that is set aside for recurrent state."""
    measured: bool = False
    """Whether the constants of the estimate were measured with this release."""
    fp8_cache: str = "fp8"
    """Its name for an FP8 KV cache."""
    redundant_experts: int = 0
    redundant_flag: str = ""

    def default_batch(self, gpu: Gpu | None, context: int) -> Batch:
        return Batch(256, 8192)

    def automatic_fraction(self, gpu: Gpu, tp: int, pp: int, attention_dp: int) -> float | None:
        """The memory fraction, for an engine that works one out when none is given."""
        return None
