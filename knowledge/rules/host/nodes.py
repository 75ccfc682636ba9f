"""A node of a Ray cluster that differs from the others."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING

from load_doctor.knowledge.rules import Stage
from load_doctor.knowledge.rules.verdict import advice, finding
from load_doctor.knowledge.sizing.launch import Launch
from load_doctor.tools import units
from load_doctor.tools.domain.findings import Family, Finding, Fix
from load_doctor.tools.facts import Facts

if TYPE_CHECKING:
    from load_doctor.tools.cluster.nodes import Node

STAGE = Stage.HOST
CODES = {
    "node-silent": "A node of the cluster could not be inspected.",
    "node-packages-differ": "The nodes have different versions of a package.",
    "node-hardware-differs": "The nodes have different GPUs or drivers.",
    "node-lacks-model": "The model's folder is not on every node.",
    "node-model-differs": "A file of the model differs between nodes.",
    "node-lacks-interface": "A node has no network interface of the name that it is told to use.",
    "node-network-differs": "The nodes' network settings do not go together.",
    "cluster-too-few-gpus": "The layout has more ranks than the cluster has GPUs.",
}
_INTERFACES = ("NCCL_SOCKET_IFNAME", "GLOO_SOCKET_IFNAME")


def check(facts: Facts) -> Iterator[Finding]:
    for node in (node for node in facts.nodes if node.problem):
        cause, evidence = f"{node.name} gave no answer", [f"{node.name}: {node.problem}"]
        fix = advice("other", "Look at `ray status` and that node's Ray logs")
        yield finding("node-silent", "distributed", cause, evidence, [fix], confidence="possible")
    if nodes := [node for node in facts.nodes if not node.problem]:
        # A head without GPUs runs no rank.
        workers = [node for node in nodes if node.offered_gpus] or nodes
        yield from _packages(facts, nodes)
        yield from _hardware(facts, workers)
        yield from _model(facts, workers)
        yield from _network(facts, workers)


def _finding(
    code: str, family: Family, cause: str, evidence: list[str], fix: Fix, fatal: bool = True
) -> Finding:
    return finding(code, family, cause, evidence, [fix], severity="error" if fatal else "warning")


def _differences(nodes: Sequence[Node], value: Callable[[Node], str | None]) -> list[str]:
    """One line for each value with the nodes that have it, the rarest first. Empty if all agree."""
    groups: dict[str, list[str]] = {}
    for node in nodes:
        groups.setdefault(value(node) or "none", []).append(node.name)
    rarest = sorted(groups.items(), key=lambda group: len(group[1]))
    return [f"{units.some(names, 2)}: {held}" for held, names in rarest] if len(groups) > 1 else []


def _packages(facts: Facts, nodes: Sequence[Node]) -> Iterator[Finding]:
    for name in dict.fromkeys(name for node in nodes for name in node.packages):
        if evidence := _differences(nodes, lambda node: node.packages.get(name)):  # noqa: B023
            # Workers unpickle the engine's own objects, and all ranks need the same NCCL.
            fatal = name in (facts.engine.package, "torch") or "nccl" in name
            fix = advice("package", f"Install the same {name} on every node, best from one image")
            cause = f"The nodes have different versions of {name}"
            yield _finding("node-packages-differ", "dependency", cause, evidence, fix, fatal)


def _hardware(facts: Facts, nodes: Sequence[Node]) -> Iterator[Finding]:
    def gpus(node: Node) -> str:
        return ", ".join(f"{node.gpus.count(name)} x {name}" for name in sorted(set(node.gpus)))

    for what, value in (("GPUs", gpus), ("drivers", lambda node: node.driver)):
        if evidence := _differences(nodes, value):
            cause = f"The nodes have different {what}"
            fix = advice("hardware", f"Use nodes with the same {what}")
            yield _finding("node-hardware-differs", "device", cause, evidence, fix, False)
    launch, offered = Launch.of(facts), sum(node.offered_gpus for node in facts.nodes)
    if launch and offered and launch.layout.ranks > offered:
        cause = f"The layout needs {launch.layout.ranks} GPUs, and the cluster has {offered}"
        evidence = [
            f"{node.name}: {units.counted(node.offered_gpus, 'GPU')}" for node in facts.nodes
        ]
        fix = advice(
            "hardware", "Join the missing nodes with `ray start --address`, or use fewer ranks"
        )
        yield _finding("cluster-too-few-gpus", "parallelism", cause, evidence, fix)


def _model(facts: Facts, nodes: Sequence[Node]) -> Iterator[Finding]:
    source, having = facts.checkpoint.source, [node for node in nodes if node.files is not None]
    if lacking := [node for node in nodes if node.files is None and not source.repo]:
        cause = f"{source.reference} is missing on {len(lacking)} of {len(nodes)} nodes"
        evidence = [f"{node.name}: no such path" for node in lacking]
        fix = advice(
            "checkpoint",
            "Put the model at the same absolute path on every node, or on shared storage",
        )
        yield _finding("node-lacks-model", "access", cause, evidence, fix)
    differing = {}
    for name in sorted({name for node in having for name in node.files or {}}):
        # A node downloads what its Hub cache lacks.
        compared = [node for node in having if not source.repo or name in (node.files or {})]
        if evidence := _differences(compared, lambda node: (node.files or {}).get(name)):  # noqa: B023
            differing[name] = evidence
    if differing:
        cause = f"The nodes hold different copies of {units.some(differing)}"
        evidence = [f"{line} ({name})" for name in list(differing)[:3] for line in differing[name]]
        fix = advice("checkpoint", "Copy the model again to the nodes that differ")
        yield _finding("node-model-differs", "checkpoint-mismatch", cause, evidence, fix)


def _network(facts: Facts, nodes: Sequence[Node]) -> Iterator[Finding]:
    given = facts.variables
    for variable in _INTERFACES:
        asked = {node.id: node.env.get(variable) or given.get(variable) for node in nodes}
        wrong = [node for node in nodes if not _has_interface(node, variable, asked[node.id])]
        if wrong:
            evidence = [
                f"{n.name}: {variable}={asked[n.id]}, and it has {', '.join(n.interfaces)}"
                for n in wrong
            ]
            cause = f"{variable} names no interface of {units.some(node.name for node in wrong)}"
            fix = advice(
                "env",
                f"Set {variable} on each node, before `ray start`, to that node's own interface",
            )
            # Whether the command's own value reaches the workers depends on the engine.
            fatal = any(variable in node.env for node in wrong)
            yield _finding("node-lacks-interface", "distributed", cause, evidence, fix, fatal)
    if evidence := _differences(nodes, lambda node: node.env.get("NCCL_IB_DISABLE", "0")):
        cause = "NCCL_IB_DISABLE differs between the nodes"
        fix = advice("env", "Give it one value on all nodes")
        yield _finding("node-network-differs", "distributed", cause, evidence, fix, False)
    if wrong := [node for node in nodes if node.env.get("VLLM_HOST_IP", node.ip) != node.ip]:
        evidence = [f"{node.name}: VLLM_HOST_IP={node.env['VLLM_HOST_IP']}" for node in wrong]
        cause = "VLLM_HOST_IP is not the address by which Ray knows the node"
        fix = advice(
            "env", "Give `ray start --node-ip-address` and VLLM_HOST_IP the same value on each node"
        )
        yield _finding("node-network-differs", "distributed", cause, evidence, fix, False)


def _has_interface(node: Node, variable: str, wanted: str | None) -> bool:
    """NCCL takes prefixes, exact names after `=`, and exclusions after `^`. Gloo takes names."""
    if not wanted or wanted.startswith("^"):
        return True
    names = re.sub(r"^=|:\d+", "", wanted).split(",")
    if variable.startswith("GLOO"):
        return set(names) <= set(node.interfaces)
    exact = wanted.startswith("=")
    return any(
        have in names if exact else have.startswith(tuple(names)) for have in node.interfaces
    )
