"""What to send when a report does not show the cause, and how to get it."""

from load_doctor.tools.domain.report import Report
from load_doctor.tools.engines.catalog import profile_named
from load_doctor.tools.engines.profile import FROM_A_CONTAINER

_ANY_LINES = "Send the first error or traceback above this one, down to the exception that ends it."
_ANY_CAPTURE = (
    f"To get the whole log: add `2>&1 | tee engine.log` to the command; {FROM_A_CONTAINER}."
)


def for_wrapper(report: Report) -> list[str]:
    if engine := profile_named(report.engine):
        return [engine.logs.cause_lines, engine.logs.capture or _ANY_CAPTURE]
    return [_ANY_LINES, _ANY_CAPTURE]


def for_hang(report: Report) -> list[str]:
    """For a log that stops without an error."""
    engine = profile_named(report.engine)
    native = engine and engine.compiled
    dump = "gdb -p PID -batch -ex 'thread apply all bt'" if native else "py-spy dump --pid PID"
    return [
        "The log shows no error. If the process ended, send its last 50 lines and its exit code.",
        f"If it still runs, send where each of its processes waits (`{dump}`), and with several"
        " GPUs the log of a start with NCCL_DEBUG=INFO.",
    ]


def for_unknown(report: Report) -> list[str]:
    """Asks for the facts that the report omits."""
    if report.error is None and report.engine:
        return for_hang(report)
    wanted = {
        "the whole log from the engine's start": not (report.error and report.error.frames),
        "the command": not report.command,
        "the engine's name and version": not report.version,
        "the GPUs (`nvidia-smi`)": not report.gpus,
    }
    missing = [what for what, absent in wanted.items() if absent]
    send = [f"Send {', '.join(missing)}."] if missing else []
    return [*send, "On the machine that has the model, run `doctor check -- COMMAND`."]
