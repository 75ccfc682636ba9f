"""The processes on this machine that use a path."""

from collections.abc import Collection


def naming(paths: Collection[str]) -> str | None:
    """A process with one of these paths in its command, other than the doctor and its shell."""
    if not paths:
        return None
    import psutil

    me = psutil.Process()
    own = {process.pid for process in (me, *me.parents())}
    for process in psutil.process_iter(["name", "cmdline"]):
        command = " ".join(process.info["cmdline"] or [])
        if process.pid not in own and any(path in command for path in paths):
            return f"process {process.pid} ({process.info['name']})"
    return None
