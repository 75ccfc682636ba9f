"""How each engine, at each version, splits a model and spends memory.

Read from the source of vLLM 0.2.0 to 0.6.6 and 0.33, and of SGLang 0.4.5 and 1.0. None marks
what changed at an unknown release between those: it gives a warning and never an error.
"""

from dataclasses import dataclass

from packaging.version import InvalidVersion, Version

from load_doctor.tools.facts import Facts


@dataclass(frozen=True)
class Traits:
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


def release(version: str | None) -> Version | None:
    """None also for a build from a checkout without tags, which calls itself 0.1.devN."""
    try:
        parsed = Version(version or "")
    except InvalidVersion:
        return None
    return None if parsed.is_devrelease and parsed.release in {(0, 1), (0, 0, 0)} else parsed


def since(facts: Facts, first: str) -> bool:
    """An unknown version is taken for the newest."""
    found = release(facts.version)
    return found is None or Version(found.base_version) >= Version(first)


def traits_of(facts: Facts) -> Traits | None:
    """None for an engine that does not split by ranks."""
    reader = {"vllm": _vllm, "sglang": _sglang}.get(facts.engine.name)
    return reader(facts) if reader else None


def _between(facts: Facts, earliest: str, latest: str) -> bool | None:
    """Whether a change that came somewhere between two releases is in this one."""
    if since(facts, latest):
        return True
    return None if since(facts, earliest) else False


def _vllm(facts: Facts) -> Traits:
    return Traits(
        replicates_kv_heads=since(facts, "0.2.2"),
        vocab_multiple=64,
        # Later releases skip the check, and whether the scales then load depends on the model.
        checks_fused_blocks=None if since(facts, "0.7") else True,
        refines_expert_blocks=_between(facts, "0.12", "0.33"),
        experts_span_replicas=True,
        pipelines=since(facts, "0.5.1"),
        replicas=since(facts, "0.9"),
        cache_holds_context=since(facts, "0.3"),
        default_fraction={True: 0.92, False: 0.9, None: None}[_between(facts, "0.12", "0.33")],
        checks_free_memory=since(facts, "0.10"),
        bind_variable="VLLM_CPU_OMP_THREADS_BIND",
        unbound="nobind",
        current=since(facts, "0.33"),
        reshaping_flags=("model-impl", "context-parallel", "eplb", "moe-backend", "all2all"),
        saving_flags=(
            *("offload-group", "offload-backend", "blocks-override", "sliding-window"),
            *("kv-sharing", "kv-cache-dtype-skip", "quantization-config", "runner", "convert"),
        ),
    )


def _sglang(facts: Facts) -> Traits:
    # `--device cpu` alone pads the config, and the loader then does not pad the weights.
    asked = facts.call.command.environ().get("SGLANG_USE_CPU_ENGINE") == "1"
    cpu_engine = asked or facts.environment.version("sglang-cpu") is not None
    return Traits(
        pads_shapes=facts.device == "cpu" and cpu_engine,
        vocab_multiple=0 if since(facts, "0.4.6") else 64,
        refines_expert_blocks=facts.device != "cpu" and _between(facts, "0.5.5", "1.0"),
        pipelines=since(facts, "0.4.7") and facts.device != "cpu",
        pipelined_types=frozenset(
            {"llama", "mistral", "mixtral", "qwen2", "qwen3", "qwen2_moe", "qwen3_moe"}
            | ({"deepseek_v2", "deepseek_v3", "glm4_moe"} if since(facts, "1.0") else set())
        ),
        fraction_of_free=True,
        bind_variable="SGLANG_CPU_OMP_THREADS_BIND",
        current=since(facts, "1.0"),
        reshaping_flags=("model-impl", "-cp-", "context-parallel", "eplb", "moe-dp", "dwdp"),
        saving_flags=("offload-", "torchao", "gpu-id", "kt-"),
    )
