"""Corrects the estimate with what the engine itself measured: in a failed launch or a rehearsal."""

import re
from dataclasses import replace

from load_doctor.knowledge.sizing.launch import GIB, Corrections, Launch
from load_doctor.knowledge.sizing.memory import Memory
from load_doctor.tools.domain.report import Report
from load_doctor.tools.facts import Facts

_LONGEST = r"(?:estimated maximum model length is|stored in KV cache \() ?(\d{1,9})"
_NEEDED = r"\((\d+\.\d+) GiB KV cache is needed[^()]*\((\d+\.\d+) GiB"
_ASKED = re.compile(r"max seq len \((\d{1,9})\)")
_AVAILABLE = re.compile(r"Available KV cache memory: (-?\d+\.\d+) GiB")
_AFTER_CACHE = re.compile(r"warming up sampler|GPU KV cache size|Capturing CUDA graph")
_EXHAUSTED = re.compile(r"out of memory|OutOfMemory")
DRIFT = 32 << 20
"""Kept back, since the engine's profile differs a little from one launch to the next."""


def calibrated(facts: Facts) -> Launch | None:
    """The launch, with the errors of the estimate that are known for it."""
    launch = Launch.of(facts)
    if launch is None or not launch.model.is_sized:
        return launch
    known = Corrections(weights=_rehearsed_ratio(launch))
    failed = facts.failed_call and Launch.of(replace(facts, call=facts.failed_call))
    if facts.report and failed and failed.gpu and failed.model.is_sized:
        logged = _corrections(Memory(replace(failed, corrections=known)), facts.report)
        known = replace(logged, weights=known.weights)
    return replace(launch, corrections=known)


def _rehearsed_ratio(launch: Launch) -> float:
    """Where there are no weight files to measure, the engine's own count replaces the formula."""
    facts = launch.facts
    # A rehearsal does not quantize while loading.
    if facts.checkpoint.candidates or (
        facts.call.get("quantization") and not launch.model.quantization
    ):
        return 1
    built = facts.rehearsal.weight_bytes
    stages = Memory(launch).stages if built else []
    counted = sum(stage.parameters for stage in stages)
    return sum(built) / counted if counted and len(built) == len(stages) else 1


def _corrections(failed: Memory, report: Report) -> Corrections:
    error = str(report.error or "")
    asked = _ASKED.search(error)
    launch = failed.launch
    profiled = launch.traits.cache_holds_context and launch.cache_bytes is None
    # The log of another launch says nothing about this one.
    if not profiled or (asked and launch.context not in (0, int(asked[1]))):
        return Corrections()
    cache = _cache(failed, error, report.text)
    in_budget = 0 if cache is None else failed.spare - cache + DRIFT
    if not (_EXHAUSTED.search(error) and _AFTER_CACHE.search(f"{error}\n{report.text}")):
        return Corrections(in_budget=in_budget)
    # The log does not say how much was lacking. The warm-up needs no more than the sampler.
    lacking = max(GIB, failed.stages[-1].overheads.sampler)
    return Corrections(in_budget=in_budget, on_top=failed.warm_up_room + lacking)


def _cache(failed: Memory, error: str, text: str) -> float | None:
    """The cache that the launch had. Tokens are preferred to bytes: they need no cache model."""
    if (longest := re.search(_LONGEST, error)) and int(longest[1]):
        return failed.cache_for(int(longest[1]))
    if (sizes := re.search(_NEEDED, error)) and float(sizes[1]) and failed.launch.context:
        return failed.cache_for(failed.launch.context) * float(sizes[2]) / float(sizes[1])
    return min((float(size) * GIB for size in _AVAILABLE.findall(text)), default=None)
