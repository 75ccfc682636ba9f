"""Chooses the next repair: every proven one, or else one guess from the last failure."""

from load_doctor.agent.ablation import is_off
from load_doctor.agent.merge import merge
from load_doctor.agent.nodes.recall import learned, read_report
from load_doctor.agent.nodes.routing import after_diagnosis
from load_doctor.agent.planning import bisection
from load_doctor.agent.planning.planner import Planner
from load_doctor.agent.rehearsing import refusal_report
from load_doctor.agent.runs.context import Context
from load_doctor.agent.state import Phase, State
from load_doctor.tools.domain.report import Report
from load_doctor.tools.trial.symptoms import WITHOUT_ERROR_TEXT


def diagnose(state: State, context: Context) -> Phase:
    planner = context.planner_for(state)
    for suggestion in state.options.suggestions:
        # A guess waits for a failure, since only a change in the failure can confirm it.
        if suggestion.confidence == "proven" or state.report or planner.blockers:
            planner.adopt(suggestion.model_copy(update={"fixes": suggestion.fixes[:1]}))
    planner.repair_proven()
    if planner.blockers:
        planner.guess(learned(planner))
    _answer_refusals(state, planner)
    unlaunched = bool(state.steps) and state.launched != state.steps
    if state.report and not (planner.proposal or planner.blockers or unlaunched):
        if not (state.symptom and state.symptom.code in WITHOUT_ERROR_TEXT):
            read_report(state, planner)
        else:
            state.findings = merge(state.findings, learned(planner))
        suspects = [f for f in state.findings if f.severity == "error"]
        # A mere resemblance is acted on only after the doctor has seen the failure itself.
        guesses = [f for f in suspects if state.attempts or f.confidence != "possible"]
        # A known cause whose repair waits for approval makes a blind search a waste of launches.
        known = any(
            step.answers == planner.obstacle
            and step.finding.confidence == "likely"
            and step.fix.loses
            for step in state.declined
        )
        if not planner.guess(guesses) and state.attempts and not (known or is_off("rules")):
            bisection.by_launch(state, planner)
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
            read_report(state, planner)
            guesses = [f for f in state.findings if f.severity == "error"]
            if planner.guess(guesses) or bisection.in_rehearsal(planner):
                state.findings = list(planner.findings)
