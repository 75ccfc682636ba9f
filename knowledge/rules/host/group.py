"""A group of pods, or a job on several nodes, that is smaller than its engine expects."""

from collections.abc import Iterator

from load_doctor.knowledge.operators.launch import grow_group
from load_doctor.knowledge.rules import Stage
from load_doctor.knowledge.rules.verdict import finding
from load_doctor.tools.domain.findings import Finding
from load_doctor.tools.facts import Facts

STAGE = Stage.LAYOUT
CODES = {"group-too-small": "The engine waits for more nodes or GPUs than its group or job has."}


def check(facts: Facts) -> Iterator[Finding]:
    call, site = facts.call, facts.form.site if facts.form else None
    # A launch on one machine may be joined by others that this file does not describe.
    if site is None or site.machines < 2:
        return
    needed, ranks = call.number("nodes"), call.number("tp", 1) * call.number("pp", 1)
    cause = f"The engine waits for {needed} nodes, and {site.machines} are started"
    if not needed and call.get("executor") == "ray" and site.gpus:
        needed = -(-ranks // site.gpus)
        cause = f"The engine waits for {ranks} GPUs, and Ray gets {site.machines} x {site.gpus}"
    if needed > site.machines:
        shown = " ".join(filter(None, [call.shown("tp"), call.shown("pp"), call.shown("nodes")]))
        yield finding(
            "group-too-small", "parallelism", cause, [f"command: {shown}"], grow_group(needed)
        )
