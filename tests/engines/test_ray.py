"""`check --ray` on a real Ray cluster of two nodes."""

import json
import os
import secrets
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from load_doctor.agent import api
from load_doctor.agent.state import Options
from load_doctor.tools.domain.errors import DoctorError
from tests.support.loopback import free_port
from tests.support.patients import Patient

RAY = Path(__file__).parents[2] / ".engines/ray/bin"
DOCTOR = Path(sys.executable).with_name("doctor")
# Ray listens on every address, so the cluster gets a network with loopback alone. It also gets
# its own process numbers, so that all of it ends with the script.
ALONE = ["unshare", "--map-root-user", "--net", "--pid", "--fork", "--kill-child", "--mount-proc"]
CLUSTER = """
set -e
ip link set lo up
start="ray start --node-ip-address 127.0.0.1 --num-cpus 0 --object-store-memory 80000000"
$start --head --port 6379 --include-dashboard false --disable-usage-stats --temp-dir {scratch} >&2
{check} > alone.json
unshare --mount sh -c "mount --bind stale model && PYTHONPATH=$PWD/extra GLOO_SOCKET_IFNAME=eth9 \
  $start --address 127.0.0.1:6379" >&2
{check} > both.json || true
"""


@pytest.mark.slow
def test_the_node_that_differs_is_named(model, tmp_path):
    shutil.copytree(model.path, tmp_path / "stale")
    with next((tmp_path / "stale").glob("*.safetensors")).open("r+b") as weights:
        weights.seek(-4, os.SEEK_END)
        weights.write(b"else")
    (tmp_path / "extra/torch-2.0.dist-info").mkdir(parents=True)
    (tmp_path / "extra/torch-2.0.dist-info/METADATA").write_text("Name: torch\nVersion: 2.0\n")
    words = [
        str(DOCTOR),
        "check",
        "--json",
        "--ray",
        "127.0.0.1:6379",
        "--",
        *Patient(model).command.argv,
    ]
    env = {
        **os.environ,
        "PATH": f"{RAY}:{os.environ['PATH']}",
        "RAY_AUTH_TOKEN": secrets.token_hex(),
    }
    # A socket's path must be short.
    with tempfile.TemporaryDirectory() as scratch:
        script = CLUSTER.format(check=shlex.join(words), scratch=scratch)
        subprocess.run([*ALONE, "sh", "-c", script], cwd=tmp_path, env=env, check=True)
    assert json.loads((tmp_path / "alone.json").read_text())["status"] == "ok"
    both = json.loads((tmp_path / "both.json").read_text())
    found = [finding["code"] for finding in both["findings"]]
    assert found == ["node-packages-differ", "node-model-differs", "node-lacks-interface"]
    assert both["status"] == "will-fail"


def test_an_address_where_nothing_listens_is_refused(model, monkeypatch, tmp_path):
    # Stands in for Ray, which is never reached.
    (tmp_path / "ray").write_text(f"#!{sys.executable}\n")
    (tmp_path / "ray").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)
    for address, message in (
        (f"127.0.0.1:{free_port()}", "no Ray cluster"),
        ("local", "HOST:PORT"),
    ):
        with pytest.raises(DoctorError, match=message):
            api.check(Patient(model).command, Options(ray=address))
