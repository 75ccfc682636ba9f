"""What to send when a report does not show the cause, and how to get it."""

from load_doctor.tools.domain.report import Report

_LINES = {
    "vllm": "Send the lines above this error that begin with (EngineCore or (Worker, from the first"
    " ERROR or Traceback to the exception that ends it. The cause is printed there, often 100"
    " lines or more before the end.",
    "sglang": "Send the first traceback, from 'Scheduler hit an exception' to the exception that"
    " ends it, and from every node if there are several.",
    "llama.cpp": "Send the 30 lines above 'failed to load model', above all the one with 'error"
    " loading model:' or the first with 'failed'.",
    "ollama": "Send the server's log from 'starting llama server' or 'starting runner' to the"
    " first error. The client prints only that the runner ended.",
    "tgi": "Send the lines after 'Shard complete standard error output', down to the exception"
    " that ends the first traceback.",
    "tensorrt-llm": "Send the first lines marked [E] or [ERROR] and the traceback with them, from"
    " every rank.",
}
_ANY_LINES = "Send the first error or traceback above this one, down to the exception that ends it."
_CONTAINER = (
    "from a container, `docker logs NAME > engine.log 2>&1` or `kubectl logs --previous POD`"
)
_CAPTURE = {
    "vllm": "To get them: `VLLM_LOGGING_LEVEL=DEBUG vllm serve ... 2>&1 | tee engine.log`;"
    f" {_CONTAINER}. A notebook hides the workers' output, so run it in a terminal.",
    "sglang": "To get them: `python -m sglang.launch_server ... --log-level debug 2>&1 | tee"
    f" engine.log`; {_CONTAINER}.",
    "llama.cpp": "To get them: `llama-server ... --verbose 2>&1 | tee engine.log`; from Python,"
    " `Llama(..., verbose=True)` in a terminal.",
    "ollama": "To get it: `journalctl -u ollama --no-pager > engine.log` on Linux,"
    r" ~/.ollama/logs/server.log on macOS, %LOCALAPPDATA%\Ollama\server.log on Windows, or"
    " `docker logs NAME > engine.log 2>&1`.",
    "tensorrt-llm": "To get them: `TLLM_LOG_LEVEL=DEBUG trtllm-serve ... 2>&1 | tee engine.log`.",
}
_ANY_CAPTURE = f"To get the whole log: add `2>&1 | tee engine.log` to the command; {_CONTAINER}."


def for_wrapper(report: Report) -> list[str]:
    engine = report.engine or ""
    return [_LINES.get(engine, _ANY_LINES), _CAPTURE.get(engine, _ANY_CAPTURE)]


def for_hang(report: Report) -> list[str]:
    """For a log that stops without an error."""
    native = report.engine in {"llama.cpp", "ollama"}
    dump = "gdb -p PID -batch -ex 'thread apply all bt'" if native else "py-spy dump --pid PID"
    return [
        "The log shows no error. If the process ended, send its last 50 lines and its exit code.",
        f"If it still runs, send where each of its processes waits (`{dump}`), and with several"
        " GPUs the log of a start with NCCL_DEBUG=INFO.",
    ]


def for_unknown(report: Report) -> list[str]:
    """Asks for the facts that the report omits."""
    wanted = {
        "the whole log from the engine's start": not (report.error and report.error.frames),
        "the command": not report.command,
        "the engine's name and version": not report.version,
        "the GPUs (`nvidia-smi`)": not report.gpus,
    }
    missing = [what for what, absent in wanted.items() if absent]
    send = [f"Send {', '.join(missing)}."] if missing else []
    return [*send, "On the machine that has the model, run `doctor check -- COMMAND`."]
