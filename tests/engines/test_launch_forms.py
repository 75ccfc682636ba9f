"""Scripts and containers, each repaired and verified on a real engine."""

import json
import os
import shutil
import subprocess
import sys
import tarfile
from pathlib import Path

import pytest
import yaml

from load_doctor.evals.models import smollm
from tests.support import charts
from tests.support.ggufs import LLAMA_SERVER, tiny_gguf
from tests.support.loopback import free_port
from tests.support.patients import VLLM, fingerprint

pytestmark = pytest.mark.engine
DOCTOR = Path(sys.executable).with_name("doctor")
# crun and the default limits need privileges that a sandboxed machine lacks.
PODMAN_RUN = "podman run --runtime runc --ulimit nofile=4096:4096 --ulimit nproc=4096:4096"


def doctor(folder, *words):
    done = subprocess.run([DOCTOR, *words], cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def fixed(folder, *words):
    result = json.loads(doctor(folder, "fix", "--yes", "--json", *words))
    assert (result["status"], [a["outcome"] for a in result["attempts"]]) == ("fixed", ["verified"])
    return result


def git(folder, *words):
    identity = ["-c", "user.name=a", "-c", "user.email=a@localhost"]
    return subprocess.check_output(["git", *identity, *words], cwd=folder, text=True)


def test_a_shell_script_is_repaired_committed_and_undone(tmp_path):
    before = (
        f'#!/bin/bash\nMODEL="{smollm.as_gguf()}"  # small\n'
        f'nohup {LLAMA_SERVER} -m "$MODEL" --port {free_port()} \\\n'
        "  --threads $(echo 1) \\\n  --ctx-sise 512 > log 2>&1 &\n"
    )
    script = tmp_path / "serve.sh"
    script.write_text(before)
    script.chmod(0o755)
    for words in (["init"], ["add", "."], ["commit", "-m", "Start"]):
        git(tmp_path, *words)
    result = fixed(tmp_path, "--branch", "--file", "serve.sh")
    after = before.replace("sise", "size")
    assert (script.read_text(), result["command"]) == (after, ["./serve.sh"])
    assert git(tmp_path, "show", f"doctor/{result['run']}:serve.sh") == after
    assert "--ctx-sise" in git(tmp_path, "log", "-1", f"doctor/{result['run']}")
    doctor(tmp_path, "undo")
    assert (script.read_text(), script.stat().st_mode & 0o777) == (before, 0o755)


@pytest.mark.slow
def test_an_opaque_wrapper_gives_the_engines_own_command(tmp_path):
    argv = [
        LLAMA_SERVER,
        "-m",
        str(smollm.as_gguf()),
        "--port",
        str(free_port()),
        "--ctx-sise",
        "512",
    ]
    (tmp_path / "start.py").write_text(f"import subprocess\nsubprocess.run({argv!r})\n")
    result = fixed(tmp_path, "--", sys.executable, "start.py")
    assert result["command"] == [word.replace("sise", "size") for word in argv]


@pytest.mark.slow
def test_a_charts_patched_values_render_to_a_launch_that_vllm_serves(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", f"{charts.PROGRAMS}:{os.environ['PATH']}")
    monkeypatch.setenv("VLLM_HOST_IP", "127.0.0.1")
    monkeypatch.setenv("GLOO_SOCKET_IFNAME", "lo")
    monkeypatch.setenv("VLLM_NO_USAGE_STATS", "1")
    shutil.copytree(smollm.snapshot(), tmp_path / "model")
    # Nine heads cannot be split in two, the context is too long, and --swap-space is gone.
    values = charts.VALUES.replace("org/chat", str(tmp_path / "model")).replace("2048", "99999")
    values += "  - --enforce-eager\n  - --kv-cache-memory-bytes=400000000\n"
    charts.write_chart(tmp_path / "chart", values.replace("cards: 2", "cards: 1"))
    (tmp_path / "chart/Chart.yaml").write_text(charts.CHART.partition("dependencies")[0])
    patch = [DOCTOR, "fix", "--yes", "--file", "chart/values.yaml"]
    said = subprocess.run(patch, cwd=tmp_path, capture_output=True, text=True)
    assert "unverified" in said.stdout, said.stdout + said.stderr
    manifest = yaml.safe_load(subprocess.check_output(["helm", "template", tmp_path / "chart"]))
    [container] = manifest["spec"]["template"]["spec"]["containers"]
    assert "--max-model-len=8192" in container["args"]
    command = [VLLM, "serve", *container["args"], f"--port={free_port()}"]
    assert json.loads(doctor(tmp_path, "fix", "--json", "--", *command))["status"] == "healthy"


@pytest.fixture
def image(tmp_path):
    """Holds the C library alone. llama.cpp is mounted into it."""
    linked = subprocess.check_output(["ldd", LLAMA_SERVER], text=True).split()
    with tarfile.open(tmp_path / "image.tar", "w", dereference=True) as archive:
        for library in (word for word in linked if word.startswith(("/lib", "/usr/lib"))):
            archive.add(library)
    name = f"localhost/load-doctor-test:{free_port()}"
    subprocess.run(["podman", "import", "--quiet", tmp_path / "image.tar", name], check=True)
    yield name
    left = subprocess.check_output(["podman", "ps", "--all", "--format={{.Image}}"], text=True)
    subprocess.run(["podman", "rmi", "--force", name], check=True)
    assert name not in left


@pytest.mark.slow
def test_a_container_is_repaired_with_an_overlay_mounted(tmp_path, image):
    (tmp_path / "models").mkdir()
    tiny_gguf(tmp_path / "models/tiny.gguf", tensors={"blk.0.attn.rotary_emb.inv_freq": (16,)})
    sound = fingerprint(tmp_path / "models")
    script = tmp_path / "run.sh"
    script.write_text(
        f"{PODMAN_RUN} -d --name llm --network host \\\n"
        f"  -v {Path(LLAMA_SERVER).resolve().parents[1]}:/app:ro \\\n"
        '  -v "$PWD/models:/models:ro" \\\n'
        f"  {image} /app/bin/llama-server -m /models/tiny.gguf --port {free_port()} -t 1\n"
    )
    fixed(tmp_path, "--untrained", "--file", "run.sh")
    assert f"-v {tmp_path}/models:{tmp_path}/models:ro" in script.read_text()
    assert fingerprint(tmp_path / "models") == sound


@pytest.mark.slow
def test_a_python_script_is_repaired_and_runs_to_its_end(tmp_path, monkeypatch):
    monkeypatch.setenv("VLLM_HOST_IP", "127.0.0.1")
    monkeypatch.setenv("GLOO_SOCKET_IFNAME", "lo")
    monkeypatch.setenv("VLLM_NO_USAGE_STATS", "1")
    shutil.copytree(smollm.snapshot(), tmp_path / "model")
    before = (
        "from vllm import LLM\n\n"
        'if __name__ == "__main__":\n'
        "    llm = LLM(\n"
        '        "./model",\n'
        "        max_model_len=512,\n"
        "        swap_space=4,  # from an older release\n"
        "        enforce_eager=True,\n"
        "        kv_cache_memory_bytes=200_000_000,\n"
        "    )\n"
        '    open("answer", "w").write(llm.generate("Hello")[0].outputs[0].text)\n'
    )
    (tmp_path / "infer.py").write_text(before)
    result = fixed(tmp_path, "--", Path(VLLM).with_name("python"), "infer.py")
    assert "reads English" in result["attempts"][0]["detail"]
    assert (tmp_path / "infer.py").read_text() == before.replace("swap_space=4,  ", "")
    assert (tmp_path / "answer").exists()
