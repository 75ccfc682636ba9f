"""The layouts in which a model serves so many requests of some length at once."""

from dataclasses import dataclass, replace
from math import ceil

from load_doctor.knowledge.sizing.launch import Launch
from load_doctor.knowledge.sizing.memory import Memory
from load_doctor.knowledge.sizing.solver import MOST_TP, rounded, valid, with_state_for_all

NODE = 8
"""GPUs that share a host and a fast link."""
ROOMY = 4
"""Once the cache holds this many full-length requests, replicas are preferred to more TP."""


@dataclass(frozen=True)
class Workload:
    context: int = 0
    """0 for the longest that fits."""
    concurrency: int = 1


def servers(launch: Launch) -> int:
    """Copies of the command that the GPUs have room for."""
    return len(launch.gpus) // launch.layout.ranks


def replicas(launch: Launch) -> int:
    """Each has a cache of its own."""
    return servers(launch) * launch.layout.dp


def concurrency(plan: Memory) -> int:
    """The requests of full length that all replicas hold at once."""
    launch = plan.launch
    held = plan.stage.cache.most_requests(plan.cache, launch.context)
    batched = launch.batch.sequences if launch.traits.cache_holds_context else held
    return min(held, batched) * replicas(launch)


def plans(launch: Launch, workload: Workload | None = None) -> list[Memory]:
    """Layouts that hold the workload, best first."""
    workload, count = workload or Workload(), len(launch.gpus)
    found: dict[tuple[int, int, bool], Memory] = {}
    for option in valid(launch, count, range(1, 2)):
        ranks, traits = option.layout.ranks, launch.traits
        nodes, dp = ceil(ranks / NODE), max(1, min(count, NODE) // ranks) if traits.replicas else 1
        ep = option.layout.ep * (dp if traits.experts_span_replicas else 1)
        spread = replace(option, layout=replace(option.layout, dp=dp, ep=ep, nodes=nodes))
        option = option if dp > 1 and spread.violations() else spread
        if ranks % nodes == 0 and (plan := _serving(option, workload)):
            # Of several expert-parallel sizes, the largest comes last and stands for all.
            found[option.layout.tp, option.layout.pp, bool(option.layout.ep)] = plan
    return sorted(found.values(), key=_merit)


def _serving(launch: Launch, workload: Workload) -> Memory | None:
    each = ceil(workload.concurrency / replicas(launch))
    launch = replace(launch, context=workload.context or launch.context)
    if launch.traits.cache_holds_context and each > launch.batch.sequences:
        launch = replace(launch, sequences=each)
    memory = Memory(launch)
    if not memory.holds_warm_up or not memory.holds_share:
        usable = (memory.free - memory.on_top) / memory.total
        memory = Memory(launch := replace(launch, fraction=max(1, int(usable * 100)) / 100))
    longest = memory.stage.cache.longest_context(memory.cache, each) if memory.holds_weights else 0
    if not 0 < launch.context <= longest:
        launch = replace(launch, context=0 if workload.context else rounded(longest))
    plan = Memory(with_state_for_all(launch))
    return plan if launch.context and concurrency(plan) >= workload.concurrency else None


def fewest_gpus(launch: Launch, workload: Workload) -> list[Memory]:
    """The plans for the smallest power of two of the first GPU's model that has any."""
    gpu = launch.gpus[0]
    for count in (1 << power for power in range(MOST_TP.bit_length())):
        roomy = count * gpu.total > launch.weigh().total
        if roomy and (found := plans(replace(launch, gpus=(gpu,) * count), workload)):
            return found
    return []


def _merit(plan: Memory) -> tuple[int, ...]:
    layout, context = plan.launch.layout, plan.launch.context
    roomy = plan.cache >= plan.cache_for(context, ROOMY)
    # Contexts within a factor of two are a tie, so that a few tokens do not outweigh speed.
    return (
        -(context - 1).bit_length(),
        len(plan.launch.gpus) % layout.ranks,
        layout.tp > NODE,
        layout.pp,
        not roomy,
        layout.tp if roomy else -layout.tp,
        layout.ep,
    )
