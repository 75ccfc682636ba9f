"""Files of the same project that a launch needs, and does not name by their place here."""

import os
import re
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from itertools import islice, takewhile
from operator import eq
from pathlib import Path, PurePosixPath

from load_doctor.tools.launchers.launch import Launch, Mount
from load_doctor.tools.launchers.syntax.text import is_readable
from load_doctor.tools.launchers.syntax.words import Word

MAX_FOLDERS = 3_000
_SCRIPT = re.compile(r".*\.(sh|bash|py|sbatch|slurm)")
_INTERPRETER = re.compile(r"(ba)?sh|sbatch|python[\d.]*")


def named(name: str, origin: Path) -> list[Path]:
    """The files of that name in the repository that holds `origin`, the closest first."""
    root = next((p for p in origin.parents if os.path.lexists(p / ".git")), origin.parent)
    found = (folder / name for folder, names in _listing(root) if name in names)
    return sorted(found, key=lambda path: (-_shared(path.parts, origin.parts), len(path.parts)))


def relocated(launch: Launch) -> Launch | None:
    """The command with the project's copy of a script that is not where the command says."""
    at = next((i for i, word in enumerate(launch.argv[:3]) if _SCRIPT.fullmatch(word)), 0)
    is_script = (
        _INTERPRETER.fullmatch(launch.program) if at else re.search(r"[./]\w", launch.argv[0])
    )
    if launch.location is None or not is_script:
        return None
    written, given = launch.argv[at], launch.on_host(launch.argv[at])
    if (given and is_readable(given)) or launch.embedded(written):
        return None
    if (path := _script(written, Path(launch.location.path))) is None:
        return None
    site = launch.site and replace(
        launch.site, mounts=(*launch.site.mounts, Mount(str(path.parent), str(path.parent)))
    )
    launch = launch.in_part(f"whether {written} is {os.path.relpath(path)}")
    return replace(launch, words=(Word(str(path)), *launch.words[at + 1 :]), site=site)


def _script(written: str, origin: Path) -> Path | None:
    wanted = PurePosixPath(written).parts[::-1]
    found = [path for path in named(wanted[0], origin) if path != origin]
    ranks = [(_shared(p.parts[::-1], wanted), _shared(p.parts, origin.parts)) for p in found]
    best = [path for path, rank in zip(found, ranks, strict=True) if rank == max(ranks)]
    return best[0] if len(best) == 1 else None


def _shared(one: tuple[str, ...], other: tuple[str, ...]) -> int:
    return len(list(takewhile(bool, map(eq, one, other))))


@lru_cache(maxsize=4)
def _listing(root: Path) -> list[tuple[Path, frozenset[str]]]:
    def walk() -> Iterator[tuple[Path, frozenset[str]]]:
        for folder, below, names in os.walk(root):
            own = (name for name in below if name[0] != "." and name != "node_modules")
            below[:] = [] if "pyvenv.cfg" in names else sorted(own)
            yield Path(folder), frozenset(names)

    return list(islice(walk(), MAX_FOLDERS))
