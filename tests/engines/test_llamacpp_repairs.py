"""`doctor fix` from the command line, on real llama-server."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from load_doctor.evals.models import smollm
from tests.ggufs import LLAMA_SERVER, refusal, tiny_gguf
from tests.loopback import free_port

pytestmark = pytest.mark.engine
DOCTOR = Path(sys.executable).with_name("doctor")


def fix(model, *flags, options=()):
    command = [LLAMA_SERVER, "-m", model, "-t", "1", "--port", str(free_port()), *flags]
    done = subprocess.run(
        [DOCTOR, "fix", "--yes", "--json", *options, "--", *command], capture_output=True, text=True
    )
    assert done.stdout, done.stderr
    return json.loads(done.stdout)


def codes(result):
    return {finding["code"] for finding in result["findings"] if finding["severity"] == "error"}


def test_several_faults_take_one_launch():
    flags = "--max-model-len 1k -fa off -ctv q8_0 --override-kv llama.block_count=int:29"
    result = fix(smollm.as_gguf(), *flags.split(), "--api-key", "one-key,another")
    assert result["status"] == "fixed"
    assert [attempt["outcome"] for attempt in result["attempts"]] == ["verified"]
    assert "--ctx-size 1000" in " ".join(result["command"])
    assert "llama.block_count=int:30" in result["command"]


@pytest.mark.slow
def test_a_model_that_starts_and_talks_nonsense_is_not_healthy():
    result = fix(smollm.as_gguf(), "-c", "256", "--rope-freq-base", "1")
    assert result["status"] == "not-fixed"
    assert "output-degenerate" in codes(result)


@pytest.mark.slow
def test_a_hole_of_zeros_is_found_without_a_launch(tmp_path):
    model = shutil.copy(smollm.as_gguf(), tmp_path / "m.gguf")
    with model.open("r+b") as file:
        file.seek(model.stat().st_size // 2)
        file.write(bytes(8 << 20))
    result = fix(model)
    assert (result["status"], result["attempts"]) == ("not-fixed", [])
    assert codes(result) == {"weights-zeroed"}


def test_a_split_is_rewritten_in_an_overlay_until_undo(tmp_path):
    buffers = {"blk.0.attn_rot_embd": (16,)}
    parts = tiny_gguf(tmp_path / "m.gguf", tensors=buffers, per_part=8)
    before = [part.read_bytes() for part in parts]
    result = fix(parts[1], options=["--untrained"])
    assert result["status"] == "fixed"
    assert codes(result) == {"gguf-wrong-part", "gguf-tensor-unused"}
    assert [part.read_bytes() for part in parts] == before
    assert refusal(result["command"], tmp_path / "log") == ""

    subprocess.run([DOCTOR, "undo", result["run"]], check=True, capture_output=True)
    assert not Path(result["command"][2]).exists()
