"""Takes the engine and the root error from the log that the user gave."""

from load_doctor.agent.state import State


def intake(state: State) -> None:
    if state.report:
        state.take_report(state.report)
