"""The graph's `investigate` node, and when it runs."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from load_doctor.agent.frontend import Frontend
from load_doctor.agent.result import Usage
from load_doctor.agent.state import INVESTIGATED, State

if TYPE_CHECKING:
    from load_doctor.agent.investigator.tools.base import Scene
    from load_doctor.agent.runs.context import Context


def is_due(state: State) -> bool:
    """In a repair: once after each launch, unless the rules have something better to try."""
    options = state.options
    spent = len(state.attempts) >= options.max_attempts
    if options.model is None or spent or state.investigated == _moment(state):
        return False
    if options.investigate and state.usage is None and (state.report or state.proposal):
        return True
    if any(f.blocks_launch and f != state.symptom for f in state.findings):
        return True
    hunch = any(step.finding.confidence == "possible" for step in state.proposal)
    suggested = [finding.fixes[0].changes for finding in options.suggestions]
    if any(step.fix.changes in suggested for step in state.proposal):
        return False
    failing = state.launched == state.steps or (state.unlaunchable and state.report is not None)
    return hunch or (failing and not state.proposal)


def _moment(state: State) -> list[int]:
    return [len(state.attempts), len(state.refuted)]


def investigate(state: State, context: Context) -> None:
    """The model builds on the proven repairs. Its proposal takes the place of the rules' guess."""
    from load_doctor.agent.diagnosis import planner_of
    from load_doctor.agent.investigator.tools.base import Scene

    state.investigated = _moment(state)
    planner = replace(planner_of(state, context), proposal=[])
    planner.repair_proven()
    scene = Scene(state, context.frontend, planner)
    _consult(scene)
    if scene.planning is not planner:
        context.planner = scene.planning
        state.proposal, state.findings = scene.planning.proposal, scene.planning.findings
    else:
        _add_opinion(scene)


def investigate_report(state: State, frontend: Frontend) -> None:
    """From the text alone: the model gets no tool that touches this machine."""
    settled = state.status == "out-of-scope" or any(f.blocks_launch for f in state.findings)
    if state.options.model is None or (settled and not state.options.investigate):
        return
    from load_doctor.agent.investigator.tools.base import Scene

    scene = Scene(state, frontend)
    _consult(scene)
    _add_opinion(scene)
    if scene.finding and state.status != "out-of-scope":
        state.status = "explained"


def _add_opinion(scene: Scene) -> None:
    """After what is proven or likely, and before what only resembles the failure."""
    if scene.finding:
        others = [finding for finding in scene.state.findings if finding.code != INVESTIGATED]
        surer = [finding for finding in others if finding.confidence != "possible"]
        scene.state.findings = [*surer, scene.finding, *(f for f in others if f not in surer)]


def _consult(scene: Scene) -> None:
    from load_doctor.agent.investigator.briefing import briefing, tools_for
    from load_doctor.agent.investigator.llm.client import Model, ModelError
    from load_doctor.agent.investigator.loop import Loop
    from load_doctor.agent.investigator.prompt import render
    from load_doctor.agent.investigator.tools.conclusion import GiveUp

    state, settings = scene.state, scene.state.options.model
    assert settings
    state.usage = state.usage or Usage(model=settings.name)
    model = Model(settings, scene.command, state.usage)
    system = render("investigator", on_machine=scene.planner is not None)
    scene.frontend.notice(f"Asking {settings.name}.")
    opening = briefing(scene, model.masked)
    try:
        Loop(model, scene, system, [*tools_for(scene), GiveUp], [opening]).run()
    except ModelError as error:
        state.notes.append(f"The model {settings.name} {error}, so the rules went on without it.")
        learned = None
    else:
        learned = model.learned
    state.options = state.options.model_copy(update={"model": learned})
