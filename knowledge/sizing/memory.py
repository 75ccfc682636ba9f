"""What one rank needs of memory, and what it has.

With `bound`, needs are lower bounds, so a launch that does not fit is certain to fail. Without it
they are estimates, which size repairs and plans.
"""

from bisect import bisect_right
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from math import ceil

from load_doctor.knowledge.sizing.launch import GIB, Launch
from load_doctor.knowledge.sizing.weights import value_width
from load_doctor.tools.host.gpu import Gpu

CPU_RUNTIME = 4 * GIB
"""vLLM's three processes on a CPU, before any weights."""
CUDA_CONTEXT = GIB // 2
ASSUMED_FRACTION = 0.88
LONGEST = 1 << 26


@dataclass(frozen=True)
class Memory:
    launch: Launch
    bound: bool = False

    @cached_property
    def gpu(self) -> Gpu | None:
        """The one with the least room among those in use."""
        used = self.launch.gpus[: self.launch.local_ranks]
        known = used and all(gpu.total for gpu in used)
        return min(used, key=lambda gpu: (gpu.free, gpu.total)) if known else None

    @property
    def is_known(self) -> bool:
        launch = self.launch
        here = launch.facts.machine.memory_available if launch.on_cpu else self.gpu
        return bool(launch.model.is_sized and here)

    @cached_property
    def is_certain(self) -> bool:
        """Whether the lower bound holds for this model and these flags."""
        launch, model = self.launch, self.launch.model
        environ, traits = launch.facts.call.command.environ(), launch.traits
        return (
            model.is_standard
            and (model.type == "llama" or bool(model.latent or model.shape.stated("kv_heads")))
            and model.shape.config.get("is_causal") is not False
            and "sentence_bert_config.json" not in launch.facts.checkpoint.files
            and not launch.has_flag(traits.reshaping_flags + traits.saving_flags)
            and not any(name.endswith("PP_LAYER_PARTITION") for name in environ)
            and self.devices_are_certain
        )

    @property
    def devices_are_certain(self) -> bool:
        """With mixed GPU models, CUDA's order may differ from NVML's."""
        launch = self.launch
        if launch.on_cpu:
            return launch.traits.current and launch.traits.cache_holds_context
        return not launch.leaves_this_host and len({gpu.name for gpu in launch.gpus}) == 1

    @property
    def stage(self) -> float:
        """The share of the layers on the fullest pipeline stage."""
        layers, stages = self.launch.model.shape.layers, self.launch.layout.pp
        return 1 / stages if self.bound else ceil(layers / stages) / layers

    @cached_property
    def weights(self) -> float:
        launch, layout, whole = self.launch, self.launch.layout, self.launch.weigh()
        dense = layout.tp if self.bound else layout.attention_tp
        layers = whole.layers / dense + whole.experts / layout.expert_ranks(launch.traits)
        embeddings = whole.embeddings / dense / (layout.pp if self.bound else min(2, layout.pp))
        size = layers * self.stage + embeddings + (0 if self.bound else whole.optional / dense)
        with suppress(ValueError):
            size -= max(0, float(launch.facts.call.get("cpu_offload") or 0)) * GIB
        return max(0, size) * (0.97 if self.bound and not whole.measured else 1)

    @property
    def overhead(self) -> float:
        """Activations, CUDA graphs and communication buffers."""
        if self.bound:
            return 0
        if self.launch.on_cpu or self.gpu is None:
            return CPU_RUNTIME
        return GIB + 0.05 * self.gpu.total + (GIB // 2 if self.launch.layout.ranks > 1 else 0)

    @property
    def host(self) -> tuple[float, float]:
        """The total and the available memory of the host, as one rank may count on them."""
        machine = self.launch.facts.machine
        total = min(machine.memory_total or 0, machine.cgroup_limit or 1 << 62)
        available = min(machine.memory_available or 0, total)
        if self.bound:
            return total, available
        nodes = machine.numa_nodes or 1
        return total / nodes, available / max(nodes, self.launch.local_ranks)

    @property
    def free(self) -> float:
        """What is not taken by other processes."""
        return self.gpu.free - (0 if self.bound else CUDA_CONTEXT) if self.gpu else self.host[1]

    @property
    def total(self) -> float:
        return self.gpu.total if self.gpu else self.host[0]

    @property
    def share(self) -> float:
        """The memory fraction, in bytes."""
        fraction = self.launch.fraction or (1 if self.bound else ASSUMED_FRACTION)
        return fraction * (self.free if self.launch.traits.fraction_of_free else self.total)

    @property
    def budget(self) -> float:
        """What the engine may use. With a fixed cache size it ignores the fraction."""
        return self.share if self.launch.cache_bytes is None else self.free

    @property
    def spare(self) -> float:
        """What the budget leaves for the KV cache."""
        inside = 0 if self.launch.traits.fraction_of_free else self.overhead
        return self.budget - self.weights - inside

    @property
    def cache(self) -> float:
        return self.spare if self.launch.cache_bytes is None else self.launch.cache_bytes

    @cached_property
    def token_bytes(self) -> float:
        """In one layer's cache."""
        launch, model = self.launch, self.launch.model
        heads = max(1, model.shape.kv_heads // launch.layout.attention_tp)
        values = model.latent or heads * (model.shape.head_dim + model.value_dim)
        return values * self._cache_width

    @property
    def _cache_width(self) -> float:
        dtype, model = self.launch.cache_dtype, self.launch.model
        if dtype == "auto":
            # A quantized checkpoint may ask for a quantized cache.
            asks = self.bound and model.quantization and model.quantization.covers_cache
            return 0.5 if asks else value_width(model)
        if dtype in ("bfloat16", "bf16", "float16"):
            return 2
        return 1 if dtype.startswith(("fp8", "int8")) or not self.bound else 0.25

    @cached_property
    def _block(self) -> int:
        given = self.launch.facts.call.named("--block-size")
        if given and given.values and given.values[0].isdecimal():
            return max(1, int(given.values[0][:9]))
        usual = 128 if self.launch.on_cpu and not self.launch.model.latent else 16
        return usual if self.launch.traits.current or not self.bound else 1

    @cached_property
    def _batch(self) -> int:
        """Tokens in flight, which a sliding layer holds on top of its window."""
        given = self.launch.facts.call.number("batched_tokens")
        if self.bound:
            return given if self.launch.traits.current else 0
        return (given or 8192) * max(2, self.launch.layout.pp)

    def cache_for(self, context: int) -> float:
        """For one request of that length."""
        launch, block = self.launch, self._block
        full, sliding = launch.model.attention_layers
        held = min(context, launch.model.window - 1 + self._batch)
        blocks, windowed = ceil(context / block), ceil(held / block)
        if not self.bound and sliding:
            # Layers are pooled in groups of equal size, and the last of each kind is padded.
            group = min(full, sliding) or 1
            full, sliding = ceil(full / group) * group, ceil(sliding / group) * group
            windowed += 1
        # The pool keeps one block back.
        exact = launch.traits.current and not sliding
        reserved = full + sliding if exact or not self.bound else 0
        pages = full * blocks + sliding * windowed + reserved
        return round(pages * block * self.token_bytes * self.stage)

    @property
    def longest_context(self) -> int:
        return max(0, bisect_right(range(LONGEST), self.cache, key=self.cache_for) - 1)

    @property
    def holds_share(self) -> bool:
        """Whether the fraction of the device that the engine claims is free."""
        launch = self.launch
        if launch.traits.fraction_of_free or (launch.on_cpu and launch.cache_bytes is not None):
            return True
        if self.bound:
            # CUDA's total is up to a gibibyte below NVML's, and on a CPU a worker's mapped files
            # count towards its share without being taken from what is available.
            return launch.fraction is None or self.share - GIB <= self.free
        return self.share <= self.free - (CPU_RUNTIME / 2 if launch.on_cpu else 0)

    @property
    def holds_weights(self) -> bool:
        return self.spare > 0

    @property
    def holds_cache(self) -> bool:
        return self.cache <= self.spare

    @property
    def holds_context(self) -> bool:
        launch = self.launch
        needed = launch.context if launch.traits.cache_holds_context else 0
        return self.cache > 0 and (not needed or self.cache_for(needed) <= self.cache)

    @property
    def fits(self) -> bool:
        """Also when nothing is known that says otherwise."""
        return not self.is_known or (
            self.holds_share and self.holds_weights and self.holds_cache and self.holds_context
        )
