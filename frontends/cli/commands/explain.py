"""`doctor explain`."""

import sys
from typing import Annotated

import typer

from load_doctor.agent import api
from load_doctor.agent.result import Result
from load_doctor.cli.output import Json, notice, print_result
from load_doctor.tools.errors import DoctorError
from load_doctor.tools.report.read import read_file, read_text
from load_doctor.tools.secrets import printable


def register(app: typer.Typer) -> None:
    app.command()(explain)


def explain(
    files: Annotated[
        list[str] | None,
        typer.Argument(help="Logs or issue texts; - is standard input.", show_default=False),
    ] = None,
    each: Annotated[
        bool, typer.Option("--each", help="Treat every file as a report of its own.")
    ] = False,
    as_json: Json = False,
) -> int:
    """Say why a launch failed, from its log or an issue. Changes nothing."""
    if not files and sys.stdin is not None and sys.stdin.isatty():
        notice("Paste the log, then press Ctrl-D.")
    sources = files or ["-"]
    if each:
        return _explain_each(sources, as_json)
    reports = [read_file(source) for source in sources]
    joined = reports[0] if len(reports) == 1 else read_text("\n".join(r.text for r in reports))
    result = api.explain(joined, notice=notice)
    print_result(result, as_json)
    return result.exit_code


def _explain_each(sources: list[str], as_json: bool) -> int:
    """A file that cannot be read still gets its line, so that results stay in step with files."""
    said: set[str] = set()
    worst = 0

    def notice_once(text: str) -> None:
        if text not in said:
            said.add(text)
            notice(text)

    for source in sources:
        try:
            result = api.explain(read_file(source), notice=notice_once)
        except DoctorError as error:
            notice(f"doctor: {error}")
            result, worst = Result(status="unknown", notes=[printable(str(error))]), 2
        if not as_json:
            typer.echo(f"\n== {printable(source)}")
        print_result(result, as_json)
        worst = max(worst, result.exit_code)
    return worst
