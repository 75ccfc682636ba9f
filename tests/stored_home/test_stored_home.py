"""A home folder that release 0.1.0 wrote still opens, resumes and undoes. See record.py."""

import json
from pathlib import Path

import pytest

from load_doctor.agent.model_settings import api_key, read_settings
from load_doctor.chat.session import load_session
from load_doctor.cli.app import main
from load_doctor.evals.results import read_results
from load_doctor.github import credentials
from load_doctor.github.storage import open_queue
from load_doctor.github.visits import Visits
from tests.github.reports import HEADS
from tests.stored_home.archive import SCRIPT, unpack
from tests.stored_home.record import PLAIN
from tests.support.github_server import github
from tests.support.loopback import wait_until
from tests.support.model_server import say, scripted
from tests.support.patients import fingerprint

__all__ = ["github"]

RECORDING = Path(__file__).with_name("0.1.0")
FINISHED, UNDONE, LEARNED, WAITING, KILLED = sorted(
    run.name for run in (RECORDING / "home/runs").iterdir()
)


@pytest.fixture(autouse=True)
def root(tmp_path, monkeypatch, hub):
    unpack(RECORDING, tmp_path)
    monkeypatch.setenv("DOCTOR_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("STAND_IN_PIDS", str(tmp_path / "pids"))
    monkeypatch.setenv("DOCTOR_MODEL", "none")
    monkeypatch.setenv("DOCTOR_EMBEDDING_MODEL", str(tmp_path / "absent"))
    return tmp_path


@pytest.fixture
def doctor(monkeypatch, capsys):
    def run(*words):
        monkeypatch.setattr("sys.argv", ["doctor", *map(str, words)])
        monkeypatch.setattr("signal.signal", lambda *_: None)
        with pytest.raises(SystemExit) as stop:
            main()
        output, errors = capsys.readouterr()
        assert not stop.value.code, output + errors
        return json.loads(output) if "--json" in words else output

    return run


def statuses(doctor):
    return [run["status"] for run in reversed(doctor("runs", "--json"))]


def overlays(root, run):
    return list((root / "home/overlays").glob(f"{run}-*"))


def test_runs_are_listed_shown_and_reported(doctor):
    assert statuses(doctor) == ["fixed", "undone", "fixed", "unfinished", "unfinished"]
    codes = {finding["code"] for finding in doctor("show", FINISHED, "--json")["findings"]}
    assert codes == {"config-dimension-wrong", "context-beyond-model"}
    assert "vocab_size" in doctor("show", UNDONE)
    assert "started with serve" in doctor("show", LEARNED, "--log")
    assert "frobnicator jammed" in doctor("report", LEARNED)


@pytest.mark.parametrize(("run", "project"), [(FINISHED, "finished"), (KILLED, "killed")])
def test_undo_restores_the_script_and_removes_the_overlay(doctor, root, run, project):
    script, before = root / project / "serve.sh", fingerprint(root / project / "model")
    assert str(overlays(root, run)[0]) in script.read_text()
    doctor("undo", run)
    assert (script.read_text(), overlays(root, run)) == (SCRIPT, [])
    assert fingerprint(root / project / "model") == before
    assert statuses(doctor).count("undone") == 2


def test_a_run_that_changed_only_flags_is_undone(doctor):
    doctor("undo", LEARNED)
    assert statuses(doctor)[2] == "undone"


@pytest.mark.parametrize(("run", "project"), [(WAITING, "waiting"), (KILLED, "killed")])
def test_an_interrupted_run_resumes_and_can_then_be_undone(doctor, root, run, project):
    # The killed run was approved before, so it must not ask again.
    approval = ["--yes"] if run == WAITING else []
    result = doctor("fix", "--resume", run, *approval, "--json")
    assert (result["status"], result["run"]) == ("fixed", run)
    assert [attempt["outcome"] for attempt in result["attempts"]] == ["verified"]
    (overlay,) = overlays(root, run)
    assert json.loads((overlay / "model/config.json").read_text())["vocab_size"] == 1000
    assert ("--max-model-len 2048" in (root / project / "serve.sh").read_text()) == (run == KILLED)
    doctor("undo", run)
    assert ((root / project / "serve.sh").read_text(), overlays(root, run)) == (SCRIPT, [])


def test_a_local_case_still_explains_its_failure(doctor, root):
    (root / "log").write_text("RuntimeError: the frobnicator jammed during warmup\n")
    first = doctor("explain", root / "log", "--json")["findings"][0]
    assert first["code"] == "frobnicator-jam"
    assert first["cause"] == "The frobnicator jammed during warmup."


def test_a_learned_repair_is_applied_without_its_case(doctor, root, monkeypatch):
    (root / "home/cases/frobnicator-jam.yaml").unlink()
    monkeypatch.setenv("STAND_IN", "fail-until-eager")
    monkeypatch.chdir(root / "learned")
    result = doctor("fix", "--yes", "--json", "--", *PLAIN)
    assert (result["status"], result["command"]) == ("fixed", [*PLAIN, "--enforce-eager"])


def test_a_chat_resumes_with_its_history_and_limits(doctor, root, monkeypatch):
    case = load_session(None).case
    assert (case.options.forbid, case.command.argv) == (["packages"], PLAIN)
    (root / "said").write_text("and now?\n")
    with scripted(say("As before.")) as script, (root / "said").open() as said:
        monkeypatch.setattr("sys.stdin", said)
        shown = doctor("chat", "--resume", "--model", "scripted", "--base-url", script.url)
    assert "As before." in shown
    assert "our image is frozen" in json.dumps(script.requests[0]["messages"])


def test_the_settings_are_read(monkeypatch):
    monkeypatch.delenv("DOCTOR_MODEL")
    monkeypatch.delenv("OPENAI_BASE_URL", raising=False)
    settings = read_settings()
    assert (settings.name, settings.context) == ("team-model", 8192)
    assert api_key(settings) == "not-a-real-key"


def test_eval_results_are_read_and_compared(doctor, root):
    results = root / "home/evals/results.json"
    assert [(c.id, c.outcome) for c in read_results(results).cases] == [("llama-stacked", "fixed")]
    assert doctor("eval", "--compare", results, results, "--json")["compared"] == 1


def test_the_bot_answers_the_issue_in_its_queue(github):
    issue = github.add_issue("example/engine", "It breaks", HEADS)
    visits = Visits(open_queue(None, 60), credentials.from_environment())
    assert (visits.waiting(), visits.count("queued", 0)) == (1, 1)
    with visits.working(1):
        wait_until(lambda: not visits.waiting())
    assert len(github.comments["example/engine", issue["number"]]) == 1
