"""`doctor run`."""

import signal
from contextlib import suppress

import typer

from load_doctor.cli.launch_options import PASS_THROUGH, Words
from load_doctor.tools.domain.command import Command
from load_doctor.tools.domain.errors import DoctorError
from load_doctor.tools.secrets import printable


def register(app: typer.Typer) -> None:
    app.command(context_settings=PASS_THROUGH)(run)


def run(words: Words = None) -> int:
    """Run a command with its own output, signals and exit code, and explain it if it fails."""
    from load_doctor.tools.trial.passthrough import end_like, pass_through

    if not words:
        raise DoctorError("give the engine's command after --, as in: -- vllm serve ./model")
    try:
        ending = pass_through(words)
    except OSError as error:
        _say(f"{words[0]} cannot be run: {error.strerror}")
        return 127 if isinstance(error, FileNotFoundError) else 126
    if ending.code and not ending.stopped:
        # Keep the command's exit code even if the explanation fails.
        with suppress(KeyboardInterrupt, OSError):
            try:
                _explain(Command(argv=words), ending.output.decode(errors="replace"), ending.code)
            except Exception as error:
                _say(f"the failure could not be explained: {error}")
    return end_like(ending)


def _say(text: str) -> None:
    typer.echo(f"doctor: {printable(text)}", err=True)


def _explain(command: Command, log: str, code: int) -> None:
    from load_doctor.agent import api
    from load_doctor.agent.merge import with_log
    from load_doctor.render import terminal

    # Shells print the signal's name. After a crash or an OOM kill it may be the only clue.
    last = signal.strsignal(-code) if code < 0 else None
    typer.echo(err=True)
    _say(f"the command died: {last}" if last else f"the command ended with exit code {code}")
    result = api.explain(f"{log}\n{last or ''}", notice=_say)
    with suppress(DoctorError):
        checked = api.check(command)
        status = "will-fail" if checked.status == "will-fail" else result.status
        result = with_log(checked, result).model_copy(update={"status": status})
    parts = list(terminal.result_parts(result))
    if result.engine:
        parts.append(terminal.copyable("repair", f"doctor fix -- {command.shell()}"))
    terminal.show(terminal.console(stderr=True), parts)
