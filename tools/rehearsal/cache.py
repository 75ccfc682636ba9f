"""Results of earlier rehearsals, so that a check that starts no worker can use them."""

import re
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from load_doctor.tools import home
from load_doctor.tools.domain.rehearsal import Rehearsal
from load_doctor.tools.rehearsal.launch import Launch, digest

KEPT_MODELS = 200
KEPT_RESULTS = 8
# With tied embeddings, either of these can stand in for the other.
_TIED = r"lm_head|embed|wte"


class Entry(BaseModel):
    """For one engine build, command and config."""

    format: Literal[1] = 1
    sources: dict[str, int] = {}
    """The engine's files that the results depend on, with their modification times."""
    results: dict[str, Rehearsal] = {}
    """By the digest of the checkpoint's tensors."""
    complete: dict[str, tuple[int, ...]] = {}
    """The tensors that were read from a checkpoint that passed."""


def _folder(launch: Launch) -> Path:
    return home.cache() / "rehearsals" / launch.call.engine.name


@cache
def _own_code() -> list[int]:
    tools = Path(__file__).parents[1]
    files = [*tools.glob("rehearsal*/*.py"), *tools.glob("engines/*/rehearsal*.py")]
    return [file.stat().st_mtime_ns for file in sorted(files)]


def _path(launch: Launch) -> Path:
    return _folder(launch) / f"{digest(launch.command_key, _own_code())}-{launch.model_key}.json"


def _read(launch: Launch) -> Entry:
    with suppress(OSError, ValueError):
        # Most commands were never rehearsed, and then the checkpoint need not be hashed.
        if any(_folder(launch).glob(f"{digest(launch.command_key, _own_code())}-*")):
            entry = Entry.model_validate_json(_path(launch).read_bytes())
            if all(Path(file).stat().st_mtime_ns == at for file, at in entry.sources.items()):
                return entry
    return Entry()


def recall(launch: Launch) -> Rehearsal | None:
    entry = _read(launch)
    if not entry.results:
        return None
    return entry.results.get(launch.tensors_key) or _subset(entry, launch)


def _subset(entry: Entry, launch: Launch) -> Rehearsal | None:
    """A checkpoint that has only some of the tensors of one that passed lacks the others."""
    passed = next((result for result in entry.results.values() if result.passed), None)
    stored = {name: shape for name, _, shape in launch.tensors}
    if not passed or not stored or launch.checkpoint.format == "gguf":
        return None
    if any(entry.complete.get(n) != s for n, s in stored.items() if n not in passed.ignored):
        return None
    missing = {name: shape for name, shape in entry.complete.items() if name not in stored}
    # A loader may read a tensor that it can do without, such as a scale with a default.
    if any(not name.endswith(".weight") or re.search(_TIED, name) for name in missing):
        return None
    ignored = tuple(name for name in passed.ignored if name in stored)
    return passed.model_copy(update={"missing": missing, "ignored": ignored})


def remember(launch: Launch, result: Rehearsal, sources: list[str]) -> None:
    if not _is_repeatable(launch, result):
        return
    entry = _read(launch)
    if result.passed:
        ignored = set(result.ignored)
        entry.complete = {name: shape for name, _, shape in launch.tensors if name not in ignored}
        entry.results = {key: old for key, old in entry.results.items() if not old.passed}
    entry.results = dict([*entry.results.items(), (launch.tensors_key, result)][-KEPT_RESULTS:])
    raised_in = (frame.file for frame in (result.refusal.frames if result.refusal else ()))
    with suppress(OSError):
        for file in filter(None, (*map(Path, sources), *map(launch.environment.source, raised_in))):
            entry.sources[str(file)] = file.stat().st_mtime_ns
        home.write_text(_path(launch), entry.model_dump_json())
        files = sorted(_folder(launch).glob("*.json"), key=lambda file: file.stat().st_mtime)
        for file in files[:-KEPT_MODELS]:
            file.unlink()


def forget(launch: Launch) -> None:
    with suppress(OSError):
        _path(launch).unlink()


def _is_repeatable(launch: Launch, result: Rehearsal) -> bool:
    """An early refusal may be about something outside the key: another model, or the GPUs."""
    if result.refusal is None or result.refusal.stage == "tensors":
        return "tensors" in result.checked
    others = [a for a in launch.call.arguments if a != launch.call.argument("model")]
    names_more = any(re.search(r"[/{]|\.\w{3,5}$", value) for a in others for value in a.values)
    about_devices = re.search(r"(?i)gpu|device|cuda|memory", result.refusal.message)
    return result.refusal.stage in ("config", "model") and not names_more and not about_devices
