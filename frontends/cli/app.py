"""The `doctor` command: runs a subcommand and prints errors as one line."""

import gc
import io
import signal
import sys

from load_doctor.tools.domain.errors import DoctorError


def _complain(message: str) -> int:
    import typer

    from load_doctor.tools.secrets import printable

    typer.echo(f"doctor: {' '.join(printable(message).split())}", err=True)
    return 2


def main() -> None:
    # Exit through an exception so that clean-up runs; the default signal action skips it.
    for number in (signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(number) is signal.SIG_DFL:
            signal.signal(number, lambda received, _: sys.exit(128 + received))
    # Collect garbage less often: imports and large checkpoints create many long-lived objects.
    gc.set_threshold(500_000)
    import typer

    from load_doctor.cli.subcommands import build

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
