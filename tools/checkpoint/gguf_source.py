"""The model of an engine that loads one GGUF file by its path, and reads nothing beside it."""

import os
import re
from contextlib import suppress
from pathlib import Path

from load_doctor.tools.checkpoint.checkpoint import SHARD
from load_doctor.tools.checkpoint.files import Files
from load_doctor.tools.checkpoint.hub import Hub
from load_doctor.tools.checkpoint.source import Source, locate, respelt
from load_doctor.tools.checkpoint.weights import format_of, is_gguf
from load_doctor.tools.command import Command

_QUANTIZATION = re.compile(r"(?i)(?:[it]?q\d|b?f\d\d|mxfp\d)(?:_[a-z\d]{1,2})*")


def locate_gguf(reference: str, command: Command, hub: Hub) -> Source:
    with suppress(OSError):
        if not command.path(reference).exists():
            return Source(reference, hub, problem="no-path")
    return locate(reference, command, hub, None)


def gguf_files(source: Source) -> Files:
    """Its parts, or in a folder every GGUF file. A config or tokenizer nearby plays no role."""
    return {
        name: entry
        for name, entry in source.files.items()
        if format_of(name) == "gguf" or (name == source.file and is_gguf(entry))
    }


def nearby_ggufs(reference: str, command: Command) -> list[str]:
    """What a path that does not exist probably meant. Another quantization is no slip."""
    cleaned = os.path.expandvars(reference.strip().strip("\"'\u201c\u201d\u2018\u2019,"))
    path = command.path(os.path.expanduser(cleaned.replace("\\", "/")))  # noqa: PTH111
    stem = path.name.removesuffix(".gguf")
    found: list[Path] = []
    for folder in (*respelt(path.parent), Path(command.cwd)):
        with suppress(OSError):
            parts = (
                p for p in folder.iterdir() if (m := SHARD.fullmatch(p.name)) and m["stem"] == stem
            )
            whole = (p for p in respelt(folder / f"{stem}.gguf") if p.is_file())
            same = (p for p in whole if _tags(p.name) == _tags(stem))
            if found := list(same) or sorted(parts)[:1]:
                break
    return [str(file) for file in found]


def _tags(name: str) -> list[str]:
    return _QUANTIZATION.findall(name.removesuffix(".gguf").lower().replace("-", "_"))
