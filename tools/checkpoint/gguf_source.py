"""Locates the model for an engine that loads a single GGUF file by its path."""

import os
import re
from contextlib import suppress
from pathlib import Path

from load_doctor.tools.checkpoint.checkpoint import SHARD
from load_doctor.tools.checkpoint.files import Files
from load_doctor.tools.checkpoint.hub import REPO_ID, Hub
from load_doctor.tools.checkpoint.source import Source, list_folder, locate, respelt
from load_doctor.tools.checkpoint.weights import format_of, is_gguf
from load_doctor.tools.domain.command import Command

_QUANTIZATION = re.compile(r"(?i)(?:[it]?q\d|b?f\d\d|mxfp\d)(?:_[a-z\d]{1,2})*")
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
    chosen = (
        re.escape(file)
        if file
        else rf"(?i)(?!mmproj).*{re.escape(tag or 'Q4_K_M')}(-\d+-of-\d+)?\.gguf"
    )
    files = list_folder(snapshot) if snapshot else {}
    names = [name for name in files if re.fullmatch(chosen, name)]
    part = SHARD.fullmatch(names[0]) if names else None
    if len(names) == (int(part["count"]) if part else 1):
        return Source(reference, hub, snapshot, names[0], files=files)
    return Source(reference, hub, problem="opaque")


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
    return _QUANTIZATION.findall(name.lower().removesuffix(".gguf").replace("-", "_"))
