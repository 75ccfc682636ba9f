"""`doctor eval`."""

import json
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from load_doctor.cli.output import Json, notice
from load_doctor.cli.progress import Progress
from load_doctor.tools import home
from load_doctor.tools.domain.errors import DoctorError
from load_doctor.tools.secrets import printable

if TYPE_CHECKING:
    from load_doctor.evals.runner import Job


def register(app: typer.Typer) -> None:
    app.command("eval")(evaluate)


def evaluate(
    file: Annotated[
        Path | None,
        typer.Argument(
            help="For the suite `reports`: labelled reports, one JSON object to a line."
        ),
    ] = None,
    suite: Annotated[
        str | None,
        typer.Option(metavar="documented|faults|blind-N|gpu|reports", help="The suite to run."),
    ] = None,
    case: Annotated[
        list[str] | None, typer.Option(metavar="ID", help="Only this case; * matches any text.")
    ] = None,
    method: Annotated[
        str, typer.Option(metavar="NAME", help="The doctor, a baseline or an ablation.")
    ] = "doctor",
    model: Annotated[
        str | None, typer.Option(metavar="NAME", help="The language model, at OPENAI_BASE_URL.")
    ] = None,
    shard: Annotated[str, typer.Option(metavar="1/4", help="Run this share of the cases.")] = "1/1",
    engines: Annotated[
        Path | None, typer.Option(metavar="FOLDER", help="Where `make engines` put the engines.")
    ] = None,
    out: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="The results file. The report and logs go beside it."),
    ] = None,
    resume: Annotated[
        bool, typer.Option("--resume", help="Keep the cases that the results file has judged.")
    ] = False,
    compare: Annotated[
        tuple[Path, Path] | None,
        typer.Option(metavar="OLD NEW", help="Show how two results files differ, and run nothing."),
    ] = None,
    as_json: Json = False,
) -> int:
    """Measure the fix rate on real engines, beside baselines."""
    if compare:
        return _compare(*compare, as_json)
    if suite == "reports":
        if case or model or (method, shard) != ("doctor", "1/1"):
            raise DoctorError("the suite reports takes no --case, --method, --model or --shard")
        return _reports(file, as_json)
    from load_doctor.evals.case import load_suite, select, suites

    if suite is None or suite not in suites():
        raise DoctorError(f"give --suite {', '.join(suites())} or reports")
    if file:
        raise DoctorError(f"only the suite reports reads a file, and {file} was given")

    from load_doctor.evals.engines import default_folder
    from load_doctor.evals.methods import check_method
    from load_doctor.evals.runner import Job

    check_method(method, model)
    out = (out or home.home() / "evals" / "results.json").absolute()
    if out.suffix != ".json":
        raise DoctorError(f"--out must end in .json, and {out.name} does not")
    folder, logs = (engines or default_folder()).absolute(), out.with_name(f"{out.stem}-logs")
    jobs = [
        Job(case=each, engines=folder, logs=logs / suite / each.id, method=method, model=model)
        for each in select(load_suite(suite), case or ["*"], *_shard(shard))
    ]
    return _run(jobs, out, resume, as_json)


def _shard(text: str) -> tuple[int, int]:
    match = re.fullmatch(r"(\d{1,6})/(\d{1,6})", text)
    if not match or not 1 <= int(match[1]) <= int(match[2]):
        raise DoctorError(f"--shard takes a share such as 1/4, not {text!r}")
    return int(match[1]), int(match[2])


def _run(jobs: Sequence["Job"], out: Path, resume: bool, as_json: bool) -> int:
    from load_doctor.evals import results
    from load_doctor.evals.figures import figures_of
    from load_doctor.evals.suite import run_jobs
    from load_doctor.render import evals as render

    progress, records = Progress(), []
    try:
        for record in run_jobs(jobs, out, resume, progress.progress):
            records.append(record)
            why = f" ({record.detail})" if record.detail else ""
            progress.notice(f"{record.id}: {render.verdict(record)}{why}")
    finally:
        progress.clear()
    everything, figures = results.stored(out), figures_of(records)
    home.write_text(out.with_suffix(".svg"), render.chart(everything))
    home.write_text(out.with_suffix(".md"), render.report(everything, f"{out.stem}.svg"))
    if as_json:
        shown = results.Results(cases=records).model_dump(mode="json")
        typer.echo(json.dumps(shown | {"figures": figures.model_dump(mode="json")}))
    else:
        _print(render.headline(figures))
    notice(f"The report is in {out.with_suffix('.md')}.")
    return int(bool(figures.false_claims or figures.skipped or any(r.harmed for r in records)))


def _reports(file: Path | None, as_json: bool) -> int:
    from load_doctor.evals.figures import Rate
    from load_doctor.evals.reports import SAMPLE, score_file

    score = score_file(file or SAMPLE)
    if as_json:
        shown = score.model_dump(mode="json")
        typer.echo(
            json.dumps({"format": 1, "cases": shown["outcomes"], "figures": shown["figures"]})
        )
    else:
        _print((f.name, Rate(count=f.count, total=f.total).with_interval()) for f in score.figures)
    return 0


def _compare(old: Path, new: Path, as_json: bool) -> int:
    from load_doctor.evals.figures import paired
    from load_doctor.evals.results import read_results
    from load_doctor.render.evals import verdict

    pairs = paired(read_results(old).cases, read_results(new).cases)
    if not pairs:
        raise DoctorError(f"{old} and {new} have no case in common")
    changed = [(a, b) for a, b in pairs if verdict(a) != verdict(b)]
    if as_json:
        rows = [
            {"id": b.id, "method": b.label, "old": a.outcome, "new": b.outcome} for a, b in changed
        ]
        typer.echo(json.dumps({"format": 1, "compared": len(pairs), "changed": rows}))
    else:
        before, after = (sum(pair[side].right for pair in pairs) for side in (0, 1))
        lines = [(f"{b.id} ({b.label})", f"{verdict(a)} -> {verdict(b)}") for a, b in changed]
        _print([*lines, (f"right, of {len(pairs)} in both", f"{before} -> {after}")])
    return int(any(a.right and not b.right for a, b in pairs))


def _print(rows: Iterable[tuple[str, str]]) -> None:
    for name, value in rows:
        typer.echo(printable(f"{name:<40} {value}"))
