"""The installation that a program was copied from."""

import filecmp
import os
from contextlib import suppress
from pathlib import Path


def identical_program(program: Path, search: str) -> str | None:
    """Looks on the PATH, and in the build folders of a source checkout beside the program."""
    builds = [*program.parent.glob("build*/bin"), *program.parent.glob("*/build*/bin")]
    for folder in (*map(Path, filter(None, search.split(os.pathsep))), *builds):
        with suppress(OSError):
            other = (folder / program.name).absolute()
            if other.resolve() != program.resolve() and filecmp.cmp(program, other, shallow=False):
                return str(other)
    return None
