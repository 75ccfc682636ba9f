"""Weights, cache and context against the memory of the devices."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace

from load_doctor.knowledge.operators.memory import fit_memory
from load_doctor.knowledge.operators.options import drop_option
from load_doctor.knowledge.rules import Stage
from load_doctor.knowledge.rules.verdict import advice, verdict
from load_doctor.knowledge.sizing.breakdown import estimate_of
from load_doctor.knowledge.sizing.launch import CACHE_VARIABLE, Launch
from load_doctor.knowledge.sizing.memory import Memory
from load_doctor.tools import units
from load_doctor.tools.domain.coverage import Coverage
from load_doctor.tools.domain.findings import Finding, Fix
from load_doctor.tools.facts import Facts
from load_doctor.tools.units import size

STAGE = Stage.MEMORY
CODES = {
    "memory-in-use": "Less memory is free than the share that the engine claims.",
    "weights-do-not-fit": "The weights leave no room for a KV cache.",
    "cache-too-large": "The KV cache that the command asks for is more than is free.",
    "context-exceeds-cache": "One request of full length does not fit in the KV cache.",
    "too-few-state-blocks": "A hybrid model's cache has state for fewer requests than a batch.",
    "no-room-to-warm-up": "The memory fraction leaves too little for CUDA graphs and the sampler.",
    "memory-unbalanced": "The GPUs of a tensor-parallel group differ in free memory.",
}
_OUT_OF_MEMORY = (
    r"out of memory|OutOfMemory|less than (desired|requested)|No available memory|leaving none"
    r"|To serve at least one request|can be stored in KV cache|no GPU memory|Not enough memory"
    r"|available Mamba cache blocks"
)


def check(facts: Facts) -> Iterator[Finding]:
    estimate = estimate_of(facts)
    if isinstance(estimate, str):
        return
    launch = estimate.launch
    yield from _unbalanced(launch)
    if estimate.fits:
        return
    bound = Memory(launch, bound=True)
    claims = bound.devices_are_certain and (launch.traits.checks_free_memory or launch.on_cpu)
    tests: dict[str, tuple[Callable[[Memory], bool], Callable[[Memory], str], bool]] = {
        "memory-in-use": (lambda m: m.holds_share, _in_use, claims),
        "weights-do-not-fit": (lambda m: m.holds_weights, _weights, bound.weights_are_certain),
        "cache-too-large": (lambda m: m.holds_cache, _cache, bound.weights_are_certain),
        "context-exceeds-cache": (lambda m: m.holds_context, _context, bound.is_certain),
        "too-few-state-blocks": (lambda m: m.holds_sequences, _state, False),
        "no-room-to-warm-up": (lambda m: m.holds_warm_up, _warm_up, bound.is_certain),
    }
    failed = [(code, bound) for code, (fits, _, sure) in tests.items() if sure and not fits(bound)]
    failed += [(code, estimate) for code, (fits, _, _) in tests.items() if not fits(estimate)]
    code, memory = failed[0]
    # The bound proves the fault, and the estimate has the figures that the engine would log.
    fits, describe, _ = tests[code]
    shown = memory if fits(estimate) else estimate
    seen = bool(facts.report and re.search(_OUT_OF_MEMORY, str(facts.report.error)))
    measured = launch.corrections.in_budget or launch.corrections.on_top
    basis = (
        "" if memory.bound else "by the failed launch's figures, " if measured else "by estimate, "
    )
    fixes = [*fit_memory(facts), *_advice(code, memory)]
    certain = memory.bound or seen
    yield verdict(code, "memory", basis + describe(shown), _evidence(shown), fixes, certain=certain)


def coverage(facts: Facts) -> Iterator[Coverage]:
    estimate = estimate_of(facts)
    if isinstance(estimate, str):
        yield Coverage(aspect="memory", checked=False, why=estimate)
    else:
        source = "the tensors" if estimate.launch.weigh().measured else "config.json"
        yield Coverage(aspect="memory", checked=True, why=f"estimated from {source}")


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


def _state(memory: Memory) -> str:
    return (
        f"the cache has {memory.stage.cache.blocks(memory.cache)} blocks of recurrent state, and "
        f"CUDA graphs need one for each of {memory.launch.batch.sequences} sequences"
    )


def _warm_up(memory: Memory) -> str:
    repacked = " and repacked MXFP4 weights" if memory.launch.model.is_mxfp4 else ""
    return (
        f"a memory fraction of {memory.fraction} leaves {size(max(0, memory.free - memory.share))} "
        f"of {_device(memory)}, and CUDA graphs{repacked} take {size(memory.on_top)} on top of "
        "it, so the warm-up runs out of memory"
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
    layers = units.counted(sum(bool(layer.attention) for layer in launch.model.layers), "layer")
    yield f"config.json: {layers} cache {size(memory.token_bytes)} each per token and rank"
    if redundant := launch.traits.memory.redundant_experts:
        yield f"command: {redundant} redundant experts beside the {launch.model.shape.experts}"
    given = [call.shown("context"), call.shown("memory_fraction"), call.shown("kv_bytes")]
    if launch.on_cpu and (value := call.command.environ().get(CACHE_VARIABLE)):
        given.append(f"{CACHE_VARIABLE}={value}")
    if any(given):
        yield f"command: {' '.join(filter(None, given))}"


def _advice(code: str, memory: Memory) -> Iterator[Fix]:
    if memory.free < 0.85 * memory.total and memory.launch.facts.machine.here:
        yield advice("hardware", f"End the other processes that hold memory on {_device(memory)}")
    use = memory.launch.traits.memory
    if code == "weights-do-not-fit" and use.redundant_experts:
        without = replace(memory.launch.traits, memory=replace(use, redundant_experts=0))
        if Memory(replace(memory.launch, traits=without)).fits:
            yield from drop_option(memory.launch.facts, use.redundant_flag)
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
