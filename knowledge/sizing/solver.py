"""Searches the parallel layouts that divide a model and fit its devices."""

from collections.abc import Iterator
from dataclasses import replace
from math import ceil, gcd

from load_doctor.knowledge.sizing.cpu_binding import binding_problem, rebinding
from load_doctor.knowledge.sizing.launch import Launch
from load_doctor.knowledge.sizing.layout import all_ranks_hold_experts
from load_doctor.knowledge.sizing.memory import Memory

MOST_TP = 128
MOST_STAGES = 16


def devices(launch: Launch) -> int | None:
    """The most GPUs that the launch can reach, if they can be counted from here."""
    counted = launch.gpus and not launch.leaves_this_host
    return len(launch.gpus) * launch.layout.nodes if counted else None


def valid(launch: Launch, most: int, replicas: range) -> Iterator[Launch]:
    """The launch with every layout of at most so many ranks that divides the model."""
    model, old = launch.model, launch.layout
    # Pipeline stages bring no speed or memory gain on one CPU host.
    pipelines = model.pipelines(launch.traits) and not launch.on_cpu
    stages = min(model.shape.layers, MOST_STAGES) if pipelines else 1
    for tp in range(1, min(most, MOST_TP) + 1):
        for dp in (dp for dp in replicas if tp * dp <= most):
            for ep in _expert_sizes(launch, tp, dp):
                groups = gcd(old.attention_dp, tp)
                flat = replace(old, tp=tp, pp=1, dp=dp, ep=ep, attention_dp=groups)
                if not replace(launch, layout=flat).violations():
                    for pp in range(1, max(1, min(stages, most // flat.ranks)) + 1):
                        yield replace(launch, layout=replace(flat, pp=pp))


def _expert_sizes(launch: Launch, tp: int, dp: int) -> list[int]:
    if launch.traits.experts_span_replicas:
        offered = launch.model.shape.experts and launch.traits.replicas and tp * dp > 1
        return [0, tp * dp] if offered else [0]
    if all_ranks_hold_experts(launch.facts.call):
        return [tp if tp > 1 else 0]
    sizes = range(2, tp + 1) if launch.model.shape.experts and launch.traits.current else ()
    return [0, *(size for size in sizes if tp % size == 0)]


def nearest(launch: Launch, *, grow: bool = False) -> list[Launch]:
    """Valid layouts, those most like the user's first. `grow` lets them take idle GPUs."""
    old, reach = launch.layout, devices(launch)
    wanted = min(old.ranks, reach or old.ranks, MOST_TP * MOST_STAGES)
    most = reach if grow and reach and old.nodes == 1 else wanted
    per_node = min(launch.local_ranks, len(launch.gpus) or wanted) if old.nodes > 1 else most
    found = []
    for option in valid(launch, most, range(1, min(old.dp, MOST_TP) + 1)):
        nodes = ceil(option.layout.ranks / per_node)
        placed = replace(option, layout=replace(option.layout, nodes=nodes))
        if option.layout.ranks % nodes == 0 and rebinding(placed) is not None:
            found.append(placed)

    def distance(option: Launch) -> tuple[int, ...]:
        new = option.layout
        return (
            binding_problem(option) is not None,
            new.ranks > wanted,
            abs(new.ranks - wanted),
            old.dp - new.dp,
            new.pp > old.pp and new.pp,
            bool(new.ep) != bool(old.ep),
            abs(new.tp - old.tp),
            -new.ep,
        )

    return sorted(found, key=distance)


def with_state_for_all(launch: Launch) -> Launch:
    """With no more sequences in a batch than a hybrid model's cache has state for."""
    memory = Memory(launch)
    if not memory.is_known or memory.holds_sequences:
        return launch
    # A power of two leaves a margin. Fewer sequences only make the cache larger.
    blocks = memory.stage.cache.blocks(memory.cache * 0.95)
    return replace(launch, sequences=1 << blocks.bit_length() - 1) if blocks else launch


def rounded(context: int) -> int:
    """Rounded down to a multiple of 1024, or of 256 when short."""
    step = 1024 if context >= 2048 else 256
    return context // step * step
