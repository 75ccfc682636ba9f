"""The graph of a repair.

intake -> inspect -> recall -> diagnose -> approve -> apply -> relaunch -> verify -> learn
             ^                                                               |
             +------ a new error: keep the change. The same error: undo -----+

Where the rules have no repair and a model is configured, `investigate` follows `diagnose`.
"""

from collections.abc import Callable, Hashable
from typing import Any, TypedDict

from langgraph.checkpoint.base import BaseCheckpointSaver
from langgraph.graph import END, START, StateGraph
from langgraph.graph.state import CompiledStateGraph

from load_doctor.agent import rehearsing
from load_doctor.agent.nodes.apply import apply
from load_doctor.agent.nodes.approve import approve
from load_doctor.agent.nodes.conclude import conclude
from load_doctor.agent.nodes.diagnose import diagnose
from load_doctor.agent.nodes.inspect import inspect
from load_doctor.agent.nodes.intake import intake
from load_doctor.agent.nodes.investigate import investigate
from load_doctor.agent.nodes.learn import learn
from load_doctor.agent.nodes.recall import recall
from load_doctor.agent.nodes.relaunch import relaunch
from load_doctor.agent.nodes.verify import verify
from load_doctor.agent.runs.repair_context import RepairContext
from load_doctor.agent.state import Phase, State


class Stored(TypedDict):
    """Plain JSON with references for secrets, so that no class is named in a checkpoint."""

    state: dict[str, Any]


Graph = CompiledStateGraph[Stored, None, Stored, Stored]
Node = Callable[[State, RepairContext], Phase | None]


def build(context: RepairContext, checkpointer: BaseCheckpointSaver[str]) -> Graph:
    graph = StateGraph(Stored)

    def add(name: Phase, node: Node, *successors: Phase) -> None:
        def run(state: Stored) -> Stored:
            loaded = load(state, context)
            loaded.phase = node(loaded, context) or successors[0]
            return store(loaded, context)

        graph.add_node(name, run)
        edges: dict[Hashable, str] = {to: END if to == "done" else to for to in successors}
        graph.add_conditional_edges(name, lambda state: state["state"]["phase"], edges)

    graph.add_edge(START, "intake")
    add("intake", lambda state, _: intake(state), "inspect")
    add("inspect", _inspect, "recall")
    add("recall", _recall, "diagnose")
    add("diagnose", diagnose, "approve", "relaunch", "investigate", "conclude")
    add("investigate", investigate, "approve", "relaunch", "conclude")
    add("approve", approve, "apply", "inspect", "conclude")
    add("apply", apply, "inspect")
    add("relaunch", relaunch, "verify")
    add("verify", verify, "learn", "inspect")
    add("learn", learn, "conclude")
    add("conclude", conclude, "done")
    return graph.compile(checkpointer)


def store(state: State, context: RepairContext) -> Stored:
    concealed = context.vault.concealed(state.model_dump(mode="json"))
    return {"state": concealed | {"phase": state.phase}}


def load(stored: Stored, context: RepairContext) -> State:
    return State.model_validate(context.vault.revealed(stored["state"]))


def _inspect(state: State, context: RepairContext) -> None:
    context.make(state.steps)
    context.planner = None
    rehearsing.start_if_useful(state, context)
    inspect(state, context)


def _recall(state: State, context: RepairContext) -> None:
    """Without an error or a model, only the result needs it: `relaunch` recalls meanwhile."""
    if state.report or state.options.model:
        recall(state, context.frontend.notice)
