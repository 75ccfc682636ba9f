import os
import shutil
import sys

import pytest

from load_doctor.agent.runs import space
from load_doctor.agent.runs.record import all_runs, latest_in_effect
from load_doctor.tools.domain.change import EditArgs, EditJson
from load_doctor.tools.domain.errors import DoctorError
from tests.support.loopback import running
from tests.support.repairs import SCRIPT, model_of, project, repair


@pytest.fixture
def scripts(tmp_path, monkeypatch):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    return project(tmp_path, "a.sh", "b.sh")


@pytest.fixture
def script(scripts):
    return scripts[0]


@pytest.mark.parametrize(
    "damaged", ["before/*", "journal.json", "run.json", ".git/index", ".git/HEAD"]
)
def test_one_emptied_file_of_a_run_is_made_up_for(script, damaged):
    run = repair(script)
    overlay = model_of(script)
    (path,) = run.folder.glob(damaged)
    path.write_bytes(b"")
    latest_in_effect().undo()
    assert (script.read_text(), overlay.exists(), run.status) == (SCRIPT, False, "undone")


def test_without_a_sound_copy_nothing_is_undone(script):
    run = repair(script)
    shutil.rmtree(run.folder / ".git")
    os.truncate(next(run.folder.glob("before/*")), 10)
    with pytest.raises(DoctorError, match=r"nothing was undone: the saved copy .* is damaged"):
        run.undo()
    with pytest.raises(DoctorError, match="would still name the overlay"):
        run.undo(force=True)
    assert (model_of(script) / "config.json").is_file()


def test_a_damaged_run_is_skipped_with_a_notice(scripts):
    first, second = map(repair, scripts)
    shutil.rmtree(second.folder / ".git")
    (second.folder / "journal.json").write_text("{")
    said = []
    assert latest_in_effect(said.append) == first
    assert second.name in said[0]


def test_later_edits_stay_and_a_conflict_needs_force(script):
    run = repair(script)
    script.write_text(script.read_text() + "# Mine.\n")
    run.undo()
    assert script.read_text() == SCRIPT + "# Mine.\n"

    run = repair(script)
    script.write_text(mine := script.read_text().replace("vllm", "exec vllm"))
    (model_of(script) / "chat.jinja").write_text("mine too")
    with pytest.raises(DoctorError, match=r"lines of the repair.*holds chat\.jinja"):
        run.undo()
    run.undo(force=True)
    kept = {path.name: path.read_text() for path in run.folder.glob("kept/*")}
    assert kept == {"a.sh": mine, "chat.jinja": "mine too"}


def test_two_repairs_of_one_script_are_undone_newest_first(script):
    first, second = repair(script, EditArgs(add=["--enforce-eager"])), repair(script)
    with pytest.raises(DoctorError, match=f"run {second.name} has edited"):
        first.undo(force=True)
    second.undo()
    first.undo()
    assert script.read_text() == SCRIPT


def test_an_overlay_that_a_process_uses_stays(script):
    run = repair(script)
    waiting = [sys.executable, "-c", "import time; time.sleep(60)", str(model_of(script))]
    with running(waiting) as process, pytest.raises(DoctorError, match=f"process {process.pid}"):
        run.undo()


@pytest.mark.parametrize("linked", [False, True])
def test_a_script_keeps_its_owner_mode_links_and_attributes(script, linked):
    script.chmod(0o750)
    os.setxattr(script, "user.team", b"serving")
    if os.geteuid() == 0:
        os.chown(script, 1234, 1234)
    if linked:
        script.with_name("link.sh").hardlink_to(script)

    def attributes():
        status = script.stat()
        team = os.getxattr(script, "user.team")
        return status.st_uid, status.st_gid, status.st_mode, status.st_nlink, team

    before, run = attributes(), repair(script)
    assert attributes() == before
    run.undo()
    assert attributes() == before


def test_the_same_repair_shares_an_overlay_until_the_last_undo(scripts, doctor_home):
    first, second = map(repair, scripts)
    assert model_of(scripts[0]) == model_of(scripts[1])
    assert f"which run {second.name} uses too" in " ".join(first.undo())
    assert (model_of(scripts[1]) / "config.json").is_file()
    second.undo()
    assert list((doctor_home / "overlays").iterdir()) == []


@pytest.mark.parametrize("changed", ["checkpoint", "overlay", "repair"])
def test_an_overlay_is_not_reused_after_a_change(scripts, changed):
    repair(scripts[0])
    if changed != "repair":
        folder = model_of(scripts[changed == "checkpoint"])
        (folder / "config.json").write_text('{"model_type": "qwen2"}')
    other = [EditJson(file="config.json", set={"vocab_size": 3})] * (changed == "repair")
    repair(scripts[1], *other)
    assert model_of(scripts[0]) != model_of(scripts[1])


def test_prune_frees_an_overlay_once_no_script_names_it(script):
    run = repair(script, EditJson(file="config.json", set={"padding": "x" * 100_000}))
    overlay = model_of(script)
    list(space.prune())
    assert space.held(all_runs())[run.name] > 100_000
    script.rename(moved := script.with_name("moved.sh"))
    list(space.prune())
    assert overlay.exists()
    moved.unlink()
    script.write_text(SCRIPT)
    list(space.prune())
    assert not overlay.exists() and space.held(all_runs())[run.name] < 100_000


def test_the_last_log_is_the_one_with_the_highest_number(script):
    run = repair(script)
    for age, number in enumerate([2, 10, 9]):
        run.log(number).touch()
        os.utime(run.log(number), (age, age))
    assert run.last_log == run.log(10)
