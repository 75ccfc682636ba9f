"""How one release of an engine splits a model, spends memory and chooses its kernels.

None marks a behaviour that changed at an unknown release: it gives a warning, never an error.
"""

from dataclasses import dataclass

from load_doctor.tools.engines.memory import MemoryUse


@dataclass(frozen=True, eq=False, repr=False)
class Kernels:
    least_capability: int = 0
    falls_back_to_float16: bool = False
    """Whether a GPU without bfloat16 runs in float16, whatever dtype is asked for."""
    auto_keeps_bfloat16: bool = False
    """Whether `--dtype auto` picks bfloat16 or float16 from the config alone."""
    overflow_in_float16: tuple[str, ...] = ()
    """The model types that it refuses to run in float16."""
    refuses_variants: bool = False
    """Whether it refuses GPTQ or AWQ with unusual settings."""
    bitsandbytes_plugin: str | None = None


@dataclass(frozen=True, eq=False, repr=False)
class Traits:
    kernels: Kernels
    memory: MemoryUse
    replicates_kv_heads: bool = True
    pads_shapes: bool = False
    """Whether heads and widths that do not divide are padded until they do."""
    vocab_multiple: int = 0
    """What the vocabulary is padded to before it is split; 0 if the padding adapts."""
    checks_fused_blocks: bool | None = True
    """Whether each part of a fused matrix must be whole quantization blocks."""
    refines_expert_blocks: bool | None = False
    """Whether FP8 experts may be cut inside a block, into pieces of 32 or more."""
    experts_span_replicas: bool = False
    """Whether experts are spread over data-parallel ranks too, and kept whole by one switch."""
    pipelines: bool = True
    pipelined_types: frozenset[str] | None = None
    """The model types known to run as a pipeline; None for all of the standard ones."""
    replicas: bool = True
    cache_holds_context: bool = False
    """Whether it refuses to start unless one request of full length fits in the cache."""
    fraction_of_free: bool = False
    """Whether the memory fraction is of what is free, and leaves activations out."""
    default_fraction: float | None = None
    """None where it is not known, or the engine works one out for itself."""
    checks_free_memory: bool = False
    bind_variable: str = ""
    """Binds CPU ranks to cores. Without it each rank needs a NUMA node of its own."""
    unbound: str = ""
    """The value of that variable which lets all ranks share all cores, if there is one."""
    current: bool = True
    """Whether this is the newest release that the rules were read from, or a later one."""
    reshaping_flags: tuple[str, ...] = ()
    """Parts of the names of flags that split the model in ways not modelled here."""
    saving_flags: tuple[str, ...] = ()
    """Likewise for flags that change what it needs of memory."""
    queues_in_shm: bool = False
    """Whether its processes exchange messages through queues in /dev/shm."""
    dense_layers_advice: str | None = None
    """How to run an MoE model whose dense layers do not divide by the tensor parallel size."""
