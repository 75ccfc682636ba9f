"""Operators on what surrounds the engine: its container, its pod or its script."""

from __future__ import annotations

from typing import TYPE_CHECKING

from load_doctor.knowledge.operators import operator
from load_doctor.tools import units
from load_doctor.tools.domain.change import EditLaunch
from load_doctor.tools.domain.findings import Fix
from load_doctor.tools.facts import Facts

if TYPE_CHECKING:
    from load_doctor.tools.launchers.launch import Flaw


def edit_launch(summary: str, change: EditLaunch) -> list[Fix]:
    return [Fix(kind="other", safety="safe", summary=summary, changes=[change])]


def mount(folder: str) -> list[Fix]:
    return edit_launch(f"Mount {folder} into the container", EditLaunch(mounts=[folder]))


def mend(flaw: Flaw, summary: str) -> list[Fix]:
    by_hand = [Fix(kind="other", safety="manual", summary=summary)]
    return edit_launch(summary, EditLaunch(mend=[flaw.kind])) if flaw.mend else by_hand


def give_gpus(count: int) -> list[Fix]:
    return edit_launch("Give it the GPUs", EditLaunch(gpus=count))


@operator
def give_shared_memory(facts: Facts, gib: int) -> list[Fix]:
    """Set the size of /dev/shm in the engine's container or pod."""
    summary = f"Give the container {units.size(gib << 30)} of shared memory"
    contained = facts.form and facts.form.contained
    return edit_launch(summary, EditLaunch(shm=gib << 30)) if contained else []


@operator
def extend_startup_probe(facts: Facts, seconds: int) -> list[Fix]:
    """Let the pod's startup probe wait longer for the engine."""
    return edit_launch(f"Let a startup probe wait {seconds} s", EditLaunch(startup=seconds))


def grow_group(machines: int) -> list[Fix]:
    summary = f"Ask for {machines} machines, if the cluster has them"
    change = EditLaunch(machines=machines)
    return [
        Fix(kind="hardware", safety="tradeoff", summary=summary, changes=[change], gives_up="gpus")
    ]
