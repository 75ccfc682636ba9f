"""Operators that make a launch fit in memory."""

from collections.abc import Iterator
from dataclasses import replace
from math import ceil, floor

from load_doctor.knowledge.operators import operator
from load_doctor.knowledge.operators.layout import as_fix
from load_doctor.knowledge.sizing.launch import GIB, Launch
from load_doctor.knowledge.sizing.memory import Memory
from load_doctor.knowledge.sizing.solver import nearest, rounded
from load_doctor.tools.domain.findings import Fix
from load_doctor.tools.facts import Facts

MIB = 1 << 20
HIGHEST_FRACTION = 0.95
USUAL_CACHE = 4 * GIB


@operator
def shorten_context(facts: Facts, tokens: int | None = None) -> list[Fix]:
    """Limit the context to so many tokens; by default, to the most that the KV cache holds."""
    if (launch := Launch.of(facts)) is None:
        return []
    option = replace(launch, context=tokens) if tokens else _shortened(launch)
    shorter = option and 0 < option.context < (launch.context or option.context + 1)
    return [as_fix(launch, option)] if option and shorter else []


@operator
def fit_memory(facts: Facts) -> list[Fix]:
    """Fit in memory with another memory fraction, cache size, context, layout or cache dtype."""
    if (launch := Launch.of(facts)) is None or not Memory(launch).is_known:
        return []
    tuned = [option for option in _tunings(launch) if option != launch]
    options = [option for option in tuned if Memory(option).fits][:2]
    # A fix gives up one thing at most, so that --keep can rule it out.
    shortened = (_shortened(option) for option in (launch, *tuned) if option.gpus == launch.gpus)
    options += [option for option in shortened if option][:1]
    if not launch.on_cpu:
        others = [option for option in nearest(launch, grow=True) if option.layout != launch.layout]
        wider = next((option for option in others if Memory(option).fits), None)
        if wider is None and not options:
            wider = next((option for option in others if _shortened(option)), None)
        halved = replace(launch, cache_dtype="fp8")
        native = all((gpu.capability or 0) >= 89 for gpu in launch.gpus) and not launch.model.latent
        options += [wider] if wider else []
        options += [halved] if native and halved != launch and Memory(halved).fits else []
    return [as_fix(launch, option) for option in options]


def _tunings(launch: Launch) -> Iterator[Launch]:
    """The same layout and context on idler GPUs, or with another cache size or fraction."""
    memory = Memory(launch)
    if launch.facts.machine.here and launch.gpus:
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
        launch = replace(launch, cache_bytes=size) if size > 0 else launch
        yield launch
    if not launch.on_cpu:
        usable = 1 - memory.overhead / memory.total
        if not launch.traits.fraction_of_free:
            usable = (memory.free - GIB / 4) / memory.total
        fraction = min(HIGHEST_FRACTION, floor(usable * 100) / 100)
        if fraction > 0:
            yield replace(launch, fraction=fraction)


def _shortened(launch: Launch) -> Launch | None:
    """With the longest context that fits, if it needs shortening and then does fit."""
    memory = Memory(launch)
    option = replace(launch, context=rounded(memory.longest_context) if memory.is_known else 0)
    return option if 0 < option.context < launch.context and Memory(option).fits else None
