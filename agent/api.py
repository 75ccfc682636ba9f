"""The public Python API: `explain`, `check` and `fix`, with the types that they take and give."""

from collections.abc import Callable

from load_doctor.agent import reading
from load_doctor.agent.answer import answer
from load_doctor.agent.result import Result
from load_doctor.agent.state import State
from load_doctor.tools.report.model import Report


def explain(report: Report | str, *, notice: Callable[[str], None] = lambda text: None) -> Result:
    """The cause of a failure and its fixes, from a log or an issue's text. Changes nothing."""
    from load_doctor.tools.report.read import read_text

    state = State(report=read_text(report) if isinstance(report, str) else report)
    reading.intake(state)
    reading.read_report(state)
    reading.recall(state, notice)
    return answer(state)
