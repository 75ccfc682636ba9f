"""`doctor fix` from the command line, on real SGLang."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from load_doctor.evals.models import smollm

pytestmark = [pytest.mark.engine, pytest.mark.slow]
DOCTOR = Path(sys.executable).with_name("doctor")
PYTHON = Path(__file__).parents[2] / ".engines/sglang/bin/python"
ON_CPU = (
    "--host 127.0.0.1 --device cpu --attention-backend torch_native --max-total-tokens 2048 "
    "--disable-overlap-schedule --skip-server-warmup"
)
# SGLang's scheduler opens a port on every address, so it gets a network with loopback alone.
PRIVATE = ["unshare", "--map-root-user", "--net", "sh", "-c", 'ip link set lo up && exec "$@"', "-"]
LOOPBACK = {"SGLANG_HOST_IP": "127.0.0.1", "GLOO_SOCKET_IFNAME": "lo", "DO_NOT_TRACK": "1"}
ADD_VALUE_HEAD = """
import sys, torch, safetensors.torch
state = safetensors.torch.load_file(sys.argv[1])
torch.save(state | {"v_head.summary.weight": torch.ones(1, 576)}, "pytorch_model.bin")
"""


def linked_model(folder, without):
    (model := folder / "model").mkdir()
    for name in set(smollm.FILES) - {without}:
        (model / name).symlink_to(smollm.snapshot() / name)
    return model


def fix(*command):
    done = subprocess.run(
        [*PRIVATE, DOCTOR, "fix", "--yes", "--json", "--", *command, *ON_CPU.split()],
        env=os.environ | LOOPBACK,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return json.loads(done.stdout)


def test_a_wrong_config_and_foreign_flags_take_one_launch(tmp_path):
    model = linked_model(tmp_path, without="config.json")
    config = json.loads((smollm.snapshot() / "config.json").read_bytes())
    (model / "config.json").write_text(broken := json.dumps(config | {"num_key_value_heads": 9}))
    flags = ["--model-path", model, "--max-model-len", "99999", "--enforce-eager"]
    result = fix(PYTHON, "-m", "sglang.launch_server", *flags)
    assert result["status"] == "fixed"
    assert [attempt["outcome"] for attempt in result["attempts"]] == ["verified"]
    assert "--context-length 8192" in " ".join(result["command"])
    assert (model / "config.json").read_text() == broken


def test_a_value_head_is_dropped_from_a_pickle_once_sglang_has_skipped_it(tmp_path):
    model = linked_model(tmp_path, without="model.safetensors")
    weights = smollm.snapshot() / "model.safetensors"
    subprocess.run([PYTHON, "-c", ADD_VALUE_HEAD, weights], cwd=model, check=True)
    result = fix(PYTHON.with_name("sglang"), "serve", model, "--context-length", "512")
    assert result["status"] == "fixed"
    assert [attempt["outcome"] for attempt in result["attempts"]] == ["unverified", "verified"]
    assert "tensors-extra" in [finding["code"] for finding in result["findings"]]
