"""Discovers the subcommands of `doctor`."""

import importlib
import pkgutil
from typing import Annotated

import typer

from load_doctor.cli import commands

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
