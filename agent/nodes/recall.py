"""Finds past cases that resemble the failure."""

from collections.abc import Callable

from load_doctor.agent.ablation import is_off
from load_doctor.agent.state import State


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
