"""Weights, cache and context against the memory of the devices."""

import re
from collections.abc import Callable, Iterator

from load_doctor.knowledge.operators.memory import fit_memory
from load_doctor.knowledge.rules import Stage
from load_doctor.knowledge.rules.verdict import advice, verdict
from load_doctor.knowledge.sizing.launch import CACHE_VARIABLE, Launch
from load_doctor.knowledge.sizing.memory import Memory
from load_doctor.knowledge.sizing.solver import devices
from load_doctor.tools import units
from load_doctor.tools.domain.findings import Finding, Fix
from load_doctor.tools.facts import Facts
from load_doctor.tools.units import size

STAGE = Stage.MEMORY
CODES = {
    "memory-in-use": "Less memory is free than the share that the engine claims.",
    "weights-do-not-fit": "The weights leave no room for a KV cache.",
    "cache-too-large": "The KV cache that the command asks for is more than is free.",
    "context-exceeds-cache": "One request of full length does not fit in the KV cache.",
    "memory-unbalanced": "The GPUs of a tensor-parallel group differ in free memory.",
}
_OUT_OF_MEMORY = re.compile(
    r"out of memory|OutOfMemory|less than (desired|requested)|No available memory|leaving none"
    r"|To serve at least one request|can be stored in KV cache|no GPU memory|Not enough memory"
)


def check(facts: Facts) -> Iterator[Finding]:
    launch = Launch.of(facts)
    if launch is None or launch.local_ranks > (devices(launch) or launch.local_ranks):
        return
    estimate, bound = Memory(launch), Memory(launch, bound=True)
    if not estimate.is_known or any(fault.certain for fault in launch.violations()):
        return
    yield from _unbalanced(launch)
    if estimate.fits:
        return
    claims = bound.devices_are_certain and (launch.traits.checks_free_memory or launch.on_cpu)
    tests: dict[str, tuple[Callable[[Memory], bool], Callable[[Memory], str], bool]] = {
        "memory-in-use": (lambda m: m.holds_share, _in_use, claims),
        "weights-do-not-fit": (lambda m: m.holds_weights, _weights, bound.is_certain),
        "cache-too-large": (lambda m: m.holds_cache, _cache, bound.is_certain),
        "context-exceeds-cache": (lambda m: m.holds_context, _context, bound.is_certain),
    }
    failed = [(code, bound) for code, (fits, _, sure) in tests.items() if sure and not fits(bound)]
    failed += [(code, estimate) for code, (fits, _, _) in tests.items() if not fits(estimate)]
    code, memory = failed[0]
    cause = ("" if memory.bound else "by estimate, ") + tests[code][1](memory)
    seen = bool(facts.report and _OUT_OF_MEMORY.search(str(facts.report.error)))
    fixes = [*fit_memory(facts), *_advice(code, memory)]
    yield verdict(code, "memory", cause, _evidence(memory), fixes, certain=memory.bound or seen)


def _device(memory: Memory) -> str:
    return f"GPU {memory.gpu.index}" if memory.gpu else "the host"


def _in_use(memory: Memory) -> str:
    fraction = f" ({memory.launch.fraction:.0%})" if memory.launch.fraction else ""
    beside = "" if memory.bound else " before its own processes start"
    return (
        f"the engine claims {size(memory.share)}{fraction} of {_device(memory)}, "
        f"and only {size(memory.free)} is free{beside}"
    )


def _weights(memory: Memory) -> str:
    each = " on each rank" if memory.launch.layout.ranks > 1 else ""
    work = f" and {size(memory.overhead)} of working memory" if memory.overhead else ""
    return (
        f"{size(memory.weights)} of weights{work}{each} leave no room for a KV cache "
        f"in the {size(max(0, memory.budget))} that the engine can use of {_device(memory)}"
    )


def _cache(memory: Memory) -> str:
    return (
        f"the KV cache is set to {size(memory.cache)}, and {_device(memory)} "
        f"has {size(max(0, memory.spare))} free beside the weights"
    )


def _context(memory: Memory) -> str:
    launch = memory.launch
    most = "at most " if memory.bound and launch.cache_bytes is None else ""
    return (
        f"one request of {launch.context} tokens needs {size(memory.cache_for(launch.context))} "
        f"of KV cache, and there is {most}{size(memory.cache)}, "
        f"enough for {memory.longest_context} tokens"
    )


def _evidence(memory: Memory) -> Iterator[str]:
    launch, machine = memory.launch, memory.launch.facts.machine
    call, weights = launch.facts.call, launch.weigh()
    if gpu := memory.gpu:
        yield f"gpu{gpu.index}: {gpu.name}, {size(gpu.free)} of {size(gpu.total)} free"
        if gpu.holders:
            held = (f"pid {pid} holds {size(count)}" for pid, count in gpu.holders)
            yield f"gpu{gpu.index}: {units.some(held)}"
    else:
        limited = (machine.cgroup_limit or 1 << 62) < (machine.memory_total or 0)
        total, available = Memory(launch, bound=True).host
        limit = ", the cgroup's limit" if limited else ""
        yield f"host: {size(available)} available of {size(total)}{limit}"
    yield f"{'tensors' if weights.measured else 'config.json'}: {size(weights.total)} of weights"
    layers = units.counted(sum(launch.model.attention_layers), "layer")
    yield f"config.json: {layers} cache {size(memory.token_bytes)} each per token and rank"
    given = [call.shown("context"), call.shown("memory_fraction"), call.shown("kv_bytes")]
    if launch.on_cpu and (value := call.command.environ().get(CACHE_VARIABLE)):
        given.append(f"{CACHE_VARIABLE}={value}")
    if any(given):
        yield f"command: {' '.join(filter(None, given))}"


def _advice(code: str, memory: Memory) -> Iterator[Fix]:
    if memory.free < 0.85 * memory.total and memory.launch.facts.machine.here:
        yield advice("hardware", f"End the other processes that hold memory on {_device(memory)}")
    if code == "weights-do-not-fit":
        other = "smaller model" if memory.launch.model.quantization else "quantized checkpoint"
        summary = f"Use a {other}, or more memory; `doctor plan --gpus` shows what fits"
        yield advice("other-model", summary)


def _unbalanced(launch: Launch) -> Iterator[Finding]:
    """SGLang refuses a tensor-parallel group whose GPUs differ by 10% in free memory."""
    group = sorted(launch.gpus[: launch.layout.tp], key=lambda gpu: gpu.free)
    environ = launch.facts.call.command.environ()
    excused = any(name.endswith("MEMORY_INBALANCE_CHECK") for name in environ)
    checks = launch.traits.fraction_of_free and not launch.has_flag(launch.traits.saving_flags)
    if checks and not excused and group and group[0].free < 0.88 * group[-1].free:
        certain = len(group) == len(launch.gpus) or Memory(launch).devices_are_certain
        summary = f"Free GPU {group[0].index}, or choose equal GPUs with CUDA_VISIBLE_DEVICES"
        cause = "the GPUs differ in free memory by more than the 10% that SGLang accepts"
        evidence = [f"gpu{gpu.index}: {size(gpu.free)} free" for gpu in (group[0], group[-1])]
        fixes = [advice("hardware", summary)]
        yield verdict("memory-unbalanced", "memory", cause, evidence, fixes, certain=certain)
