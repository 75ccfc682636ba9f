"""The command line of a repair, with a stand-in for the engine."""

import json
import signal
import subprocess
import sys
from pathlib import Path

import pexpect
import psutil
import pytest

from tests.support.loopback import listens, running, wait_until

DOCTOR = str(Path(sys.executable).with_name("doctor"))


def doctor(*words):
    return subprocess.run(
        [DOCTOR, *words], capture_output=True, text=True, stdin=subprocess.DEVNULL
    )


def alive(tmp_path):
    pids = [int(pid) for pid in (tmp_path / "pids").read_text().split()]
    assert pids
    return [
        p for p in psutil.process_iter(["status"]) if p.pid in pids and p.info["status"] != "zombie"
    ]


@pytest.mark.parametrize(
    ("number", "mode"),
    [(signal.SIGINT, "hang"), (signal.SIGTERM, "hang"), (signal.SIGKILL, "stubborn")],
)
def test_no_process_outlives_the_doctor(stand_in, model, tmp_path, doctor_home, number, mode):
    model.edit_config(vocab_size=7)
    with running([DOCTOR, "fix", "--yes", "--", *stand_in(mode).argv]) as process:
        wait_until(lambda: (tmp_path / "pids").exists() and (tmp_path / "pids").read_text())
        assert len(alive(tmp_path)) == 2
        process.send_signal(number)
        assert process.wait() != 0
    wait_until(lambda: not alive(tmp_path))
    if number == signal.SIGKILL:
        assert "removed" in doctor("undo").stdout
    assert list((doctor_home / "overlays").iterdir()) == []


def test_fix_runs_show_and_undo(stand_in, model, tmp_path):
    model.edit_config(vocab_size=7)
    argv = stand_in("sound").argv
    refused = doctor("fix", "--", *argv)
    assert refused.returncode == 1
    assert '+  "vocab_size": 1000' in refused.stdout

    done = doctor("fix", "--yes", "--json", "--", *argv)
    result = json.loads(done.stdout)
    assert (done.returncode, result["schema"], result["status"]) == (0, 1, "fixed")
    assert not alive(tmp_path)
    assert json.loads(doctor("show", "--json").stdout) == result
    assert doctor("undo", result["run"]).returncode == 0
    assert not Path(result["command"][2]).exists()
    assert [run["status"] for run in json.loads(doctor("runs", "--json").stdout)] == [
        "undone",
        "not-fixed",
    ]


def test_a_person_approves_in_a_terminal_and_the_engine_then_serves(stand_in, tmp_path):
    argv = stand_in("sound", "--max-model-len", "9999").argv
    terminal = pexpect.spawn(DOCTOR, ["fix", "--serve", "--", *argv], encoding="utf-8", timeout=120)
    terminal.expect_exact("Apply and relaunch? [Y/n]")
    terminal.sendline("")
    terminal.expect_exact("doctor undo")
    wait_until(lambda: listens(int(argv[argv.index("--port") + 1])))
    terminal.sendintr()
    terminal.expect(pexpect.EOF)
    assert not alive(tmp_path)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["fix"], "give the engine's command"),
        (["fix", "--", "absent/vllm", "serve", "./x"], "not found"),
        (["fix", "--keep", "everything", "--", "vllm", "serve", "./x"], "--keep takes"),
        (["fix", "--request", __file__, "--", "vllm", "serve", "./x"], "is not JSON"),
        (["check", "--", "ls"], "no engine"),
        (["undo", "../x"], "no run"),
    ],
)
def test_bad_usage_gets_one_line(words, cause):
    done = doctor(*words)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert cause in done.stderr
