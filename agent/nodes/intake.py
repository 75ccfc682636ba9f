"""Takes the engine and the root error from the latest report."""

from load_doctor.agent.result import EngineId, ErrorLine
from load_doctor.agent.state import State


def intake(state: State) -> None:
    if report := state.report:
        if report.engine and not state.engine:
            state.engine = EngineId(name=report.engine, version=report.version)
        if report.error and not state.error:
            state.error = ErrorLine(type=report.error.type, message=report.error.message)
