"""What the fullest rank needs of memory, and what it has.

With `bound`, needs are lower bounds, so a launch that does not fit is certain to fail. Without it
they are estimates, which size repairs and plans.
"""

from dataclasses import dataclass
from functools import cached_property

from load_doctor.knowledge.sizing import overheads
from load_doctor.knowledge.sizing.launch import GIB, Launch
from load_doctor.knowledge.sizing.stage import Stage, stages_of
from load_doctor.tools.host.gpu import Gpu

CPU_RUNTIME = 4 * GIB
"""vLLM's three processes on a CPU, before any weights."""
ASSUMED_FRACTION = 0.88
SURE_SHARE = 0.5
"""The part of a fitted overhead that the bound counts, on the release and GPUs measured."""


@dataclass(frozen=True, eq=False, repr=False)
class Memory:
    launch: Launch
    bound: bool = False

    @property
    def gpu(self) -> Gpu | None:
        return self.launch.gpu

    @property
    def is_known(self) -> bool:
        launch = self.launch
        here = launch.facts.machine.memory_available if launch.on_cpu else self.gpu
        return bool(launch.model.is_sized and here)

    @cached_property
    def weights_are_certain(self) -> bool:
        """Whether the lower bound of the weights holds for this model and these flags."""
        launch, model, traits = self.launch, self.launch.model, self.launch.traits
        uniform = not model.quantization or model.quantization.uniform
        counted = model.structure.confirmed and uniform and not launch.facts.pools
        return (
            (model.is_standard or counted or launch.weigh().measured)
            and launch.corrections.weights > 0.95
            and not launch.has_flag(traits.reshaping_flags + traits.saving_flags)
            and not any(name.endswith("PP_LAYER_PARTITION") for name in launch.facts.variables)
            and self.devices_are_certain
        )

    @property
    def is_certain(self) -> bool:
        """Whether the lower bound of the cache holds too."""
        launch, model = self.launch, self.launch.model
        return (
            self.weights_are_certain
            and model.is_standard
            and (model.type == "llama" or bool(model.latent or model.shape.stated("kv_heads")))
            and model.shape.config.get("is_causal") is not False
            and "sentence_bert_config.json" not in launch.facts.checkpoint.files
        )

    @property
    def devices_are_certain(self) -> bool:
        launch = self.launch
        if launch.on_cpu:
            return launch.traits.current and launch.traits.cache_holds_context
        alike = len({gpu.name for gpu in launch.gpus}) == 1
        return alike and not (launch.leaves_this_host or launch.facts.machine.gpus.order_is_guessed)

    @cached_property
    def stages(self) -> list[Stage]:
        return stages_of(self.launch, self.bound)

    @cached_property
    def stage(self) -> Stage:
        """The one that runs out first: every stage gets the number of blocks that it allows."""

        def requests(stage: Stage) -> float:
            return self.spare_on(stage) / max(1, stage.cache.needed(self.launch.context or 1))

        return min(self.stages, key=requests) if len(self.stages) > 1 else self.stages[0]

    @property
    def weights(self) -> float:
        return self.stage.weights

    @cached_property
    def _counted(self) -> float:
        """The factor on the fitted overheads."""
        if not self.bound:
            return 1
        alike = self.launch.traits.memory.measured and self.gpu and self.gpu.capability == 90
        return SURE_SHARE if alike else 0

    def overhead_on(self, stage: Stage) -> float:
        """The working memory that comes out of the budget."""
        if self.gpu is None:
            return CPU_RUNTIME * self._counted
        each, launch = stage.overheads, self.launch
        inside = launch.traits.memory.graphs_in_budget or launch.cache_bytes is not None
        size = each.activations + each.outside_torch + (each.graphs if inside else 0)
        return size * self._counted * stage.share + (
            0 if self.bound else launch.corrections.in_budget
        )

    @property
    def overhead(self) -> float:
        return self.overhead_on(self.stage)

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
    def driver_reserve(self) -> float:
        reserves = self.gpu and self.gpu.vendor == "nvidia" and self._counted
        return overheads.fitted().driver_reserve if reserves else 0

    @property
    def start_up(self) -> float:
        return self.stages[0].overheads.start_up * self._counted

    @cached_property
    def total(self) -> float:
        return self.gpu.total - self.driver_reserve if self.gpu else self.host[0]

    @cached_property
    def free(self) -> float:
        return min(self.gpu.free, self.total) - self.start_up if self.gpu else self.host[1]

    @cached_property
    def fraction(self) -> float:
        launch, layout = self.launch, self.launch.layout
        if launch.fraction or self.bound:
            return launch.fraction or 1
        sizes = layout.tp, layout.pp, layout.attention_dp
        automatic = self.gpu and launch.traits.memory.automatic_fraction(self.gpu, *sizes)
        return automatic or ASSUMED_FRACTION

    @property
    def share(self) -> float:
        """The memory fraction, in bytes."""
        return self.fraction * (self.free if self.launch.traits.fraction_of_free else self.total)

    @property
    def budget(self) -> float:
        """What the engine may use. With a fixed cache size it ignores the fraction."""
        return self.share if self.launch.cache_bytes is None else self.free

    def spare_on(self, stage: Stage) -> float:
        inside = 0 if self.launch.traits.fraction_of_free else self.overhead_on(stage)
        return self.budget - stage.weights - inside

    @cached_property
    def spare(self) -> float:
        """What the budget leaves for the KV cache."""
        return self.spare_on(self.stage)

    @property
    def cache(self) -> float:
        return self.spare if self.launch.cache_bytes is None else self.launch.cache_bytes

    @property
    def token_bytes(self) -> float:
        return self.stage.cache.token_bytes

    def cache_for(self, context: int, requests: int = 1) -> float:
        return self.stage.cache.needed(context, requests)

    @property
    def longest_context(self) -> int:
        return self.stage.cache.longest_context(self.cache)

    @property
    def on_top(self) -> float:
        """What is allocated after the cache has filled the budget."""
        launch, each = self.launch, self.stages[-1].overheads
        if self.gpu is None or launch.traits.fraction_of_free or launch.cache_bytes is not None:
            return 0
        extra = 0 if self.bound else launch.corrections.on_top
        if launch.traits.memory.graphs_in_budget:
            return extra
        fitted = overheads.fitted()
        lost = (fitted.repacking_least + fitted.repacking_most) / 2
        if self.bound:
            # It is known only from launches with CUDA graphs and 1,024 sequences.
            alike = self._counted and each.graphs and launch.batch.sequences >= 1024
            lost = fitted.repacking_least if alike else 0
        # Other GPUs use other MXFP4 kernels.
        repacks = launch.model.is_mxfp4 and self.gpu.capability == 90
        return each.graphs * self._counted + lost * repacks + extra

    @property
    def warm_up_room(self) -> float:
        """What is left when the sampler is warmed up, after the cache and the graphs."""
        each = self.stages[-1].overheads
        # The budget covers the forward pass, so a sampler that needs less has the difference.
        return self.free - self.share - self.on_top + max(0, each.forward - each.sampler)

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
    def holds_sequences(self) -> bool:
        """Whether a hybrid model's cache has a block of state for every graphed sequence."""
        launch, stage = self.launch, self.stage
        checked = launch.traits.memory.state_for_each_sequence and self.gpu and not self.bound
        if not (checked and launch.model.is_hybrid and stage.overheads.graphs):
            return True
        return stage.cache.blocks(self.cache) >= launch.batch.sequences

    @property
    def holds_warm_up(self) -> bool:
        # The graphs are the roughest estimate, so a launch gets the benefit of that doubt.
        doubt = 0 if self.bound else self.stages[-1].overheads.graphs * (1 - SURE_SHARE)
        return not self.on_top or self.warm_up_room + doubt >= 0

    @property
    def fits(self) -> bool:
        """Also when nothing is known that says otherwise."""
        return not self.is_known or (
            self.holds_share
            and self.holds_weights
            and self.holds_cache
            and self.holds_context
            and self.holds_sequences
            and self.holds_warm_up
        )
