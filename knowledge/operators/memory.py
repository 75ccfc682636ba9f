"""Operators that make a launch fit in memory."""

from collections.abc import Iterator
from dataclasses import replace
from math import ceil, floor

from load_doctor.knowledge.operators import operator
from load_doctor.knowledge.operators.layout import as_fix
from load_doctor.knowledge.sizing.launch import GIB, Launch
from load_doctor.knowledge.sizing.memory import Memory
from load_doctor.knowledge.sizing.observed import calibrated
from load_doctor.knowledge.sizing.solver import nearest, rounded, with_state_for_all
from load_doctor.tools.domain.findings import Fix
from load_doctor.tools.facts import Facts

MIB = 1 << 20
HIGHEST_FRACTION = 0.95
HEADROOM = GIB / 4
USUAL_CACHE = 4 * GIB


@operator
def shorten_context(facts: Facts, tokens: int | None = None) -> list[Fix]:
    """Limit the context to so many tokens; by default, to the most that the KV cache holds."""
    if (launch := calibrated(facts)) is None:
        return []
    option = replace(launch, context=tokens) if tokens else _shortened(launch)
    shorter = option and 0 < option.context < (launch.context or option.context + 1)
    return [as_fix(launch, option)] if option and shorter else []


@operator
def fit_memory(facts: Facts) -> list[Fix]:
    """Fit in memory with another memory fraction, cache size, context, layout or cache dtype."""
    if (launch := calibrated(facts)) is None or not Memory(launch).is_known:
        return []
    tuned = [option for option in map(with_state_for_all, _tunings(launch)) if option != launch]
    options = [option for option in tuned if Memory(option).fits][:2]
    # A fix gives up one thing at most, so that --keep can rule it out.
    shortened = (_shortened(option) for option in (launch, *tuned) if option.gpus == launch.gpus)
    options += sorted(filter(None, shortened), key=lambda option: -option.context)[:1]
    if not launch.on_cpu:
        others = [option for option in nearest(launch, grow=True) if option.layout != launch.layout]
        wider = next((o for o in map(with_state_for_all, others) if Memory(o).fits), None)
        if wider is None and not options:
            wider = next((option for option in others if _shortened(option)), None)
        halved = replace(launch, cache_dtype=launch.traits.memory.fp8_cache)
        native = all(gpu.has_fp8 for gpu in launch.gpus) and not launch.model.latent
        options += [wider] if wider else []
        options += [halved] if native and halved != launch and Memory(halved).fits else []
    return [as_fix(launch, option) for option in options]


def _tunings(launch: Launch) -> Iterator[Launch]:
    """The same layout and context on idler GPUs, or with another cache size or fraction."""
    memory, machine = Memory(launch), launch.facts.machine
    yield launch
    if machine.here and launch.gpus and machine.gpus.chosen_by.endswith("_DEVICES"):
        idlest = sorted(launch.gpus, key=lambda gpu: -gpu.free)[: launch.local_ranks]
        if memory.gpu and idlest[-1].free > memory.gpu.free + GIB:
            yield replace(launch, gpus=tuple(sorted(idlest, key=lambda gpu: gpu.index)))
    if launch.traits.cache_holds_context and (launch.on_cpu or launch.cache_bytes is not None):
        spare = Memory(replace(launch, cache_bytes=0)).spare
        needed = memory.cache_for(launch.context or 1024)
        # A small cache grows to the minimum; a large one shrinks far enough to leave headroom.
        fitting = launch.cache_bytes is not None and launch.cache_bytes <= spare
        size = needed if fitting else max(needed, min(USUAL_CACHE, spare / 2))
        step = GIB if launch.sizes_cache_by_variable else MIB
        size = min(ceil(size / step), floor(spare / step)) * step
        if size > 0 and not (fitting and needed <= memory.cache):
            launch = replace(launch, cache_bytes=size)
            yield launch
    # With a cache of fixed size, the fraction is only compared with the free memory.
    if not launch.on_cpu and (launch.cache_bytes is None or not memory.holds_share):
        usable = (memory.free - memory.on_top - HEADROOM) / memory.total
        if launch.traits.fraction_of_free:
            usable = 1 - (memory.overhead + memory.stage.overheads.graphs + GIB) / memory.total
        fraction = min(HIGHEST_FRACTION, floor(usable * 100) / 100)
        if fraction > 0:
            yield replace(launch, fraction=fraction)


def _shortened(launch: Launch) -> Launch | None:
    """With the longest context that fits, if it needs shortening and then does fit."""
    memory = Memory(launch)
    if not memory.is_known:
        return None
    # The engine's own figure needs no margin for error.
    measured = bool(launch.corrections.in_budget)
    context = memory.longest_context // 16 * 16 if measured else rounded(memory.longest_context)
    option = with_state_for_all(replace(launch, context=context))
    return option if 256 <= context < launch.context and Memory(option).fits else None
