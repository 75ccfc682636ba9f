"""The estimate of a launch's memory, as `check` reports it."""

from load_doctor.knowledge.sizing.memory import Memory
from load_doctor.knowledge.sizing.observed import calibrated
from load_doctor.knowledge.sizing.solver import devices
from load_doctor.knowledge.sizing.stage import Stage
from load_doctor.tools.domain.memory import GpuMemory, MemoryReport
from load_doctor.tools.facts import Facts
from load_doctor.tools.host.gpu import Gpu


def estimate_of(facts: Facts) -> Memory | str:
    """The estimate, or why there is none."""
    launch = calibrated(facts)
    if launch is None:
        return f"{facts.engine.title} places the layers itself; see `doctor plan`"
    if not launch.model.is_sized:
        return "no config.json states the model's layers, width and heads"
    if launch.local_ranks > (devices(launch) or launch.local_ranks):
        return "the layout needs more GPUs than there are"
    if not Memory(launch).is_known:
        return "the size of the GPUs is not known; describe them with --gpus"
    if any(fault.certain for fault in launch.violations()):
        return "the layout does not divide the model"
    return Memory(launch)


def breakdown(facts: Facts) -> MemoryReport | None:
    memory = estimate_of(facts)
    if isinstance(memory, str):
        return None
    launch, layout = memory.launch, memory.launch.layout
    fullest = max(memory.stages, key=lambda stage: stage.weights)
    sizes = {
        "weights": round(fullest.weights),
        "kv_cache": _cache_on(memory, fullest),
        "kv_tokens": memory.stage.cache.tokens(memory.cache),
    }
    if memory.gpu is None:
        return MemoryReport.model_validate(sizes)
    each = fullest.overheads
    return MemoryReport(
        **sizes,
        activations=round(each.activations),
        outside_torch=round(each.outside_torch),
        cuda_graphs=round(each.graphs),
        gpus=[
            _on_gpu(memory, memory.stages[rank // layout.tp % len(memory.stages)], gpu)
            for rank, gpu in enumerate(launch.gpus[: launch.local_ranks])
        ],
    )


def _cache_on(memory: Memory, stage: Stage) -> int:
    """Every stage has as many blocks as the one with the fewest."""
    context = memory.launch.context or 1
    share = stage.cache.needed(context) / (memory.cache_for(context) or 1)
    return max(0, round(memory.cache * share))


def _on_gpu(memory: Memory, stage: Stage, gpu: Gpu) -> GpuMemory:
    each, reserved = stage.overheads, memory.driver_reserve
    return GpuMemory(
        index=gpu.index,
        name=gpu.name,
        total=gpu.total,
        others=round(max(0, gpu.total - gpu.free - reserved)),
        weights=round(stage.weights),
        working=round(reserved + memory.start_up + each.total),
        kv_cache=_cache_on(memory, stage),
    )
