"""The graph of a repair.

intake -> inspect -> recall -> diagnose -> approve -> apply -> relaunch -> verify -> learn
             ^                                                               |
             +------ a new error: keep the change. The same error: undo -----+

Where the rules have no repair and a model is configured, `investigate` follows `diagnose`.
"""

from collections.abc import Callable
from typing import Any, TypedDict

from langgraph.checkpoint.base import BaseCheckpointSaver
from langgraph.graph import END, START, StateGraph
from langgraph.graph.state import CompiledStateGraph
from langgraph.types import interrupt

from load_doctor.agent import diagnosis, reading, repair
from load_doctor.agent.frontend import Objection
from load_doctor.agent.investigator.node import investigate, is_due
from load_doctor.agent.planning import user_limits
from load_doctor.agent.runs.repair_context import RepairContext
from load_doctor.agent.state import State
from load_doctor.tools.domain.errors import DoctorError


class Stored(TypedDict):
    """Plain JSON with references for secrets, so that no class is named in a checkpoint."""

    state: dict[str, Any]


Graph = CompiledStateGraph[Stored, None, Stored, Stored]
Node = Callable[[State, RepairContext], None]


def build(context: RepairContext, checkpointer: BaseCheckpointSaver[str]) -> Graph:
    graph = StateGraph(Stored)

    def add(name: str, node: Node, then: str | Callable[[State], str]) -> None:
        def run(state: Stored) -> Stored:
            loaded = load(state, context)
            node(loaded, context)
            return store(loaded, context)

        graph.add_node(name, run)
        if isinstance(then, str):
            graph.add_edge(name, then)
        else:
            graph.add_conditional_edges(name, lambda state: then(load(state, context)))

    graph.add_edge(START, "intake")
    add("intake", lambda state, _: reading.intake(state), "inspect")
    add("inspect", _inspect, "recall")
    add("recall", _recall, "diagnose")
    add("diagnose", diagnosis.diagnose, _after_diagnosis)
    add("investigate", investigate, _after_diagnosis)
    add("approve", _approve, _after_approval)
    add("apply", repair.apply, "inspect")
    add("relaunch", repair.relaunch, "verify")
    add("verify", repair.verify, lambda state: "learn" if state.status else "inspect")
    add("learn", repair.learn, "conclude")
    add("conclude", repair.conclude, END)
    return graph.compile(checkpointer)


def store(state: State, context: RepairContext) -> Stored:
    return {"state": context.vault.concealed(state.model_dump(mode="json"))}


def load(stored: Stored, context: RepairContext) -> State:
    return State.model_validate(context.vault.revealed(stored["state"]))


def _inspect(state: State, context: RepairContext) -> None:
    context.make(state.steps)
    diagnosis.inspect(state, context)


def _recall(state: State, context: RepairContext) -> None:
    """With no error to go by, only the result needs it, so it waits until the engine is loading."""
    if state.report or state.options.model:
        reading.recall(state, context.frontend.notice)


def _after_diagnosis(state: State) -> str:
    if is_due(state):
        return "investigate"
    proven = any(f.blocks_launch and f != state.symptom for f in state.findings)
    if proven or len(state.attempts) >= state.options.max_attempts:
        return "conclude"
    if state.proposal:
        return "approve"
    return "conclude" if state.unlaunchable or state.launched == state.steps else "relaunch"


def _approve(state: State, context: RepairContext) -> None:
    """It runs again from its top on resuming, so it changes nothing outside the state."""
    try:
        proposal = repair.proposal_of(state, context)
    except DoctorError as error:
        repair.refute_proposal(state, str(error))
        return
    said = interrupt(proposal.model_dump(mode="json"))
    if said not in ("approved", "refused"):
        user_limits.object_to(
            state, context, Objection.model_validate_json(context.vault.revealed(said))
        )
    elif said == "refused":
        repair.refuse(state, proposal)


def _after_approval(state: State) -> str:
    return "conclude" if state.status else "apply" if state.proposal else "inspect"
