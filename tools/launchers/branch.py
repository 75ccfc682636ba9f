"""A commit of the repaired files on a branch of its own, made without touching the user's work."""

import io
import tempfile
from collections.abc import Mapping
from pathlib import Path

import git

from load_doctor.tools.domain.errors import DoctorError

_DOCTOR = {"NAME": "load-doctor", "EMAIL": "load-doctor@localhost"}


def repository(path: Path) -> git.Repo:
    try:
        repo = git.Repo(path.parent, search_parent_directories=True)
    except (git.InvalidGitRepositoryError, git.NoSuchPathError) as error:
        raise DoctorError(f"--branch needs a git repository, and {path} is in none") from error
    with repo:
        if not repo.head.is_valid() or not repo.git.ls_tree("HEAD", "--", str(path)):
            raise DoctorError(f"--branch needs {path.name} to be committed first")
    return repo


def commit_repair(branch: str, files: Mapping[Path, tuple[bytes, bytes]], message: str) -> str:
    """`files` holds each one's content before and after. Gives the commit's hash.

    The commit is HEAD with the repair alone: what else is uncommitted, also in the same file,
    stays out of it. HEAD, the index and the working tree are left as they are.
    """
    with repository(next(iter(files))) as repo, tempfile.TemporaryDirectory() as scratch:
        env = {"GIT_INDEX_FILE": f"{scratch}/index"}
        try:
            repo.git.var("GIT_COMMITTER_IDENT")
        except git.GitCommandError:
            env |= {
                f"GIT_{who}_{k}": v for who in ("AUTHOR", "COMMITTER") for k, v in _DOCTOR.items()
            }
        try:
            with repo.git.custom_environment(**env):
                repo.git.read_tree("HEAD")
                for path, (before, after) in files.items():
                    _stage(repo, path, before, after, Path(scratch))
                commit: str = repo.git.commit_tree(
                    repo.git.write_tree(), "-p", "HEAD", "-m", message
                )
                repo.git.branch("--", branch, commit)
        except git.GitCommandError as error:
            reason = error.stderr.strip().removeprefix("stderr: ").strip("'")
            raise DoctorError(f"git could not make the branch: {reason}") from error
    return commit


def _stage(repo: git.Repo, path: Path, before: bytes, after: bytes, scratch: Path) -> None:
    name = path.relative_to(Path(str(repo.working_tree_dir)).resolve()).as_posix()
    listed = repo.git.ls_tree("HEAD", "--", name).split()
    if not listed:
        raise DoctorError(f"{name} is not committed, so its repair cannot be")
    committed = io.BytesIO()
    repo.git.cat_file("--filters", f"HEAD:{name}", output_stream=committed)
    versions = {"head": committed.getvalue(), "before": before, "after": after}
    for version, data in versions.items():
        (scratch / version).write_bytes(data)
    try:
        repo.git.merge_file(*(str(scratch / version) for version in versions))
    except git.GitCommandError as error:
        raise DoctorError(f"the repair touches lines of {name} that are not committed") from error
    blob = repo.git.hash_object("-w", f"--path={name}", str(scratch / "head"))
    repo.git.update_index("--cacheinfo", f"{listed[0]},{blob},{name}")
