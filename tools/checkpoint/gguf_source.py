"""Locates the model for an engine that loads a single GGUF file by its path."""

import os
import re
from contextlib import suppress
from pathlib import Path

from load_doctor.tools.checkpoint.checkpoint import SHARD
from load_doctor.tools.checkpoint.files import Files
from load_doctor.tools.checkpoint.hub import REPO_ID, Hub
from load_doctor.tools.checkpoint.neighbours import listed
from load_doctor.tools.checkpoint.source import Source, list_folder, locate, respelt
from load_doctor.tools.checkpoint.weights import format_of, is_gguf
from load_doctor.tools.domain.command import Command

_QUANTIZATION = r"(?i)(?:[it]?q\d|b?f\d\d|mxfp\d)(?:_[a-z\d]{1,2})*"
_MODEL_FOLDERS = ("", "models", "Downloads", ".lmstudio/models")
SLICE = re.compile(r"(.+\.gguf)(?:\.part\d+of\d+|-split-[a-z]|\.part[a-z]{1,2}|\.\d{3})")
"""Names of the raw byte slices that uploaders cut a large file into."""


def locate_gguf(reference: str, command: Command, hub: Hub) -> Source:
    with suppress(OSError):
        if not command.path(reference).exists():
            return Source(reference, hub, problem="no-path")
    return locate(reference, command, hub, None)


def locate_download(reference: str, file: str | None, command: Command, hub: Hub) -> Source:
    """What `-hf OWNER/NAME[:QUANT]` names, if all its parts are in the Hub cache."""
    repo, _, tag = reference.partition(":")
    usual_cache = REPO_ID.fullmatch(repo) and not command.environ().get("LLAMA_CACHE")
    snapshot = hub.snapshot(repo, None) if usual_cache else None
    files = list_folder(snapshot) if snapshot else {}
    if name := _chosen(files, tag, file):
        return Source(reference, hub, snapshot, name, files=files)
    return Source(reference, hub, problem="opaque")


def downloaded_elsewhere(reference: str, file: str | None, command: Command) -> list[str]:
    """What `-hf` names, in a folder named after the repository, where `hf download` puts it."""
    repo, _, tag = reference.partition(":")
    home, name = Path(command.environ().get("HOME") or command.cwd), repo.rpartition("/")[2]
    places = [place / sub for place in (Path(command.cwd), home) for sub in _MODEL_FOLDERS]
    folders = [
        p / part
        for p in places
        for part in (name, repo, repo.replace("/", "_"), *[""] * bool(file))
    ]
    found = ((folder, _chosen(listed(folder), tag, file)) for folder in dict.fromkeys(folders))
    return [str(folder / first) for folder, first in found if first]


def _chosen(files: Files, tag: str, file: str | None) -> str | None:
    """The file or the first part that llama.cpp would pick, if all of the model is there."""
    usual = rf"(?i)(?!mmproj).*{re.escape(tag or 'Q4_K_M')}(-\d+-of-\d+)?\.gguf"
    names = [name for name in files if re.fullmatch(re.escape(file) if file else usual, name)]
    part = SHARD.fullmatch(names[0]) if names else None
    return names[0] if len(names) == (int(part["count"]) if part else 1) else None


def gguf_files(source: Source) -> Files:
    """The GGUF files and slices of the source. A config or tokenizer beside them is ignored."""
    return {
        name: entry
        for name, entry in source.files.items()
        if format_of(name) == "gguf"
        or (name == source.file and is_gguf(entry))
        or (SLICE.fullmatch(name) and SLICE.fullmatch(source.file or ""))
    }


def slice_order(name: Path | str) -> tuple[int, str]:
    """part2of12 comes before part10of12."""
    return len(str(name)), str(name)


def nearby_ggufs(reference: str, command: Command) -> list[str]:
    """Likely corrections of a path that does not exist, never another quantization."""
    cleaned = os.path.expandvars(reference.strip().strip("\"'\u201c\u201d\u2018\u2019,"))
    path = command.path(os.path.expanduser(cleaned.replace("\\", "/")))  # noqa: PTH111
    stem = path.stem if path.suffix.lower() == ".gguf" else path.name
    found: list[Path] = []
    for folder in (*respelt(path.parent), Path(command.cwd)):
        with suppress(OSError):
            parts = (
                p for p in folder.iterdir() if (m := SHARD.fullmatch(p.name)) and m["stem"] == stem
            )
            slices = (
                p for p in folder.iterdir() if (m := SLICE.fullmatch(p.name)) and m[1] == path.name
            )
            whole = (p for p in respelt(folder / f"{stem}.gguf") if p.is_file())
            same = (p for p in whole if quantization_tags(p.name) == quantization_tags(stem))
            if found := list(same) or sorted(parts)[:1] or sorted(slices, key=slice_order)[:1]:
                break
    return [str(file) for file in found]


def quantization_tags(name: str) -> list[str]:
    return re.findall(_QUANTIZATION, name.lower().removesuffix(".gguf").replace("-", "_"))
