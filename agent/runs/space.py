"""The disk space that runs hold, and the part of it that nothing uses."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from load_doctor.agent.runs.record import STATE, Run, all_runs
from load_doctor.tools import units
from load_doctor.tools.apply import folders
from load_doctor.tools.apply.journal import place_of
from load_doctor.tools.apply.undo import PutBack, RemoveFolder, RestorePackages
from load_doctor.tools.domain.errors import DoctorError
from load_doctor.tools.host.processes import naming


def held(runs: list[Run]) -> dict[str, int]:
    """Bytes for each run. An overlay that several use counts for the oldest."""
    seen: set[Path] = set()
    sizes = {}
    for run in reversed(runs):
        paths = [path for path in _paths(run) if not seen & {path, *path.parents}]
        outermost = [path for path in paths if not set(paths) & set(path.parents)]
        sizes[run.name] = sum(map(folders.space, outermost))
        seen.update(outermost)
    return sizes


def _paths(run: Run) -> Iterator[Path]:
    yield run.folder
    with suppress(DoctorError):
        for undo in (entry.undo for entry in run.journal.entries):
            if isinstance(undo, RemoveFolder):
                yield Path(undo.path)
            elif isinstance(undo, PutBack):
                yield Path(undo.aside)
            elif isinstance(undo, RestorePackages):
                yield Path(str(undo.moves["kept"]))


def prune() -> Iterator[str]:
    """Remove unused overlays and the graph state of finished runs, and say what was done."""
    runs = all_runs()
    before = sum(held(runs).values())
    for run in runs:
        try:
            with run.locked():
                yield from (f"{run.name}: {line}" for line in _prune(run, runs))
        except DoctorError as error:
            yield f"{run.name}: kept, as {str(error).removeprefix('nothing was undone: ')}"
    yield f"Freed {units.size(max(0, before - sum(held(runs).values())))}."


def _saved_scripts(run: Run) -> Iterator[Path]:
    with suppress(DoctorError):
        yield from (run.folder / edit.saved for edit in run.journal.ledger.edits)


def _prune(run: Run, runs: list[Run]) -> list[str]:
    record, ledger = run.record, run.journal.ledger
    for path in run.folder.glob(f"{STATE}*") if record.result else ():
        path.unlink()
    places = {place_of(Path(folder.path)) for folder in ledger.folders}
    if not places:
        return []
    scripts = [Path(edit.path) for edit in ledger.edits]
    # A command that was only printed, or a script that was moved, may be in use anywhere.
    if record.result and not (scripts and all(map(Path.is_file, scripts))):
        return []
    # Undoing a later run brings back the script that it saved.
    saved = [path for other in runs for path in _saved_scripts(other)]
    texts = [path.read_text(errors="replace") for path in (*scripts, *saved) if path.is_file()]
    results = [other.record.result for other in runs if other.status in ("fixed", "healthy")]
    texts += [" ".join(result.command) for result in results if result]
    if any(place in text for place in places for text in texts) or naming(places):
        return []
    return run.journal.undo(lambda entry: isinstance(entry.undo, RemoveFolder), force="nothing")
