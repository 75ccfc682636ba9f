"""The nodes that work from a report's text: intake, recall, and diagnosis by the cases."""

from collections.abc import Callable

from load_doctor.agent.ablation import is_off
from load_doctor.agent.result import EngineId, ErrorLine
from load_doctor.agent.state import State
from load_doctor.tools.domain.findings import Finding
from load_doctor.tools.domain.report import Report


def intake(state: State) -> None:
    if report := state.report:
        if report.engine and not state.engine:
            state.engine = EngineId(name=report.engine, version=report.version)
        if report.error and not state.error:
            state.error = ErrorLine(type=report.error.type, message=report.error.message)


def read_report(state: State, model: str | None = None) -> None:
    """Add what the cases, and repairs that were verified before, make of the report."""
    from load_doctor.knowledge.matching.bundle import read_back
    from load_doctor.knowledge.matching.explain import explain_report

    if state.report is None or is_off("rules") or is_off("recall"):
        return
    explanation = explain_report(state.report)
    found = [*_remembered(state.report, model), *explanation.findings]
    known = {finding.code for finding in state.findings}
    state.findings += [finding for finding in found if finding.code not in known]
    state.needs = explanation.needs
    if state.command is None:
        state.status = "explained" if found and not explanation.findings else explanation.status
        state.notes += [explanation.note] if explanation.note else []
        if proven_there := read_back(state.report.text):
            sure = [finding for finding in state.findings if finding.confidence != "possible"]
            others = [
                finding for finding in proven_there if finding.code not in {f.code for f in sure}
            ]
            state.findings, state.status, state.needs, state.notes = (
                [*sure, *others],
                "explained",
                [],
                [],
            )


def _remembered(report: Report, model: str | None) -> list[Finding]:
    from load_doctor.knowledge.recall.api import remembered

    failed = report.error and report.kind == "failure"
    return remembered(str(report.error), model=model)[:2] if failed else []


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
