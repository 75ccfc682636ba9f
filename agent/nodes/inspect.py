"""Reads the checkpoint, the environment and the GPUs, and runs the rules on them."""

from load_doctor.agent.result import EngineId
from load_doctor.agent.runs.context import Context
from load_doctor.agent.state import State
from load_doctor.knowledge.sizing.breakdown import breakdown


def inspect(state: State, context: Context) -> None:
    planner = context.planner_for(state)
    state.engine = EngineId(name=planner.facts.engine.name, version=planner.facts.version)
    state.findings = list(planner.findings)
    state.memory = breakdown(planner.facts)
