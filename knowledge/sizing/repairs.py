"""Fixes for a launch that does not divide or does not fit."""

from collections.abc import Iterator
from dataclasses import replace
from math import ceil, floor

from load_doctor.knowledge.sizing.binding import rebinding
from load_doctor.knowledge.sizing.launch import GIB, Launch
from load_doctor.knowledge.sizing.memory import Memory
from load_doctor.knowledge.sizing.solver import nearest, rounded
from load_doctor.tools import units
from load_doctor.tools.domain.change import SetEnv
from load_doctor.tools.domain.findings import Fix, Keep

MIB = 1 << 20
HIGHEST_FRACTION = 0.95
USUAL_CACHE = 4 * GIB


def layout_fixes(launch: Launch) -> list[Fix]:
    """The nearest layout, then the nearest one without a pipeline or with every rank kept."""
    options = nearest(launch)
    chosen: list[Launch] = []
    for wanted in (
        lambda option: True,
        lambda option: option.layout.pp == 1,
        lambda option: option.layout.ranks == launch.layout.ranks,
    ):
        kind = [option for option in options if wanted(option)]
        roomy = (option for option in kind if _has_room(Memory(option)))
        best = next(roomy, kind[0] if kind and not chosen else None)
        if best and best not in chosen:
            chosen.append(best)
    return [as_fix(launch, option) for option in chosen]


def _has_room(memory: Memory) -> bool:
    return not memory.is_known or memory.holds_weights


def memory_fixes(launch: Launch) -> list[Fix]:
    """Each fits by the estimate, or will with a shorter context. The cheapest come first."""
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
    """The same layout and context, with the memory shared out differently."""
    memory = Memory(launch)
    if launch.facts.machine.here and launch.gpus:
        idlest = sorted(launch.gpus, key=lambda gpu: -gpu.free)[: launch.local_ranks]
        if memory.gpu and idlest[-1].free > memory.gpu.free + GIB:
            yield replace(launch, gpus=tuple(sorted(idlest, key=lambda gpu: gpu.index)))
    if launch.traits.cache_holds_context and (launch.on_cpu or launch.cache_bytes is not None):
        spare = Memory(replace(launch, cache_bytes=0)).spare
        needed = memory.cache_for(launch.context or 1024)
        # A cache that was too small grows to what it must be, and one too large shrinks well.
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
    option = replace(launch, context=rounded(Memory(launch).longest_context))
    return option if 0 < option.context < launch.context and Memory(option).fits else None


def as_fix(old: Launch, new: Launch) -> Fix:
    binding = rebinding(new) or []
    changes = [*new.changes_from(old), *binding]
    steps = list(_steps(old, new))
    if any(change.value for change in binding):
        steps.append((f"set {binding[0].name}={binding[0].value}", "ranks share a NUMA node", None))
    action = " and ".join(step for step, _, _ in steps)
    costs = "; ".join(cost for _, cost, _ in steps)
    return Fix(
        kind="env" if all(isinstance(change, SetEnv) for change in changes) else "args",
        safety="tradeoff",
        summary=f"{action[:1].upper()}{action[1:]}: {costs}",
        changes=changes,
        gives_up=next((kept for _, _, kept in steps if kept), None),
    )


def _steps(old: Launch, new: Launch) -> Iterator[tuple[str, str, Keep | None]]:
    """Each thing that differs, with its cost and what it gives up."""
    if new.context != old.context:
        yield f"limit the context to {new.context} tokens", "longer requests are refused", "context"
    if new.layout != old.layout:
        same = new.layout.ranks == old.layout.ranks
        yield f"use {new.layout.spelled()}", _layout_cost(old, new), None if same else "gpus"
    if new.gpus != old.gpus:
        indices = units.some((gpu.index for gpu in new.gpus), 8)
        yield f"run on GPU {indices}", "it is idle now, and may be meant for other work", "gpus"
    if new.cache_bytes != old.cache_bytes:
        grows = old.cache_bytes is not None and (new.cache_bytes or 0) > old.cache_bytes
        cost = "the engine takes more memory" if grows else "fewer requests run at once"
        yield f"give the KV cache {units.size(new.cache_bytes or 0)}", cost, None
    if new.fraction != old.fraction:
        grows = Memory(new).share > Memory(old).share
        cost = "less is left for peaks" if grows else "fewer requests run at once"
        yield f"set the memory fraction to {new.fraction}", cost, None
    if new.cache_dtype != old.cache_dtype:
        yield "keep the KV cache in FP8", "answers may differ slightly", "dtype"


def _layout_cost(old: Launch, new: Launch) -> str:
    was, now, noun = old.layout, new.layout, "rank" if old.on_cpu else "GPU"
    costs = []
    if now.ranks != was.ranks:
        costs.append(f"it runs on {units.counted(now.ranks, noun)}, not {was.ranks}")
    if now.ranks * 2 <= was.ranks <= len(old.gpus) * was.nodes:
        costs.append("the others can run replicas")
    if now.pp > was.pp:
        costs.append("the stages share the weights, with less speed-up per request")
    if bool(now.ep) != bool(was.ep) and new.model.shape.experts:
        costs.append("experts stay whole, so load may be uneven" if now.ep else "experts are split")
    if was.nodes > 1:
        costs.append("every node needs the same change")
    return "; ".join(costs) or "the same devices are used"
