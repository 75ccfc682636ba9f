"""The git repository in a run's folder. It is also the second copy of the run's records."""

import uuid
from collections.abc import Sequence
from pathlib import Path

from load_doctor.tools import home
from load_doctor.tools.domain.errors import DoctorError

_EMPTY = {"HEAD": "ref: refs/heads/master\n", "config": "[core]\n\trepositoryformatversion = 0\n"}


def commit(folder: Path, message: str, names: Sequence[str]) -> None:
    """A repository that cannot be read is renamed, and a new one is started."""
    try:
        _commit(folder, message, names)
    except DoctorError:
        raise
    # GitPython reports damage as ValueError, AssertionError, zlib.error, struct.error and more.
    except Exception:
        (folder / ".git").rename(folder / f".git-damaged-{uuid.uuid4().hex[:8]}")
        _commit(folder, message, names)


def _commit(folder: Path, message: str, names: Sequence[str]) -> None:
    """Commit through GitPython's index, so that the user's git hooks and filters never run."""
    try:
        import git
    except ImportError as error:
        raise DoctorError("the journal needs git, which is not installed") from error
    store = folder / ".git"
    if not (store / "config").exists():
        for part in ("objects", "refs/heads"):
            (store / part).mkdir(parents=True, exist_ok=True)
        for name, text in _EMPTY.items():
            home.write_text(store / name, text)
    # Only the holder of the run's lock writes here, so git lock files are stale after a kill.
    for stale in store.rglob("*.lock"):
        stale.unlink()
    doctor = git.Actor("load-doctor", "load-doctor@localhost")
    with git.Repo(folder) as repo:
        index = repo.index
        index.add(list(names))
        index.commit(message, author=doctor, committer=doctor, skip_hooks=True)


def committed(folder: Path, name: str) -> bytes | None:
    """A file as it was last committed. None if it never was, or if the repository is damaged."""
    try:
        import git

        with git.Repo(folder) as repo:
            return bytes((repo.head.commit.tree / name).data_stream.read())
    except Exception:
        return None
