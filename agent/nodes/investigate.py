"""Asks a language model, where the rules have no repair."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from load_doctor.agent.frontend import Frontend
from load_doctor.agent.investigator.tools.base import Scene
from load_doctor.agent.merge import merge
from load_doctor.agent.nodes.routing import after_diagnosis
from load_doctor.agent.result import Usage
from load_doctor.agent.state import Phase, State

if TYPE_CHECKING:
    from load_doctor.agent.runs.context import Context


def investigate(state: State, context: Context) -> Phase:
    """The model builds on the proven repairs. Its proposal takes the place of the rules' guess."""
    state.investigated = state.progress
    planner = replace(context.planner_for(state), proposal=[])
    planner.repair_proven()
    scene = Scene(state, context.frontend, planner)
    _consult(scene)
    if scene.planning is not planner:
        context.planner = scene.planning
        state.proposal, state.findings = scene.planning.proposal, scene.planning.findings
    else:
        _add_opinion(scene)
    return after_diagnosis(state)


def investigate_report(state: State, frontend: Frontend) -> None:
    """From the text alone: the model gets no tool that touches this machine."""
    settled = state.status == "out-of-scope" or any(f.blocks_launch for f in state.findings)
    if state.options.model is None or (settled and not state.options.investigate):
        return
    scene = Scene(state, frontend)
    _consult(scene)
    _add_opinion(scene)
    if scene.finding and state.status != "out-of-scope":
        state.status = "explained"


def _add_opinion(scene: Scene) -> None:
    if scene.finding:
        others = [finding for finding in scene.state.findings if finding.origin != "model"]
        scene.state.findings = merge(others, [scene.finding])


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
        learned = model.settings
    state.options = state.options.model_copy(update={"model": learned})
