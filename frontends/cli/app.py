"""The `doctor` command: discovers the subcommands and prints errors as one line."""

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
    """Build the application. Given a subcommand's name, only that module is imported."""
    app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
    app.callback()(_root)
    found = [module.name for module in pkgutil.iter_modules(commands.__path__)]
    found.sort(key=lambda name: FIRST.index(name) if name in FIRST else len(FIRST))
    for name in [only] if only in found else found:
        module = importlib.import_module(f"{commands.__name__}.{name}")
        if hasattr(module, "register"):
            module.register(app)
        else:
            app.command()(getattr(module, name))
    return app


def _complain(message: str) -> int:
    from load_doctor.tools.secrets import printable

    typer.echo(f"doctor: {' '.join(printable(message).split())}", err=True)
    return 2


def main() -> None:
    # Exit through an exception so that clean-up runs; the default signal action skips it.
    for number in (signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(number) is signal.SIG_DFL:
            signal.signal(number, lambda received, _: sys.exit(128 + received))
    # Collect garbage less often: large checkpoints create many small, long-lived objects.
    gc.set_threshold(500_000)
    # A log may contain characters that the locale's encoding lacks.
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
    # Skip the garbage collector's final pass over all imported modules at exit.
    gc.freeze()
    sys.exit(code if isinstance(code, int) else 0)
