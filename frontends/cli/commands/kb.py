"""`doctor kb`: search the knowledge base, and add cases and solved issues to it."""

from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated

import typer

from load_doctor.tools.domain.errors import DoctorError


def register(app: typer.Typer) -> None:
    kb = typer.Typer(help="Search and extend the knowledge base.")
    for command in (search, add, sync):
        kb.command()(command)
    app.add_typer(kb, name="kb")


def _notice(line: str) -> None:
    typer.echo(line, err=True)


def search(
    text: Annotated[list[str], typer.Argument(help="An error or a few words; - reads stdin.")],
    limit: Annotated[int, typer.Option(min=1, help="The most results to show.")] = 5,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
) -> None:
    """Find cases, solved issues and verified repairs. Exits 1 if there are none."""
    import json

    from load_doctor.knowledge.matching.explain import explain_report
    from load_doctor.knowledge.recall.api import browse
    from load_doctor.tools.logs.read import read_file, read_text
    from load_doctor.tools.secrets import printable

    if not (query := " ".join(text).strip()):
        raise DoctorError("there is nothing to search for")
    report = read_file("-") if query == "-" else read_text(query)
    if error := report.error:
        query = str(error)
    elif query == "-":
        query = report.text
    codes = [f.code for f in explain_report(report).findings if f.confidence != "possible"]
    found = browse(query, codes=codes, limit=limit, notice=_notice)
    if as_json:
        typer.echo(json.dumps({"schema": 1, "similar": [item.model_dump() for item in found]}))
    else:
        for item in found:
            lines = [
                " ".join(printable(t).split()) for t in (item.title, item.summary, item.url) if t
            ]
            typer.echo(f"{item.score:.2f}  {item.source:<6}  " + f"\n{'':14}".join(lines))
    if not found:
        _notice("Nothing in the knowledge base resembles that.")
        raise typer.Exit(1)


def add(
    files: Annotated[
        list[Path] | None, typer.Argument(help="Case files. Each name becomes a finding's code.")
    ] = None,
    replace: Annotated[
        bool, typer.Option("--replace", help="Replace a case of that code.")
    ] = False,
    template: Annotated[bool, typer.Option("--template", help="Print a case to edit.")] = False,
) -> None:
    """Teach the doctor a failure of your own."""
    from load_doctor.knowledge.recall import embedder, entry, index, team, vectors

    if template:
        typer.echo(team.TEMPLATE, nl=False)
        return
    if not files:
        raise DoctorError("name a case file; `doctor kb add --template` prints one to edit")
    for file in files:
        code, case = team.add_case(file, replace=replace)
        try:
            shared = index.share(entry.of_case(code, case))
        except (embedder.NoModel, vectors.StoreError) as error:
            raise DoctorError(f"{code} is added here, but not shared: {error}") from error
        typer.echo(f"Added {code}{' and shared it with the team' if shared else ''}.")


def _sync_releases() -> None:
    from load_doctor.tools.releases import extract
    from load_doctor.tools.releases.history import history

    skipped = []
    for package in extract.packages():
        added, unread = extract.sync(package, _notice)
        skipped += [f"{package} {version}" for version in unread]
        typer.echo(f"{package}: {len(added)} added, known up to {history(package).newest}.")
    if skipped:
        raise DoctorError(f"these releases could not be read: {', '.join(skipped)}")


def sync(
    repository: Annotated[str | None, typer.Argument(metavar="[OWNER/REPO]")] = None,
    since: Annotated[
        datetime | None,
        typer.Option(
            formats=["%Y-%m-%d"], help="Start at this date, not where the last sync ended."
        ),
    ] = None,
    wait: Annotated[bool, typer.Option(help="Wait when GitHub's rate limit is used up.")] = True,
) -> None:
    """Add the engines' new releases from pip's index, or index a tracker's solved issues.

    For a tracker, it reads GITHUB_TOKEN and GITHUB_API_URL.
    """
    if repository is None:
        _sync_releases()
        return
    import time

    from rich import progress
    from rich.console import Console

    from load_doctor.knowledge.recall import github, vectors
    from load_doctor.knowledge.recall.sync import Sync, Tally

    name = github.repository_name(repository)
    hint = "" if github.token() else " (GITHUB_TOKEN raises the limit)"
    console = Console(stderr=True, markup=False, highlight=False, soft_wrap=True)
    columns = (progress.TextColumn(name), progress.BarColumn(), progress.MofNCompleteColumn())
    bar = progress.Progress(*columns, progress.TimeElapsedColumn(), console=console)
    task = bar.add_task(name, total=None)

    def pause(seconds: float) -> None:
        if not wait:
            raise DoctorError(f"{github.RateLimited(seconds)}{hint}; sync again to go on")
        console.print(f"Waiting {seconds:.0f} s for GitHub's rate limit{hint}.")
        time.sleep(seconds)

    def advance(tally: Tally) -> None:
        bar.update(task, completed=tally.read, total=tally.read + tally.ahead)
        if not bar.live.is_started:
            bar.start()

    with github.Api(github.token(), pause) as api:
        job = Sync(api, name, console.print)
        try:
            job.run(advance, github.timestamp(since.replace(tzinfo=UTC)) if since else None)
        except (github.GitHubError, vectors.StoreError) as error:
            kept = f"; {job.tally.indexed} issues are kept, sync again to go on"
            raise DoctorError(f"{error}{kept if job.tally.indexed else ''}") from error
        finally:
            if bar.live.is_started:
                bar.stop()
    dropped = f", {job.tally.dropped} no longer solved" if job.tally.dropped else ""
    typer.echo(f"{name}: indexed {job.tally.indexed} solved issues{dropped}.")
