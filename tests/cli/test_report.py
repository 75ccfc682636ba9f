import json
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.ggufs import LLAMA_SERVER, tiny_gguf
from tests.support.loopback import free_port
from tests.support.patients import VLLM

DOCTOR = Path(sys.executable).with_name("doctor")


@pytest.fixture
def doctor(tmp_path):
    def run(*words):
        words = [DOCTOR, *map(str, words)]
        return subprocess.run(
            words, cwd=tmp_path, capture_output=True, text=True, stdin=subprocess.DEVNULL
        )

    return run


def test_a_run_with_no_launch_is_masked_and_read_back(doctor, model, tmp_path):
    flags = ["--api-key", "open-sesame", "--max-model-len", 99999, "--port", free_port()]
    assert doctor("fix", "--", VLLM, "serve", model.path, *flags).returncode == 1
    assert doctor("report", "-o", "issue.md").returncode == 0
    text = (tmp_path / "issue.md").read_text()
    assert "sesame" not in text
    assert "4 layers, 4 heads, 2 KV heads" in text
    result = json.loads(doctor("explain", "--json", "issue.md").stdout)
    assert (result["status"], result["engine"]) == (
        "explained",
        {"name": "vllm", "version": "0.33.0"},
    )
    first = result["findings"][0]
    assert (first["code"], first["confidence"]) == ("context-beyond-model", "likely")


@pytest.mark.engine
def test_a_failed_launch_keeps_its_root_error(doctor, tmp_path):
    tiny_gguf(tmp_path / "tiny.gguf")
    words = [LLAMA_SERVER, "-m", "tiny.gguf", "--port", free_port(), "-ot", "blk=ABACUS"]
    failed = json.loads(doctor("fix", "--json", "--", *words).stdout)
    (tmp_path / "issue.md").write_text(doctor("report", failed["run"]).stdout)
    assert "1. failed after" in (tmp_path / "issue.md").read_text()
    assert json.loads(doctor("explain", "--json", "issue.md").stdout)["error"] == failed["error"]


def test_with_no_run_there_is_one_line(doctor):
    done = doctor("report")
    assert (done.returncode, done.stderr) == (2, "doctor: no runs yet\n")


@pytest.mark.parametrize(
    "words", [["serve.sh"], ["--file", "serve.sh"], ["--", "bash", "serve.sh"]]
)
def test_explain_reads_a_launch(doctor, model, tmp_path, words):
    (tmp_path / "serve.sh").write_text(f"{VLLM} serve {model.path} --max-model-len 99999\n")
    result = json.loads(doctor("explain", "--json", *words).stdout)
    assert (result["status"], result["findings"][0]["confidence"]) == ("explained", "proven")
