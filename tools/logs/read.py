"""From a log, an issue or an environment dump to a `Report`."""

from collections.abc import Iterable

from load_doctor.tools.domain.command import Command
from load_doctor.tools.domain.errors import DoctorError
from load_doctor.tools.domain.report import Kind, Report, RootError
from load_doctor.tools.logs import prose, settings, stated
from load_doctor.tools.logs.errors import FoundError, Rank, choose_root, find_errors, is_harmless
from load_doctor.tools.logs.excerpt import excerpt
from load_doctor.tools.logs.lines import Line, read_lines
from load_doctor.tools.logs.source import label, pieces
from load_doctor.tools.logs.stage import is_ready, stage_of, topic_of
from load_doctor.tools.logs.wordings import CRASHED, TITLE

_MOST_ERRORS = 12


def read_file(source: str) -> Report:
    """Read a path, or standard input for `-`."""
    report = _read(excerpt(pieces(source)))
    if not report.text:
        raise DoctorError(f"{label(source)} is empty")
    return report


def read_text(text: str) -> Report:
    return _read(excerpt([text]))


def with_launch(report: Report, command: Command, engine: str, version: str | None) -> Report:
    """For a caller that knows the launch better than its log shows it."""
    launch = {
        "engine": engine,
        "version": version or report.version,
        "command": command.argv,
        "options": settings.options_of(command.argv, ""),
        "variables": {k: v for k, v in command.environ().items() if settings.is_tuning(k)},
    }
    return report.model_copy(update=launch)


def _read(raw: str) -> Report:
    lines = read_lines(raw)
    found = find_errors(lines)
    _mark_survived(lines, found)
    sentences = prose.prose_of(lines)
    # A title that tells of the error yields to the error itself.
    logged_only = [f for f in found if not prose.narrates(f.error, sentences)]
    direct = [f for f in logged_only if f.rank <= Rank.NATIVE]
    titled = bool(lines) and bool(TITLE.match(lines[0].text) or CRASHED.search(lines[0].text[:256]))
    below_title = [f for f in direct if f.first or not titled]
    root = choose_root(below_title) or choose_root(direct) or choose_root(found)
    text = "\n".join(line.text for line in lines)

    # A prefix names the module that logged the line, which tells the engine and the stage.
    logged = [line.prefix + line.text for line in lines]
    whole = "\n".join(logged)
    before = "\n".join(logged[: root.last + 1]) if root else whole
    engine = stated.engine_of(whole)
    stage = stage_of(before, whole, root.error.frames if root else [], engine)
    # Words such as "cannot" and "failed" also occur in complaints about speed or quality.
    vague = root and root.rank == Rank.VAGUE and lines[root.first].level != "error"
    if (
        root
        and vague
        and not root.error.frames
        and topic_of(text, sentences, stage, has_error=False)
    ):
        root = None
    topic = topic_of(text, sentences, stage, has_error=root is not None)
    kind: Kind = "failure"
    if root is None and topic:
        kind = "no-failure"
    elif root and root.rank >= Rank.FOLLOW_ON:
        kind = "wrapper-only"

    rest = [f for f in found if root and str(f.error) != str(root.error)]
    causes = [f for f in rest if f.rank <= Rank.SIGNAL]
    command = stated.command_of(text)
    version, worked_in = stated.version_of(engine, text), prose.working_release(sentences)
    if version == worked_in:
        # Without a banner, the first version in the text may be the one that still worked.
        version = prose.failing_release(sentences) or version
    gpus = stated.gpus_of(text)
    return Report(
        engine=engine,
        version=version,
        command=command,
        model=stated.model_of(command, text),
        gpus=gpus,
        packages=stated.packages_of(text),
        error=root.error if root else None,
        kind=kind,
        text=text,
        chained=_distinct(f for f in causes if root and f.chain == root.chain >= 0),
        others=_distinct(f for f in causes if root and not f.chain == root.chain >= 0),
        echoes=_distinct(f for f in rest if f.rank in {Rank.FOLLOW_ON, Rank.WRAPPER}),
        warnings=_warnings(lines, found),
        stage=stage,
        topic=topic,
        options=settings.options_of(command, text),
        variables=settings.variables_of(text),
        platform=prose.platform_of(text, gpus),
        prose=sentences,
        worked_in=worked_in if worked_in != version else None,
        works_without=prose.works_without(sentences),
        tried=prose.tried_in_vain(sentences),
        claims_newest=prose.claims_newest(sentences, text),
    )


def _mark_survived(lines: list[Line], found: list[FoundError]) -> None:
    """Errors logged before the engine reported ready were not fatal."""
    if any(f.rank == Rank.WRAPPER for f in found):
        return
    ready = next((at for at, line in enumerate(lines) if is_ready(line.text)), -1)
    for f in found:
        if f.last < ready and f.rank in {Rank.NATIVE, Rank.MENTIONED, Rank.VAGUE}:
            f.rank = Rank.SURVIVED


def _distinct(found: Iterable[FoundError]) -> list[RootError]:
    return list({str(f.error)[:200]: f.error for f in found}.values())[:_MOST_ERRORS]


def _warnings(lines: list[Line], found: list[FoundError]) -> list[str]:
    def covered(errors: Iterable[FoundError]) -> set[str]:
        return {line.text for f in errors for line in lines[f.first : f.last + 1]}

    harmless = {line.text for line in lines if is_harmless(line)}
    harmless |= covered(f for f in found if f.rank == Rank.SURVIVED)
    return sorted(harmless - covered(f for f in found if f.rank <= Rank.NATIVE))
