"""Chooses the next repair: every proven one, or else one guess from the last failure."""

from __future__ import annotations

from typing import TYPE_CHECKING

from load_doctor.agent.ablation import is_off
from load_doctor.agent.merge import merge
from load_doctor.agent.planning.planner import Planner
from load_doctor.agent.rehearsing import refusal_report
from load_doctor.agent.state import Phase, State
from load_doctor.tools.domain.report import Report
from load_doctor.tools.trial.symptoms import WITHOUT_ERROR_TEXT

if TYPE_CHECKING:
    from load_doctor.agent.runs.context import Context


def diagnose(state: State, context: Context) -> Phase:
    planner = context.planner_for(state)
    for suggestion in state.options.suggestions:
        # A guess waits for a failure, since only a change in the failure can confirm it.
        if suggestion.confidence == "proven" or state.report or planner.blockers:
            planner.adopt(suggestion.model_copy(update={"fixes": suggestion.fixes[:1]}))
    planner.repair_proven()
    _answer_refusals(state, planner)
    unlaunched = bool(state.steps) and state.launched != state.steps
    if state.report and not (planner.proposal or planner.blockers or unlaunched):
        if not (state.symptom and state.symptom.code in WITHOUT_ERROR_TEXT):
            read_report(state, planner.model)
        suspects = [f for f in state.findings if f.severity == "error"]
        # A mere resemblance is acted on only after the doctor has seen the failure itself.
        planner.guess([f for f in suspects if state.attempts or f.confidence != "possible"])
    while state.unlaunchable and planner.guess(
        [f for f in planner.findings if f.severity == "error"]
    ):
        state.findings = list(planner.findings)
    state.proposal = planner.proposal
    state.notes += planner.refusals
    chosen = [step.finding for step in state.proposal]
    state.findings = [finding for finding in state.findings if finding not in chosen]
    if state.symptom and not state.proposal:
        surer = [finding for finding in state.findings if finding.confidence != "possible"]
        state.findings = [*surer, state.symptom]
    return after_diagnosis(state)


def _answer_refusals(state: State, planner: Planner) -> None:
    """Treat an error in the rehearsal as a failed launch. Each guess is rehearsed in turn."""
    state.findings = list(planner.findings)
    seen: list[Report] = []
    while (report := refusal_report(planner)) and report.error not in [r.error for r in seen]:
        seen.append(report)
        if not (state.report and report.error and report.error.message in state.report.text):
            state.report = report
        planner.learn_of(state.report)
        planner.repair_proven()
        state.findings = list(planner.findings)
        if refusal_report(planner) == report:
            read_report(state, planner.model)
            if planner.guess([f for f in state.findings if f.severity == "error"]):
                state.findings = list(planner.findings)


def read_report(state: State, model: str | None = None) -> None:
    """Add the findings of the cases, and of repairs that were verified for the same error."""
    from load_doctor.knowledge.matching.bundle import read_back
    from load_doctor.knowledge.matching.explain import explain_report
    from load_doctor.knowledge.recall.api import remembered

    report = state.report
    if report is None or is_off("rules") or is_off("recall"):
        return
    explanation = explain_report(report)
    failed = report.error and report.kind == "failure"
    learned = remembered(str(report.error), model=model)[:2] if failed else []
    state.findings = merge(state.findings, [*learned, *explanation.findings])
    state.needs = explanation.needs
    if state.command is None:
        state.status = "explained" if learned and not explanation.findings else explanation.status
        state.notes += [explanation.note] if explanation.note else []
        if proven_there := read_back(report.text):
            sure = [finding for finding in state.findings if finding.confidence != "possible"]
            state.findings, state.status = merge(sure, proven_there), "explained"
            state.needs, state.notes = [], []


def after_diagnosis(state: State) -> Phase:
    stuck = any(f.blocks_launch and f != state.symptom for f in state.findings)
    if len(state.attempts) >= state.options.max_attempts:
        return "conclude"
    if _model_is_due(state, stuck):
        return "investigate"
    if stuck:
        return "conclude"
    if state.proposal:
        return "approve"
    return "conclude" if state.unlaunchable or state.launched == state.steps else "relaunch"


def _model_is_due(state: State, stuck: bool) -> bool:
    """It is asked once after each launch, unless the rules have something better to try."""
    options = state.options
    if options.model is None or state.investigated == state.progress:
        return False
    if stuck or (options.investigate and state.usage is None and (state.report or state.proposal)):
        return True
    suggested = [finding.fixes[0].changes for finding in options.suggestions]
    if any(step.fix.changes in suggested for step in state.proposal):
        return False
    hunch = any(step.finding.confidence == "possible" for step in state.proposal)
    failing = state.launched == state.steps or (state.unlaunchable and state.report is not None)
    return hunch or (failing and not state.proposal)
