"""The memory that an engine takes on a GPU besides weights and KV cache."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from importlib.resources import files

from pydantic import BaseModel

from load_doctor.knowledge.sizing.launch import Launch
from load_doctor.knowledge.sizing.layers import Layer
from load_doctor.knowledge.sizing.parameters import dense_width, shared_width

SORTED_LOGIT = 24
"""Bytes that sorting adds for each logit: a float and an index, and the sort's copy of both."""
PCIE_SHARE = 0.25
"""Assumed, not measured: the part of NCCL's buffers that GPUs with few channels need."""
GRAPHS = 51
"""The batch sizes that vLLM captures by default: 1, 2, 4, each 8th to 256, each 16th to 512."""


class Constants(BaseModel, frozen=True):
    """Bytes, fitted to real launches by benchmarks/memory.py."""

    driver_reserve: float
    """What NVML counts in a GPU's total and CUDA does not."""
    cuda_context: float
    communicator: float
    """NCCL's start-up, before the engine first looks at the free memory."""
    outside_torch: float
    """Kernels and library handles, loaded during the first forward pass."""
    collective_buffers: float
    """What tensor parallelism adds to that."""
    per_logit: float
    """The sampler's copies of each logit: one of 16 bits, three of 32, and a small buffer."""
    blas_workspace: float
    graph_base: float
    graph_per_layer: float
    graph_per_expert_layer: float
    repacking_least: float
    """Lost to the allocator when MXFP4 weights are repacked: the least that explains failures."""
    repacking_most: float
    """And the most that the launches which started leave room for."""


@cache
def fitted() -> Constants:
    stored = files("load_doctor.knowledge").joinpath("data/gpu-memory.json")
    return Constants.model_validate_json(stored.read_bytes())


@dataclass(frozen=True, eq=False, repr=False)
class Overheads:
    """Those of one pipeline stage."""

    launch: Launch
    layers: Sequence[Layer]
    samples: bool

    @cached_property
    def expert_layers(self) -> int:
        return sum(layer.mlp == "experts" for layer in self.layers)

    @property
    def logits(self) -> int:
        launch = self.launch
        generates = self.samples and not launch.facts.pools
        return launch.batch.sequences * launch.model.shape.vocab if generates else 0

    @property
    def sampler(self) -> float:
        # In float32 the model's own logits are the first 32-bit copy.
        each = fitted().per_logit - (2 if self.launch.model.value_width == 4 else 0)
        return self.logits * (each + SORTED_LOGIT * self.launch.traits.memory.sorts_logits)

    @property
    def resident(self) -> float:
        """What stays allocated while the sampler runs: hidden states, images, expert workspace."""
        model, layout = self.launch.model, self.launch.layout
        shape, per_token = model.shape, float(model.shape.hidden)
        per_token += sum(shape.hidden + encoder.inputs for encoder in model.encoders)
        if self.expert_layers and not model.is_mxfp4:
            width = shape.expert_width / layout.expert_tp(self.launch.traits)
            routed = shape.first("num_experts_per_tok", "num_experts_per_token", "moe_k") or 2
            gathered = layout.dp if self.launch.traits.experts_span_replicas else 1
            per_token += (
                gathered * routed * (max(width, shape.hidden) + max(2 * width, shape.hidden))
            )
        return self.launch.batch.tokens * per_token * model.value_width

    @property
    def forward(self) -> float:
        """The widest MLP's three activations, beside three more copies of the hidden states."""
        model, shape = self.launch.model, self.launch.model.shape
        dense = any(layer.mlp == "dense" for layer in self.layers)
        width = (dense_width(shape) if dense else shared_width(shape)) / self.launch.layout.tp
        widest = max([3 * width + 3 * shape.hidden, *(e.activations for e in model.encoders)])
        return self.launch.batch.tokens * widest * model.value_width

    @cached_property
    def activations(self) -> float:
        """The peak of the engine's profiling run: a full batch, and then the sampler."""
        return fitted().blas_workspace + self.resident + max(self.forward, self.sampler)

    @property
    def outside_torch(self) -> float:
        layout = self.launch.layout
        collective = layout.tp > 1 or (layout.dp > 1 and self.expert_layers > 0)
        return fitted().outside_torch + fitted().collective_buffers * collective * self._link

    @property
    def start_up(self) -> float:
        """What a worker takes before it looks at the free memory."""
        joined = self.launch.layout.tp * self.launch.layout.pp > 1
        return fitted().cuda_context + fitted().communicator * joined * self._link

    @property
    def _link(self) -> float:
        return 1 if self.launch.gpu and self.launch.gpu.is_linked else PCIE_SHARE

    @cached_property
    def graphs(self) -> float:
        if self.launch.facts.call.is_on("eager"):
            return 0
        each, largest = fitted(), min(2 * self.launch.batch.sequences, 512)
        captured = 3 + min(largest, 256) / 8 + max(0, largest - 256) / 16
        layers = len(self.layers) * each.graph_per_layer
        layers += self.expert_layers * each.graph_per_expert_layer
        return each.graph_base + layers * captured / GRAPHS

    @property
    def total(self) -> float:
        return self.activations + self.outside_torch + self.graphs
