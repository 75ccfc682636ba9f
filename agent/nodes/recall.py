"""What the knowledge base has on a failure: the cases that match it, and those like it."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from load_doctor.agent.ablation import is_off
from load_doctor.agent.merge import merge
from load_doctor.agent.state import State
from load_doctor.tools.domain.findings import Finding

if TYPE_CHECKING:
    from load_doctor.agent.planning.planner import Planner


def recall(state: State, notice: Callable[[str], None]) -> None:
    answered = [step.finding for step in (*state.steps, *state.proposal)]
    errors = [finding for finding in state.findings if finding.severity == "error"] or answered
    report = state.report
    if report and report.error and report.kind == "failure":
        query = str(report.error)
    else:
        query = errors[0].cause if errors else ""
    if (
        query
        and not is_off("recall")
        and state.status != "out-of-scope"
        and query != state.recalled
    ):
        from load_doctor.knowledge.recall import api

        state.recalled = query
        found = api.recall(query, codes=[finding.code for finding in errors], notice=notice)
        state.similar = found or state.similar


def learned(planner: Planner) -> list[Finding]:
    """Repairs that were verified for what stands in the way now."""
    from load_doctor.knowledge.recall import repairs

    known = [] if is_off("recall") else repairs.for_error(planner.obstacle)
    return [repair.finding(planner.model) for repair in known[:2]]


def read_report(state: State, planner: Planner | None = None) -> None:
    """Add the findings of the cases, and of repairs that were verified for the same error."""
    from load_doctor.knowledge.matching.bundle import read_back
    from load_doctor.knowledge.matching.explain import explain_report
    from load_doctor.knowledge.recall.api import remembered
    from load_doctor.tools.logs.read import with_launch

    report = state.report
    if report is None or is_off("rules") or is_off("recall"):
        return
    if planner:
        facts = planner.facts
        report = with_launch(report, facts.call.command, facts.engine.name, facts.version)
    explanation = explain_report(report)
    failed = report.error and report.kind == "failure"
    model = planner.model if planner else None
    known = remembered(str(report.error), model=model)[:2] if failed else []
    state.findings = merge(state.findings, [*known, *explanation.findings])
    # After a launch of its own, the doctor has all that it could ask for.
    state.needs = [] if state.attempts else explanation.needs
    if state.command is None:
        state.status = "explained" if known and not explanation.findings else explanation.status
        state.notes += [explanation.note] if explanation.note else []
        if proven_there := read_back(report.text):
            sure = [finding for finding in state.findings if finding.confidence != "possible"]
            state.findings, state.status = merge(sure, proven_there), "explained"
            state.needs, state.notes = [], []
