"""The files that a model may read or change: the checkpoint's, and the engine's source."""

from pathlib import Path

from load_doctor.tools.checkpoint.checkpoint import Checkpoint
from load_doctor.tools.domain.errors import DoctorError
from load_doctor.tools.facts import Facts
from load_doctor.tools.host.environment import Environment


def _roots(environment: Environment) -> list[Path]:
    own = [environment.engine_root.parent] if environment.engine_root else []
    return [*own, *environment.search_path]


def is_installed(environment: Environment, path: Path) -> bool:
    """A symlink is judged by its target."""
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


def inside(checkpoint: Checkpoint, path: Path) -> bool:
    """A symlink is judged by its target. The Hub's cache keeps a snapshot's files in `blobs`."""
    if checkpoint.source.root is None:
        return False
    root = checkpoint.source.root.resolve()
    blobs = [up.parent / "blobs" for up in root.parents[:2] if up.name == "snapshots"]
    return any(path.resolve().is_relative_to(folder) for folder in (root, *blobs))


def leads_outside(checkpoint: Checkpoint, name: str) -> bool:
    entry = checkpoint.source.files.get(name)
    return bool(entry and entry.path and not inside(checkpoint, entry.path))


def named_paths(facts: Facts) -> list[str]:
    """The adapters, draft model and tokenizer that the command names, and the model's base."""
    service = facts.service
    named = [service.draft_model, facts.call.get("tokenizer"), *facts.checkpoint.base_folders]
    return [str(path) for path in (*(a.path for a in service.adapters), *named) if path]


def is_of_launch(facts: Facts, path: Path) -> bool:
    """Whether it lies in the checkpoint, in a model close to a mistyped path, or in a named one."""
    roots = map(facts.call.command.path, (*named_paths(facts), *facts.nearby))
    named = any(path.resolve().is_relative_to(root.resolve()) for root in roots)
    return named or inside(facts.checkpoint, path)


def checkpoint_at(facts: Facts, given: str) -> Checkpoint:
    if not given:
        return facts.checkpoint
    root = facts.checkpoint.source.root
    for path in (facts.call.command.path(given), *([root / given] if root else [])):
        if path.exists() and is_of_launch(facts, path):
            return facts.companions.load(str(path))
    others = "".join(f", {path}" for path in (*named_paths(facts), *facts.nearby))
    raise DoctorError(f"`of` takes a subfolder of the checkpoint{others}")
