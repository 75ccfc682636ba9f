import json

import pytest

from tests.github.reports import REPO
from tests.support.github_server import github

__all__ = ["github"]


@pytest.fixture(autouse=True)
def no_downloads(monkeypatch, tmp_path):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    monkeypatch.setenv("DOCTOR_EMBEDDING_MODEL", str(tmp_path / "absent"))


@pytest.fixture
def doctor(monkeypatch, capsys):
    """Runs `doctor ...` and gives its exit code, output and errors."""
    from load_doctor.cli.app import main

    def run(*arguments):
        monkeypatch.setattr("sys.argv", ["doctor", *map(str, arguments)])
        monkeypatch.setattr("signal.signal", lambda *_: None)
        with pytest.raises(SystemExit) as stop:
            main()
        return stop.value.code, *capsys.readouterr()

    return run


@pytest.fixture
def dry_run(doctor, tmp_path):
    def run(body, *options, title="It breaks", **fields):
        event = {"action": "opened", "issue": {"title": title, "body": body, **fields}}
        (file := tmp_path / "event.json").write_text(json.dumps(event))
        code, output, errors = doctor("bot", "run", "--event", file, "--dry-run", *options)
        assert code == 0, errors
        return output

    return run


@pytest.fixture
def act(doctor, github, tmp_path):
    """Runs the Action's command on an event, and gives the bot's comments on that issue."""

    def run(issue, action="opened", comment=None):
        event = {"action": action, "issue": issue, "repository": {"full_name": REPO}}
        (file := tmp_path / "event.json").write_text(json.dumps(event | {"comment": comment}))
        code, _, errors = doctor("bot", "run", "--event", file)
        assert code == 0, errors
        comments = github.comments[REPO, issue["number"]]
        return [c["body"] for c in comments if c["user"]["login"] == "github-actions[bot]"]

    return run
