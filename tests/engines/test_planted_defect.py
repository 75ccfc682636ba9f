"""A defect that no rule knows, in a copy of real vLLM's loader. The model is scripted."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from load_doctor.evals.models import smollm
from tests.support.loopback import free_port
from tests.support.model_server import call, conclude, scripted

pytestmark = [pytest.mark.engine, pytest.mark.slow]
DOCTOR = Path(sys.executable).with_name("doctor")
ENGINE = Path(__file__).parents[2] / ".engines/vllm"
LOADER = "vllm/model_executor/model_loader/weight_utils.py"
SOUND = "            )\n\n            param.data.copy_(loaded_weight)\n    except Exception:"
PLANTED = SOUND.replace("(loaded_weight)", "(loaded_weight.as_declared())")


def shadow(installed, tree, relative):
    """Links to everything, but for one file. Its bytecode must not land in the installation."""
    parts = Path(relative).parts
    for depth in range(1, len(parts)):
        folder = Path(*parts[:depth])
        (tree / folder).mkdir(parents=True)
        for entry in (installed / folder).iterdir():
            if entry.name not in (parts[depth], "__pycache__"):
                (tree / folder / entry.name).symlink_to(entry)
    return tree / relative


def test_a_source_patch_is_verified_and_undone(tmp_path):
    (installed,) = ENGINE.glob("lib/python*/site-packages")
    original = (installed / LOADER).read_text()
    assert original.count(SOUND) == 1
    damaged = original.replace(SOUND, PLANTED)
    copy = shadow(installed, tmp_path / "tree", LOADER)
    copy.write_text(damaged)
    line = damaged[: damaged.index("as_declared")].count("\n") + 1

    def patch(new):
        return {"op": "source", "path": LOADER, "old": PLANTED, "new": new}

    replies = (
        call("read_source", path=str(copy), line=line),
        call("search_source", text="def as_declared", path="torch/_tensor.py"),
        conclude(patch(PLANTED + "\n        pass\n    except BaseException:")),
        conclude(patch(SOUND), cause="The loader calls a method that no tensor has"),
    )
    command = [ENGINE / "bin/vllm", "serve", smollm.snapshot(), "--port", str(free_port())]
    command += ["--host", "127.0.0.1", "--enforce-eager", "--max-model-len", "512"]
    command += ["--kv-cache-memory-bytes", "200000000"]
    env = {"VLLM_NO_USAGE_STATS": "1", "VLLM_HOST_IP": "127.0.0.1", "GLOO_SOCKET_IFNAME": "lo"}
    with scripted(*replies) as script:
        done = subprocess.run(
            [DOCTOR, "fix", "--json", "--allow", "source", "--max-attempts", "2", "--", *command],
            env=os.environ | env | script.environ | {"PYTHONPATH": str(tmp_path / "tree")},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
        )
    assert done.returncode == 0, done.stdout + done.stderr
    result = json.loads(done.stdout)
    assert f"{LOADER}:{line} in default_weight_loader" in script.last_said(0)
    assert f"{line}|            param.data.copy_(loaded_weight.as_declared())" in script.last_said(
        1
    )
    assert script.last_said(2) == "nothing found"
    assert "swallows an error" in script.last_said(3)
    assert [attempt["outcome"] for attempt in result["attempts"]] == ["failed", "verified"]
    assert (result["status"], result["findings"][0]["fixes"][0]["safety"]) == ("fixed", "risky")
    assert copy.read_text() == original

    subprocess.run([DOCTOR, "undo", result["run"]], check=True, capture_output=True)
    assert copy.read_text() == damaged
    assert (installed / LOADER).read_text() == original
