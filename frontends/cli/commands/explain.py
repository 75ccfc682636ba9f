"""`doctor explain`."""

import sys
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from load_doctor.agent import api
from load_doctor.agent.result import Result
from load_doctor.agent.state import Options
from load_doctor.cli.launch_options import File, command_of
from load_doctor.cli.model_options import BaseUrl, Investigate, ModelName, model_of
from load_doctor.cli.output import Json, notice, print_result
from load_doctor.tools.domain.command import Command
from load_doctor.tools.domain.errors import DoctorError
from load_doctor.tools.logs.read import read_file, read_text
from load_doctor.tools.secrets import printable

_LAUNCH_FILES = (".sh", ".py", ".service", ".yaml", ".yml", ".sbatch", "Modelfile", "Dockerfile")


def explain(
    files: Annotated[
        list[str] | None,
        typer.Argument(help="Logs or issue texts; - is standard input.", show_default=False),
    ] = None,
    each: Annotated[
        bool, typer.Option("--each", help="Treat every file as a report of its own.")
    ] = False,
    file: File = None,
    model: ModelName = None,
    base_url: BaseUrl = None,
    investigate: Investigate = False,
    as_json: Json = False,
) -> int:
    """Say why a launch failed, from its log or an issue. Changes nothing."""
    options = Options(model=model_of(model, base_url, investigate), investigate=investigate)
    launch, sources = _launch_among(files or [], file) if not each else (None, files or [])
    if not launch and not sources:
        if sys.stdin is not None and sys.stdin.isatty():
            notice("Paste the log, then press Ctrl-D.")
        sources = ["-"]
    if each:
        return _explain_each(sources, options, as_json)
    reports = [read_file(source) for source in sources]
    joined = reports[0] if len(reports) == 1 else read_text("\n".join(r.text for r in reports))
    if launch:
        result = api.explain_launch(launch, joined if reports else None, options, notice=notice)
    else:
        result = api.explain(joined, options, notice=notice)
    print_result(result, as_json)
    return result.exit_code


def _launch_among(words: list[str], file: str | None) -> tuple[Command | None, list[str]]:
    """Separate the launch (from --file, after `--`, or a script argument) from the log files."""
    # Typer removes the `--`, so look for it in sys.argv.
    behind = len(sys.argv) - sys.argv.index("--") - 1 if "--" in sys.argv else 0
    logs, command = words[: len(words) - behind], words[len(words) - behind :]
    if file or (command and not all(name == "-" or Path(name).is_file() for name in command)):
        return command_of(command, file), logs
    for name in (name for name in words if name.endswith(_LAUNCH_FILES)):
        from load_doctor.tools.launchers.form import read_forms

        with suppress(DoctorError):
            if read_forms(launch := command_of([], name)):
                return launch, [other for other in words if other != name]
    return None, words


def _explain_each(sources: list[str], options: Options, as_json: bool) -> int:
    """Print one result per file, even an unreadable one, so that output lines match the inputs."""
    said: set[str] = set()
    worst = 0

    def notice_once(text: str) -> None:
        if text not in said:
            said.add(text)
            notice(text)

    for source in sources:
        try:
            result = api.explain(read_file(source), options, notice=notice_once)
        except DoctorError as error:
            notice(f"doctor: {error}")
            result, worst = Result(status="unknown", notes=[printable(str(error))]), 2
        if not as_json:
            typer.echo(f"\n== {printable(source)}")
        print_result(result, as_json)
        worst = max(worst, result.exit_code)
    return worst
