"""One turn of a conversation with the model about a case."""

from collections.abc import Callable
from dataclasses import dataclass

from pydantic import Field

from load_doctor.agent import launch_files
from load_doctor.agent.answer import with_fix_first
from load_doctor.agent.frontend import Frontend
from load_doctor.agent.investigator.briefing import briefing, tools_for
from load_doctor.agent.investigator.llm.client import Model, ModelError
from load_doctor.agent.investigator.llm.transcript import Message, clipped, fitted
from load_doctor.agent.investigator.loop import Loop
from load_doctor.agent.investigator.prompt import render
from load_doctor.agent.investigator.tools.base import Scene, Tool
from load_doctor.agent.planning.planner import Planner
from load_doctor.agent.planning.user_limits import limited
from load_doctor.agent.result import Usage
from load_doctor.agent.runs.context import Context
from load_doctor.agent.state import State
from load_doctor.tools.domain.errors import DoctorError
from load_doctor.tools.domain.findings import Allow, Finding, Keep

MOST_WORDS = 4000
"""Characters of one message. A longer one is a log, which the tools page through."""
REMEMBERED = 60_000
"""Characters of the history that are kept."""


class Say(Tool):
    """Answer the user in Markdown."""

    name = "say"
    final = True
    text: str = Field(min_length=1)

    def run(self, scene: Scene) -> str:
        scene.said, scene.done = self.text, True
        return "said"


class Respect(Tool):
    """Record what the user wants kept as it is, or which kinds of change they forbid."""

    name = "respect"
    keep: list[Keep] = Field(default=[])
    forbid: list[Allow] = Field(default=[])

    def run(self, scene: Scene) -> str:
        scene.state.options = limited(scene.state.options, "", self.keep, self.forbid)
        if scene.planner:
            scene.planner.options = scene.state.options
        return "later proposals are held to it"


@dataclass(frozen=True)
class Turn:
    history: list[Message]
    usage: Usage
    said: str
    finding: Finding | None
    suggestions: list[Finding]
    """A repair that the model proposes. `fix` asks for approval, makes it and verifies it."""
    problem: str | None


def converse(
    state: State,
    history: list[Message],
    words: str,
    frontend: Frontend,
    heard: Callable[[str], None],
) -> Turn:
    """`heard` gets the answer so far, again and again. New limits go into `state.options`."""
    settings = state.options.model
    assert settings
    scene = Scene(state, frontend, _planner(state, frontend))
    planner, usage, problem = scene.planner, Usage(model=settings.name), None
    model = Model(settings, scene.command, usage)
    asked = Message(role="user", text=clipped(model.masked(words), MOST_WORDS))
    loop = Loop(
        model,
        scene,
        render("chat", on_machine=planner is not None),
        [*tools_for(scene), Respect, Say],
        [briefing(scene, model.masked), *history, asked],
        lambda text: heard(scene.cited(text)),
    )
    try:
        loop.run()
    except ModelError as error:
        problem = f"The model {settings.name} {error}."
    state.options = state.options.model_copy(update={"model": model.settings})
    proposal = scene.planning.proposal if scene.planner is not planner else []
    return Turn(
        history=history if problem else fitted(loop.messages, REMEMBERED)[1:],
        usage=usage,
        said=scene.cited(scene.said),
        finding=None if proposal else scene.finding,
        suggestions=[with_fix_first(step) for step in proposal],
        problem=problem,
    )


def _planner(state: State, frontend: Frontend) -> Planner | None:
    if state.command is None:
        return None
    frontend.progress("inspecting")
    form = launch_files.forms_of(state.command)[0]
    context = Context(state.command, state.options, frontend, form=form)
    try:
        planner = Planner(context.inspector, state.options, [], state.refuted, state.report)
    except DoctorError:
        return None
    planner.repair_proven()
    return planner
