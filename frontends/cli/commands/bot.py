"""`doctor bot`: answer GitHub issues, from a workflow or as a server."""

import logging
import os
import socket
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from load_doctor.tools.domain.errors import DoctorError
from load_doctor.tools.secrets import printable

if TYPE_CHECKING:
    from load_doctor.github.settings import Settings

SettingsFile = Annotated[
    Path | None,
    typer.Option("--settings", help="Use this file, not the repository's .github/doctor.yml."),
]


def register(app: typer.Typer) -> None:
    bot = typer.Typer(help="Answer load failures in GitHub issues.")
    for command in (run, serve, replay):
        bot.command()(command)
    app.add_typer(bot, name="bot")


def _notice(line: str) -> None:
    typer.echo(" ".join(printable(line).split()), err=True)


def _local_settings(path: Path | None) -> "Settings | None":
    from load_doctor.github.settings import parse_settings

    return parse_settings(path.read_bytes(), str(path)) if path else None


def run(
    event_file: Annotated[
        typer.FileBinaryRead,
        typer.Option("--event", envvar="GITHUB_EVENT_PATH", help="The event's JSON payload."),
    ],
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Print the comment. Uses no token and no network.")
    ] = False,
    settings_file: SettingsFile = None,
) -> None:
    """Handle one event, as the GitHub Action does. Reads GITHUB_TOKEN and GITHUB_API_URL."""
    from load_doctor.github.attend import attend_patiently
    from load_doctor.github.event import MAX_BYTES, parse_event
    from load_doctor.github.reply import Silence, reply_to
    from load_doctor.github.settings import PATH, Settings
    from load_doctor.github.tracker import Tracker
    from load_doctor.knowledge.recall import github

    event = parse_event(event_file.read(MAX_BYTES + 1))
    if not (thread := event.thread()):
        return _notice("silent: the event brings no report")
    if dry_run:
        os.environ["HF_HUB_OFFLINE"] = "1"
        checked_out = Path(PATH) if Path(PATH).is_file() else None
        settings = _local_settings(settings_file or checked_out) or Settings()
        reply = reply_to(thread, settings, online=False)
        if isinstance(reply, Silence):
            return _notice(f"silent: {reply.reason}")
        return typer.echo(reply.body)

    repository = event.repository.full_name or os.environ.get("GITHUB_REPOSITORY")
    if not (repository and thread.issue.number):
        raise DoctorError("the event lacks repository.full_name or issue.number")
    if not github.token():
        raise DoctorError("set GITHUB_TOKEN, or pass --dry-run")
    with github.Api(github.token(), github.wait_briefly) as api:
        tracker = Tracker(api, github.repository_name(repository))
        settings = _local_settings(settings_file) or tracker.settings()
        return _notice(str(attend_patiently(tracker, thread.issue.number, settings, event.caller)))


def serve(
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=1, max=65535)] = 8080,
    redis: Annotated[
        str | None,
        typer.Option(envvar="DOCTOR_REDIS_URL", help="Keep the queue in Redis, not in SQLite."),
    ] = None,
    workers: Annotated[int, typer.Option(min=0, help="Worker threads in this process.")] = 2,
    lease: Annotated[
        float, typer.Option(min=1, help="Seconds until a dead worker's issue goes to another.")
    ] = 120,
) -> None:
    """Receive webhooks. Reads GITHUB_WEBHOOK_SECRET, and a token or an app's id and key."""
    try:
        import uvicorn

        from load_doctor.github import credentials, server, storage, visits
    except ModuleNotFoundError as error:
        hint = "in a clone of load-doctor, run: pipx install --force '.[bot]'"
        raise DoctorError(f"{error.name} is missing; {hint}") from error

    if not (secret := os.environ.get("GITHUB_WEBHOOK_SECRET")):
        raise DoctorError("set GITHUB_WEBHOOK_SECRET to the secret of the webhook")
    connect = credentials.from_environment()
    queue = visits.Visits(storage.open_queue(redis, lease), connect)
    config = uvicorn.Config(server.build_app(queue, secret), access_log=False, log_config=None)
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    # Bind before starting workers, so that a port in use gives a one-line error.
    with socket.create_server((host, port), family=family) as listener, queue.working(workers):
        _log_masked()
        _notice(f"Listening on {host}:{port}; deliveries go to /webhook.")
        uvicorn.Server(config).run([listener])


def _log_masked() -> None:
    class Masking(logging.Formatter):
        def format(self, record: logging.LogRecord) -> str:
            return printable(super().format(record))

    handler = logging.StreamHandler()
    handler.setFormatter(Masking("%(asctime)s %(message)s"))
    logging.basicConfig(handlers=[handler], force=True)
    for name, level in (("load_doctor", "INFO"), ("huey", "ERROR")):
        logging.getLogger(name).setLevel(level)


def replay(
    repository: Annotated[str, typer.Argument(metavar="OWNER/REPO")],
    limit: Annotated[int, typer.Option(min=1, help="How many recent issues to read.")] = 20,
    settings_file: SettingsFile = None,
) -> None:
    """Show what the bot would have said on recent issues. Posts nothing."""
    from load_doctor.github.reply import Silence, reply_to
    from load_doctor.github.thread import Thread
    from load_doctor.github.tracker import Tracker
    from load_doctor.knowledge.recall import github

    read = answered = 0
    with github.Api(github.token(), github.wait_briefly) as api:
        tracker = Tracker(api, github.repository_name(repository))
        settings = _local_settings(settings_file) or tracker.settings()
        for issue in tracker.recent_issues(limit):
            as_opened = issue.model_copy(update={"state": "open", "locked": False})
            thread = Thread(as_opened, tracker.comments(issue.number))
            reply = reply_to(thread, settings, online=True)
            said = f"silent: {reply.reason}" if isinstance(reply, Silence) else reply.body
            title = " ".join((issue.title or "").split())
            typer.echo(printable(f"=== #{issue.number} {title}\n{said}\n"))
            read += 1
            answered += not isinstance(reply, Silence)
    typer.echo(f"It would have commented on {answered} of {read} issues.")
