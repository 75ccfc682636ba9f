"""A patch to a source file in the engine's environment."""

import ast
from pathlib import Path

from load_doctor.tools.domain.change import PatchSource
from load_doctor.tools.domain.errors import DoctorError
from load_doctor.tools.host.environment import Environment


def patched(change: PatchSource, environment: Environment) -> tuple[Path, str, str]:
    """The file's path, its current text, and its patched text. The patch must match once."""
    relative = Path(change.path)
    if relative.is_absolute() or ".." in relative.parts or relative.suffix != ".py":
        raise DoctorError(f"{change.path} is no Python file inside the engine's environment")
    path = environment.source(change.path)
    if path is None or not path.is_file():
        raise DoctorError(f"{change.path} is not installed")
    old = path.read_bytes().decode()
    if (count := old.count(change.old)) != 1:
        raise DoctorError(f"the text to replace stands {count} times in {change.path}, not once")
    new = old.replace(change.old, change.new)
    try:
        ast.parse(new)
    except (SyntaxError, ValueError) as error:
        raise DoctorError(f"{change.path} would no longer parse: {error}") from error
    return path, old, new
