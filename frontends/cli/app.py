"""The `doctor` command: finds the subcommands and turns errors into one line."""

import gc
import importlib
import io
import pkgutil
import signal
import sys
from typing import Annotated

import typer

from load_doctor.cli import commands
from load_doctor.tools.domain.errors import DoctorError

FIRST = ("fix", "check", "explain", "plan", "chat", "run", "undo", "runs", "show")


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        typer.echo(f"load-doctor {version('load-doctor')}")
        raise typer.Exit


def _root(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Find out why an LLM will not load, repair it, and prove the repair."""


def build(only: str | None = None) -> typer.Typer:
    """The application. Naming the command that will run spares the import of the others."""
    app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
    app.callback()(_root)
    found = [module.name for module in pkgutil.iter_modules(commands.__path__)]
    found.sort(key=lambda name: FIRST.index(name) if name in FIRST else len(FIRST))
    for name in [only] if only in found else found:
        importlib.import_module(f"{commands.__name__}.{name}").register(app)
    return app


def _complain(message: str) -> int:
    from load_doctor.tools.secrets import printable

    typer.echo(f"doctor: {' '.join(printable(message).split())}", err=True)
    return 2


def main() -> None:
    # Leaving by an exception runs the clean-up that the default action would skip.
    for number in (signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(number) is signal.SIG_DFL:
            signal.signal(number, lambda received, _: sys.exit(128 + received))
    # Large checkpoints make many small objects and no garbage, which the default would rescan.
    gc.set_threshold(100_000)
    # A log may hold characters that the locale cannot write.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    arguments = sys.argv[1:] or ["--help"]
    try:
        code = build(arguments[0])(arguments, prog_name="doctor", standalone_mode=False)
    except DoctorError as error:
        code = _complain(str(error))
    except typer.TyperException as error:
        code = _complain(error.format_message())
    except (typer.Abort, KeyboardInterrupt):
        code = 130
    except OSError as error:
        code = _complain(str(error))
    # Spares the collector a last walk through every imported module.
    gc.freeze()
    sys.exit(code if isinstance(code, int) else 0)
