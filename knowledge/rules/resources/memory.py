"""Weights, cache and context against the memory of the devices."""

import re
from collections.abc import Callable, Iterator

from load_doctor.knowledge.rules import Stage
from load_doctor.knowledge.rules.verdict import advice, verdict
from load_doctor.knowledge.sizing.launch import CACHE_VARIABLE, Launch
from load_doctor.knowledge.sizing.memory import Memory
from load_doctor.knowledge.sizing.repairs import memory_fixes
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
    tests: list[tuple[str, Callable[[Memory], bool], Callable[[Memory], str], bool]] = [
        ("memory-in-use", lambda m: m.holds_share, _in_use, claims),
        ("weights-do-not-fit", lambda m: m.holds_weights, _weights, bound.is_certain),
        ("cache-too-large", lambda m: m.holds_cache, _cache, bound.is_certain),
        ("context-exceeds-cache", lambda m: m.holds_context, _context, bound.is_certain),
    ]
    for code, holds, describe, certain in tests:
        if certain and not holds(bound):
            yield _finding(code, describe(bound), bound, proven=True)
            return
    code, _, describe, _ = next(test for test in tests if not test[1](estimate))
    error = facts.report.error if facts.report else None
    seen = bool(error and _OUT_OF_MEMORY.search(str(error)))
    yield _finding(code, f"by estimate, {describe(estimate)}", estimate, proven=seen)


def _finding(code: str, cause: str, memory: Memory, *, proven: bool) -> Finding:
    fixes = [*memory_fixes(memory.launch), *_advice(code, memory)]
    return verdict(code, "memory", cause, _evidence(memory), fixes, certain=proven)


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
        summary = f"End the other processes that hold memory on {_device(memory)}"
        yield advice("hardware", summary)
    if code == "weights-do-not-fit":
        smaller = (
            "a smaller model" if memory.launch.model.quantization else "a quantized checkpoint"
        )
        summary = f"Use {smaller}, or more memory; `doctor plan --gpus` shows what fits"
        yield advice("other-model", summary)


def _unbalanced(launch: Launch) -> Iterator[Finding]:
    """SGLang refuses a group whose emptiest GPU has a tenth more free than its fullest."""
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
