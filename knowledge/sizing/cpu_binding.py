"""Thread binding: which cores each rank of a CPU launch runs on."""

from load_doctor.knowledge.sizing.launch import Launch
from load_doctor.tools.domain.change import SetEnv


def bound_to(launch: Launch) -> str | None:
    """The user's own binding, if there is one."""
    value = launch.facts.call.command.environ().get(launch.traits.bind_variable)
    return None if value in ("auto", "all") else value


def binding_problem(launch: Launch) -> str | None:
    """Why the engine would not find cores for every rank."""
    environ, nodes = launch.facts.call.command.environ(), launch.facts.machine.numa_nodes
    if not launch.on_cpu or launch.leaves_this_host or "VLLM_CPU_SIM_MULTI_NUMA" in environ:
        return None
    ranks, binding = launch.local_ranks, bound_to(launch)
    if binding is None:
        short = nodes and ranks > nodes
        return f"{ranks} ranks need a NUMA node each, and this host has {nodes}" if short else None
    groups = binding.count("|") + 1
    if groups < ranks and binding != launch.traits.unbound:
        return f"{launch.traits.bind_variable} has cores for {groups} of {ranks} ranks"
    return None


def rebinding(launch: Launch) -> list[SetEnv] | None:
    """The binding that gives every rank cores; None if there are fewer cores than ranks."""
    machine, traits, ranks = launch.facts.machine, launch.traits, launch.local_ranks
    binding = bound_to(launch) if launch.on_cpu else None
    outdated = binding and binding != traits.unbound and binding.count("|") + 1 != ranks
    if not outdated and not binding_problem(launch):
        return []
    value = traits.unbound if ranks > (machine.numa_nodes or 1) else None
    if value == "":
        if not (each := len(machine.cpus) // ranks):
            return None
        groups = (machine.cpus[rank * each : (rank + 1) * each] for rank in range(ranks))
        value = "|".join(",".join(map(str, group)) for group in groups)
    return [SetEnv(name=traits.bind_variable, value=value)]
