"""The bounds of the engine's installed source, which a model may read and propose to patch."""

from pathlib import Path

from load_doctor.tools.domain.errors import DoctorError
from load_doctor.tools.host.environment import Environment


def _roots(environment: Environment) -> list[Path]:
    own = [environment.engine_root.parent] if environment.engine_root else []
    return [*own, *environment.search_path]


def is_installed(environment: Environment, path: Path) -> bool:
    """Links count where they lead."""
    return any(path.resolve().is_relative_to(root.resolve()) for root in _roots(environment))


def locate(environment: Environment, given: str) -> tuple[str, Path]:
    """From a frame's path or a relative one, the name that a patch takes, and the place."""
    holders = [root for root in _roots(environment) if Path(given).is_relative_to(root)]
    if holders:
        relative = Path(given).relative_to(max(holders, key=lambda root: len(root.parts)))
    else:
        relative = Path(given.rpartition("-packages/")[2])
    escapes = relative.is_absolute() or ".." in relative.parts or not relative.parts
    path = None if escapes else environment.source(str(relative))
    if path is None or not is_installed(environment, path):
        raise DoctorError(f"{given or 'Python source'} is not in the engine's environment")
    return str(relative), path
