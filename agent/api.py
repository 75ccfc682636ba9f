"""The public Python API: `explain`, `check` and `fix`, with the types that they take and give."""

from collections.abc import Callable, Iterator, Sequence

from load_doctor.agent.answer import answer
from load_doctor.agent.frontend import Frontend, Notices, Proposal
from load_doctor.agent.merge import with_log, worst_of
from load_doctor.agent.model_settings import read_settings
from load_doctor.agent.result import Result
from load_doctor.agent.state import Options, State
from load_doctor.tools.domain.command import Command
from load_doctor.tools.domain.coverage import Coverage
from load_doctor.tools.domain.errors import DoctorError
from load_doctor.tools.domain.report import Report

__all__ = [
    "Command",
    "DoctorError",
    "Frontend",
    "Options",
    "Proposal",
    "Result",
    "check",
    "check_files",
    "explain",
    "fix",
]


def explain(
    report: Report | str,
    options: Options | None = None,
    *,
    notice: Callable[[str], None] = lambda text: None,
) -> Result:
    """The cause of a failure and its fixes, from a log or an issue's text. Changes nothing.

    Without `options`, the configured model is asked, if there is one. It sees only the text.
    """
    from load_doctor.agent.nodes.intake import intake
    from load_doctor.agent.nodes.investigate import investigate_report
    from load_doctor.agent.nodes.recall import read_report, recall
    from load_doctor.tools.logs.read import read_text

    state = State(report=read_text(report) if isinstance(report, str) else report)
    state.options = options or Options(model=read_settings())
    state.coverage = [Coverage(aspect="files and flags", checked=False, why="only text was read")]
    intake(state)
    read_report(state)
    recall(state, notice)
    investigate_report(state, Notices(notice))
    return answer(state)


def explain_launch(
    command: Command,
    report: Report | None = None,
    options: Options | None = None,
    *,
    notice: Callable[[str], None] = lambda text: None,
) -> Result:
    """As `explain`, with the launch itself at hand, and with or without its log."""
    return with_log(check(command), explain(report, options, notice=notice) if report else None)


def check(
    command: Command, options: Options | None = None, frontend: Frontend | None = None
) -> Result:
    """Whether a command would load its model. Launches nothing and changes nothing."""
    from load_doctor.agent.checking import Checker
    from load_doctor.agent.launch_files import forms_of

    checker = Checker(options or Options(), frontend or Frontend())
    return worst_of([checker.launch(command, form) for form in forms_of(command)])


def check_files(
    paths: Sequence[str],
    options: Options | None = None,
    frontend: Frontend | None = None,
    *,
    arguments: Sequence[str] = (),
    exclude: Sequence[str] = (),
    any_files: bool = False,
) -> Iterator[Result]:
    """As `check`, for each launch in those files, folders and globs. Each has its `location`.

    With `any_files`, named files are screened like those of a folder, as a commit hook needs.
    """
    from load_doctor.agent.checking import Checker

    return Checker(options or Options(), frontend or Frontend()).files(
        paths, arguments, exclude, any_files
    )


def fix(
    command: Command,
    options: Options | None = None,
    frontend: Frontend | None = None,
    *,
    log: Report | None = None,
) -> Result:
    """Repair a launch, and relaunch the engine to prove it. `frontend` approves each change."""
    from load_doctor.agent.driver import start

    return start(command, options or Options(model=read_settings()), frontend or Frontend(), log)[0]
