"""What a model starts with: its tools, and the case so far."""

from __future__ import annotations

import json
from collections.abc import Callable
from typing import TYPE_CHECKING

from load_doctor.agent.ablation import is_off
from load_doctor.agent.investigator.llm.transcript import Message, clipped
from load_doctor.agent.investigator.prompt import render
from load_doctor.agent.investigator.tools import text_tools
from load_doctor.agent.investigator.tools.base import Scene, Tool
from load_doctor.agent.investigator.tools.conclusion import Conclude, Propose
from load_doctor.agent.state import Step
from load_doctor.tools.domain.findings import Finding

if TYPE_CHECKING:
    from load_doctor.tools.facts import Facts


def tools_for(scene: Scene) -> list[type[Tool]]:
    off = text_tools.SearchKnowledge if is_off("recall") else None
    reading = [tool for tool in text_tools.TOOLS if tool is not off]
    if scene.planner is None:
        return [*reading, Conclude]
    return [*reading, *machine_tools(), Propose]


def machine_tools() -> list[type[Tool]]:
    from load_doctor.agent.investigator.tools import checkpoint_tools, engine_tools, repair_tools

    return [*checkpoint_tools.TOOLS, *engine_tools.TOOLS, *repair_tools.TOOLS]


def briefing(scene: Scene, masked: Callable[[str], str]) -> Message:
    """What matters most comes first, since a small context cuts it from the end."""
    state, planner = scene.state, scene.planner
    guesses = [step for step in state.proposal if not planner or step not in planner.proposal]
    findings = [*state.findings, *(step.finding for step in guesses)]
    # A sure finding without a source is a repair that was made on this machine.
    findings = [f for f in findings if planner or f.links or f.confidence == "possible"]
    # With the machine at hand, a guess that only advises, such as "upgrade", tends to mislead.
    findings = [f for f in findings if not planner or f.confidence != "possible" or _acts(f)]
    scene.links |= {link for finding in findings for link in finding.links}
    text = render(
        "briefing",
        state=state,
        report=state.report,
        facts=planner and planner.facts,
        findings=findings,
        seen=_seen(planner.facts) if planner else {},
        made=[_described(s) for s in (*state.steps, *(planner.proposal if planner else ()))],
        refuted=[_described(step) for step in state.refuted],
        similar=text_tools.citable(scene, state.similar[:3]),
        short=lambda value, most: clipped(masked(str(value)), most),
        compact=lambda data: json.dumps(data, separators=(",", ":"), default=str),
    )
    return Message(role="user", text=text)


def _described(step: Step) -> str:
    changes = (change.model_dump_json(exclude_defaults=True) for change in step.fix.changes)
    return f"{step.fix.summary} {' '.join(changes)}"


def _acts(finding: Finding) -> bool:
    return any(fix.kind != "package" and (fix.changes or fix.operator) for fix in finding.fixes)


def _seen(facts: Facts) -> dict[str, list[str]]:
    """What a model would ask for first."""
    from load_doctor.agent.investigator.tools import checkpoint_tools, patterns

    checkpoint = facts.checkpoint
    return {
        "Rehearsal of the load": list(patterns.verdict(facts.rehearsal, checkpoint)),
        "Files": list(checkpoint_tools.files_of(checkpoint)),
        "Models close by": facts.nearby,
        "Stored tensors": list(patterns.stored(checkpoint)),
    }
