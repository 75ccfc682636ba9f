"""Resolves a command's model argument to files, and suggests corrections for a wrong path."""

import difflib
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import islice
from pathlib import Path
from typing import Literal

from load_doctor.tools.checkpoint.files import CheckpointFile, Files
from load_doctor.tools.checkpoint.hub import REPO_ID, Hub, HubError, Refusal, RemoteFile
from load_doctor.tools.domain.command import Command

WEIGHT_SUFFIXES = (".safetensors", ".bin", ".gguf", ".pt", ".pth")
SEARCH_DEPTH = 4
SEARCH_FOLDERS = 2000


@dataclass(frozen=True)
class Source:
    reference: str
    hub: Hub
    root: Path | None = None
    """The folder on this machine, which for a Hub id is its snapshot in the cache."""
    file: str | None = None
    """Set when the reference is one file in `root`."""
    repo: str | None = None
    """Set when the reference is a Hub id."""
    revision: str | None = None
    files: Files = field(default_factory=dict)
    problem: Refusal | Literal["no-path", "unreadable", "opaque"] | None = None
    """`opaque` is a place that the engine may reach and the doctor cannot, such as s3://."""
    detail: str = ""


def locate(reference: str, command: Command, hub: Hub, revision: str | None) -> Source:
    path = command.path(reference)
    try:
        if reference and path.is_dir():
            return Source(reference, hub, path, files=list_folder(path))
        if reference and path.is_file():
            return Source(reference, hub, path.parent, path.name, files=list_folder(path.parent))
    except OSError as error:
        return Source(reference, hub, problem="unreadable", detail=error.strerror or str(error))
    modelscope = any(k.endswith("USE_MODELSCOPE") and v for k, v in command.environ().items())
    remote = re.match(r"(s3|gs|az|redis|hf)://", reference)
    if not reference or remote or re.fullmatch(r"[\w.-]+/[\w.-]+:\w+", reference):
        return Source(reference, hub, problem="opaque")
    if not REPO_ID.fullmatch(reference):
        return Source(reference, hub, problem="no-path")
    if modelscope:
        return Source(reference, hub, problem="opaque")
    return _on_hub(reference, hub, revision)


def _on_hub(repo: str, hub: Hub, revision: str | None) -> Source:
    snapshot = hub.snapshot(repo, revision)
    files = list_folder(snapshot) if snapshot else {}
    commit = snapshot.name if snapshot else revision
    try:
        # The engine downloads what the cache lacks, so those files count as present.
        for name, record in hub.listing(repo, commit).items():
            remote = RemoteFile(hub, repo, commit, name)
            files.setdefault(name, CheckpointFile(record.size or 0, remote=remote))
    except HubError as error:
        if not files:
            absent = Source(repo, hub, repo=repo, revision=revision)
            return replace(absent, problem=error.reason, detail=str(error))
    return Source(repo, hub, snapshot, repo=repo, revision=commit, files=files)


def other_cache(source: Source, command: Command) -> Path | None:
    """A Hub cache that holds the model, when the command's cache path is slightly wrong."""
    environ, cache = command.environ(), source.hub.cache
    old = [command.path(name) for name in [environ.get("TRANSFORMERS_CACHE")] if name]
    for folder in (cache.parent, cache / "hub", *old, Hub.of(environ).cache, Hub.of({}).cache):
        hub = replace(source.hub, cache=command.path(str(folder)))
        with suppress(OSError):
            snapshot = hub.snapshot(source.reference, source.revision)
            if source.repo and folder != cache and snapshot and is_checkpoint(snapshot):
                return hub.cache
    return None


def list_folder(folder: Path) -> dict[str, CheckpointFile]:
    """The files at the top of a folder. Dangling links are left out."""
    with os.scandir(folder) as entries:
        found = {
            e.name: CheckpointFile(e.stat().st_size, Path(e.path)) for e in entries if e.is_file()
        }
    return dict(sorted(found.items()))


def is_checkpoint(folder: Path) -> bool:
    with suppress(OSError):
        names = [path.name for path in folder.iterdir()]
        weights = any(n.endswith(WEIGHT_SUFFIXES) and n != "training_args.bin" for n in names)
        return weights and ("config.json" in names or "params.json" in names)
    return False


def nearby(source: Source, command: Command) -> list[str]:
    """What the user probably meant, best first. More than one means that it is not certain."""
    reference = source.reference
    cleaned = reference.strip().strip("\"'\u201c\u201d\u2018\u2019,").replace("\\", "/")
    if page := re.match(r"(?:https?://)?(?:huggingface\.co|hf\.co)/([\w.-]+/[\w.-]+)", cleaned):
        return [page[1]]
    path = command.path(os.path.expandvars(cleaned)).expanduser()
    if cleaned.startswith("~"):
        path = Path(cleaned).expanduser()
    for folders in _guesses(path, Path(command.cwd)):
        if found := [inner for folder in folders for inner in _inside(folder)]:
            base = Path(command.cwd)
            relative = not Path(cleaned).is_absolute()
            return [
                f"./{p.relative_to(base)}" if relative and p.is_relative_to(base) else str(p)
                for p in found
                if source.file or p != source.root
            ]
    if source.root is None:
        repos = source.hub.cached_repos()
        name = cleaned.removeprefix("./").rstrip("/").lower()
        return [r for r in repos if name in (r.lower(), r.lower().partition("/")[2])] or _alike(
            name, repos
        )
    return []


def _guesses(path: Path, cwd: Path) -> Iterator[list[Path]]:
    if path.is_file():
        yield [path.parent]
    elif path.is_dir():
        yield [path]
        if is_checkpoint(path.parent):
            yield [path.parent]
        if path.parent.name.startswith("models--"):
            yield [path.parent]
    else:
        yield respelt(path)
        doubled = path.parent.name == path.name or path.suffix in (".json", *WEIGHT_SUFFIXES)
        if doubled and is_checkpoint(path.parent):
            yield [path.parent]
        if path.parent.name == "snapshots":
            yield [path.parent.parent]
        yield [place / path.name for place in (cwd, cwd.parent) if is_checkpoint(place / path.name)]


def respelt(path: Path) -> list[Path]:
    if path.exists():
        return [path]
    found = []
    for parent in respelt(path.parent):
        with suppress(OSError):
            names = [child.name for child in islice(parent.iterdir(), SEARCH_FOLDERS)]
            found += [parent / name for name in _alike(path.name, names)]
    return found


def _alike(name: str, names: list[str]) -> list[str]:
    """Names that differ by a typo. Other digits or words mean another model."""

    def bare(text: str) -> str:
        return re.sub(r"[\W_]", "", text.lower())

    def is_typo(other: str) -> bool:
        edits = difflib.SequenceMatcher(None, bare(name), bare(other)).get_opcodes()
        cost = sum(max(b - a, d - c) for kind, a, b, c, d in edits if kind != "equal")
        same_digits = re.findall(r"\d", name) == re.findall(r"\d", other)
        return same_digits and cost <= min(2, len(bare(other)) // 2)

    return [n for n in names if bare(n) == bare(name)] or [n for n in names if is_typo(n)]


def _inside(folder: Path) -> list[Path]:
    """The shallowest checkpoints at or below a folder."""
    ref = folder.parent / "refs/main" if folder.name == "snapshots" else folder / "refs/main"
    if ref.is_file():
        current = ref.parent.parent / "snapshots" / ref.read_text().strip()
        if is_checkpoint(current):
            return [current]
    level = [folder]
    for _ in range(SEARCH_DEPTH + 1):
        if found := [path for path in level if is_checkpoint(path)]:
            return _latest_step(found)
        below = (child for path in level for child in _subfolders(path))
        level = list(islice(below, SEARCH_FOLDERS))
    return []


def _subfolders(folder: Path) -> list[Path]:
    with suppress(OSError):
        return sorted(p for p in folder.iterdir() if p.is_dir() and not p.name.startswith("."))
    return []


def _latest_step(found: list[Path]) -> list[Path]:
    """Among the saves of one training run, prefer the final one."""
    steps = {
        p: re.fullmatch(r"(?:checkpoint|global_step|step|epoch)[-_]?(\d+)", p.name) for p in found
    }
    others = [path for path, step in steps.items() if not step]
    if len({path.parent for path in found}) > 1:
        return found
    if not others:
        return [max(found, key=lambda path: int(re.sub(r"\D", "", path.name)))]
    final = len(others) == 1 and re.search("final|best|last|merged", others[0].name)
    return others if final else found
