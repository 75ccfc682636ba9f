"""What an installed Ollama supports, read from its version and the strings in its binary."""

import json
import mmap
import os
import re
import socket
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path

from load_doctor.tools.engines.abilities import Abilities
from load_doctor.tools.engines.arguments import Flag
from load_doctor.tools.engines.ollama.modelfile import FLAGS
from load_doctor.tools.host.environment import PROBE_SECONDS, Environment

MOST_EDITS = 100
"""Ollama takes a built-in template for a stored one that is fewer edits away than this."""
_OPTION = re.compile(rb'json:"((?:num|top|min|draft)_\w+|\w+_penalty),omitempty"')


@contextmanager
def _mapped(program: Path) -> Iterator[mmap.mmap]:
    with program.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
        yield data


def read_abilities(environment: Environment) -> Abilities:
    if (program := environment.program) is None:
        return Abilities()
    flags, version = {flag.name: flag for flag in FLAGS}, None
    with suppress(OSError, ValueError, subprocess.SubprocessError), socket.socket() as closed:
        # It would ask a running server for its version, so it is sent to a port that refuses.
        closed.bind(("127.0.0.1", 0))
        env = {**os.environ, "OLLAMA_HOST": f"127.0.0.1:{closed.getsockname()[1]}"}
        said = subprocess.run(
            [program, "--version"], capture_output=True, env=env, timeout=PROBE_SECONDS
        )
        version = re.search(r"version is (\d+\.\d+\.\d+)", said.stdout.decode(errors="replace"))
        with _mapped(program) as data:
            # A later release may have more parameters.
            names = [f"--{name.decode()}" for name in _OPTION.findall(data)]
        flags = {name: Flag(name=name) for name in names} | flags
    return Abilities(version=version and version[1], flags=list(flags.values()), runs_on_cpu=True)


@cache
def lacks(program: Path, name: str) -> bool:
    """True only if the binary holds Ollama's architectures, and this name nowhere."""
    with suppress(OSError, ValueError), _mapped(program) as data:
        return data.find(b"unknown model architecture") >= 0 and data.find(name.encode()) < 0
    return False


@cache
def recognizes(program: Path, template: str) -> bool | None:
    """Whether it has a built-in equivalent of a Jinja template. None if that cannot be read."""
    with suppress(OSError, ValueError), _mapped(program) as data:
        start = data.find(b'[\n  {\n    "template": ')
        index = json.JSONDecoder().raw_decode(
            data[start : start + (1 << 20)].decode(errors="replace")
        )
        return any(_is_close(template, entry["template"]) for entry in index[0])
    return None


def _is_close(one: str, other: str) -> bool:
    """By Levenshtein distance."""
    if abs(len(one) - len(other)) >= MOST_EDITS:
        return False
    row = list(range(len(other) + 1))
    for number, char in enumerate(one, 1):
        above, row = row, [number]
        for at, against in enumerate(other):
            row.append(min(row[-1] + 1, above[at + 1] + 1, above[at] + (char != against)))
        if min(row) >= MOST_EDITS:
            return False
    return row[-1] < MOST_EDITS
