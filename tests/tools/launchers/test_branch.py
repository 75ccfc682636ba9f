import subprocess

import pytest

from load_doctor.tools.domain.errors import DoctorError
from load_doctor.tools.launchers.branch import commit_repair

SCRIPT = b"# one\n\n\nvllm serve m -tp 2\n"


@pytest.fixture
def git(tmp_path, monkeypatch):
    def run(*words):
        done = subprocess.run(["git", *words], cwd=tmp_path, capture_output=True, check=True)
        return done.stdout.decode()

    monkeypatch.setenv("GIT_CONFIG_GLOBAL", "/dev/null")
    run("init", "-b", "main")
    (tmp_path / "serve.sh").write_bytes(SCRIPT)
    (tmp_path / "serve.sh").chmod(0o755)
    run("add", ".")
    run("-c", "user.name=a", "-c", "user.email=a@localhost", "commit", "-m", "Start")
    return run


def test_only_the_repair_is_committed(git, tmp_path):
    script, draft = tmp_path / "serve.sh", SCRIPT.replace(b"one", b"draft")
    script.write_bytes(draft)
    (tmp_path / "staged").write_text("x")
    git("add", "staged")
    status = git("status", "--short", "--branch")
    commit_repair("repair", {script: (draft, draft.replace(b"2", b"1"))}, "Use one GPU\n\nWhy.")
    assert git("show", "repair:serve.sh") == SCRIPT.replace(b"2", b"1").decode()
    assert git("diff", "--raw", "main", "repair").split()[1::5] == ["100755"]
    assert git("log", "-1", "--format=%B", "repair").strip() == "Use one GPU\n\nWhy."
    assert git("status", "--short", "--branch") == status


def test_a_repair_of_uncommitted_lines_is_refused(git, tmp_path):
    draft = SCRIPT.replace(b"2", b"4")
    with pytest.raises(DoctorError, match="not committed"):
        commit_repair("repair", {tmp_path / "serve.sh": (draft, draft.replace(b"4", b"1"))}, "x")
    assert git("branch", "--list", "repair") == ""


def test_an_existing_branch_is_not_moved(git, tmp_path):
    with pytest.raises(DoctorError, match="already exists"):
        commit_repair("main", {tmp_path / "serve.sh": (SCRIPT, SCRIPT + b"#\n")}, "x")
