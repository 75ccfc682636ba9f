"""`doctor eval` as a user runs it: the short slice of the suites."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.loopback import free_port

DOCTOR = Path(sys.executable).with_name("doctor")


def run(*words, cwd):
    return subprocess.run([DOCTOR, "eval", *words], capture_output=True, text=True, cwd=cwd)


@pytest.mark.engine
def test_a_case_is_judged_reported_resumed_and_compared(tmp_path):
    chosen = ("--suite", "faults", "--case", "llama-stacked", "--json")
    (case,) = json.loads(run(*chosen, "--out", "new.json", cwd=tmp_path).stdout)["cases"]
    assert (case["outcome"], case["failed_before"], case["ran_on"]) == ("fixed", True, "current")
    assert (case["predicted"], case["launches"]) == ("will-fail", 1)
    assert "![" in (tmp_path / "new.md").read_text()

    resumed = run(*chosen, "--out", "new.json", "--resume", "--engines", "none", cwd=tmp_path)
    assert json.loads(resumed.stdout)["cases"] == [case]

    skipped = run(*chosen, "--out", "old.json", "--engines", "none", cwd=tmp_path)
    assert (skipped.returncode, json.loads(skipped.stdout)["figures"]["skipped"]) == (1, 1)
    compared = run("--compare", "old.json", "new.json", cwd=tmp_path)
    assert compared.returncode == 0
    assert "skipped -> fixed" in compared.stdout


@pytest.mark.engine
def test_a_model_that_is_down_is_not_scored(tmp_path, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", f"http://127.0.0.1:{free_port()}/v1")
    done = run(
        "--suite", "faults", "--case", "llama-lost-layer", "--model", "m", "--json", cwd=tmp_path
    )
    (case,) = json.loads(done.stdout)["cases"]
    assert (done.returncode, case["outcome"]) == (1, "skipped")
    assert "could not be reached" in case["detail"]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--suite", "fault"], "give --suite"),
        (["--suite", "faults", "--case", "nope"], "no case is called 'nope'"),
        (["--suite", "faults", "--shard", "5/4"], "a share such as 1/4"),
        (["--suite", "faults", "--method", "pasted-log"], "needs --model"),
        (["--suite", "faults", "--out", "mine.json"], "no results file"),
        (["--suite", "reports", "absent.jsonl"], "absent.jsonl"),
    ],
)
def test_bad_usage_gets_one_line_and_loses_nothing(tmp_path, words, message):
    (tmp_path / "mine.json").write_text('{"notes": 1}')
    done = run(*words, cwd=tmp_path)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert message in done.stderr
    assert (tmp_path / "mine.json").read_text() == '{"notes": 1}'
