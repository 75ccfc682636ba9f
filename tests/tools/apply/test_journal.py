import subprocess

import pytest

from load_doctor.tools.apply.journal import Journal
from load_doctor.tools.apply.source import patched
from load_doctor.tools.domain.change import PatchSource
from load_doctor.tools.domain.errors import DoctorError
from load_doctor.tools.host.environment import Environment


@pytest.fixture
def journal(tmp_path):
    (tmp_path / "run").mkdir()
    return Journal(tmp_path / "run")


@pytest.fixture
def source(tmp_path):
    (tmp_path / "loader.py").write_bytes(b"a = 1\r\nb = 1\r\n")
    return tmp_path / "loader.py"


def test_an_edit_spares_hard_links_and_is_undone_to_the_byte(journal, source, tmp_path):
    (tmp_path / "shared.py").hardlink_to(source)
    journal.rewrite("patch", source, b"a = 2\r\n")
    assert (tmp_path / "shared.py").read_bytes() == b"a = 1\r\nb = 1\r\n"
    Journal(journal.folder).undo()
    assert source.read_bytes() == b"a = 1\r\nb = 1\r\n"
    assert journal.entries == []


def test_undo_leaves_what_the_user_has_written_since(journal, source):
    journal.rewrite("patch", source, b"a = 2\n")
    source.write_text("mine")
    with pytest.raises(DoctorError, match="has changed since"):
        journal.undo()
    assert source.read_text() == "mine"
    assert len(journal.entries) == 1


def test_the_users_git_settings_do_not_reach_the_journal(journal, source, tmp_path, monkeypatch):
    hooks = tmp_path / "hooks"
    hooks.mkdir()
    for name in ("pre-commit", "post-commit", "reference-transaction", "post-index-change"):
        (hooks / name).write_text(f"#!/bin/sh\ntouch {tmp_path}/hooked\nexit 1\n")
        (hooks / name).chmod(0o755)
    settings = f"[core]\nautocrlf = true\nhooksPath = {hooks}\n[commit]\ngpgsign = true\n"
    (tmp_path / "gitconfig").write_text(settings + "[user]\nuseConfigOnly = true\n")
    with monkeypatch.context() as patch:
        patch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / "gitconfig"))
        patch.setenv("GIT_DIR", str(tmp_path / "elsewhere"))
        patch.setenv("GIT_INDEX_FILE", str(tmp_path / "elsewhere"))
        journal.rewrite("patch", source, b"a = 2\n")
    saved = journal.entries[0].undo.saved
    stored = subprocess.check_output(["git", "-C", journal.folder, "show", f"HEAD:{saved}"])
    assert stored == b"a = 1\r\nb = 1\r\n"
    assert not (tmp_path / "hooked").exists()
    assert not (tmp_path / "elsewhere").exists()


@pytest.mark.parametrize(
    ("path", "old", "new", "cause"),
    [
        ("loader.py", "= 1", "= 2", "2 times"),
        ("loader.py", "c = 1", "c = 2", "0 times"),
        ("loader.py", "a = 1", "a = (", "no longer parse"),
        ("../loader.py", "a = 1", "a = 2", "inside the engine"),
    ],
)
def test_a_patch_must_apply_exactly(source, path, old, new, cause):
    with pytest.raises(DoctorError, match=cause):
        patched(PatchSource(path=path, old=old, new=new), Environment(search_path=(source.parent,)))
