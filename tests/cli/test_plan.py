import json
import subprocess
import sys
from pathlib import Path

import pytest

from load_doctor.agent import api
from load_doctor.agent.gpu_plan import plan
from load_doctor.agent.state import Options
from load_doctor.tools.domain.command import Command
from load_doctor.tools.domain.errors import DoctorError
from tests.support.launches import DEEPSEEK, LLAMA_8B, LLAMA_70B, QWEN_7B, YI_6B, quantized

DOCTOR = Path(sys.executable).with_name("doctor")


@pytest.fixture
def folder(tmp_path):
    def write(config):
        (tmp_path / "config.json").write_text(json.dumps(config))
        return str(tmp_path)

    return write


def doctor(*words):
    return subprocess.run([DOCTOR, "plan", *words], capture_output=True, text=True)


@pytest.mark.parametrize(
    ("config", "gpus", "engine", "best"),
    [
        (LLAMA_70B, "8xH100", "vllm", "TP 8"),
        (YI_6B, "4xH100", "sglang", "DP 4"),
        (QWEN_7B, "3x16GB", "vllm", "PP 3"),
        (DEEPSEEK, "16xH100", "vllm", "TP 8, PP 2"),
        (DEEPSEEK, "8xH200", "sglang", "TP 8"),
        (LLAMA_8B, "RTX4090", "vllm", "TP 1"),
    ],
)
def test_every_layout_passes_the_check(folder, config, gpus, engine, best):
    layouts = plan(folder(config), gpus, engine, None).layouts
    assert layouts[0].name == best
    for layout in layouts:
        result = api.check(Command(argv=layout.command), Options(gpus=gpus))
        assert [f.code for f in result.findings if f.family in ("memory", "parallelism")] == []
        assert result.status == "ok"


def test_the_version_matters(folder):
    def sizes(version):
        return {(o.tp, o.pp) for o in plan(folder(YI_6B), "8xA100", "vllm", version).layouts}

    assert sizes("0.2.0") == {(1, 1), (2, 1), (4, 1)}
    assert {(8, 1), (4, 2)} < sizes(None)


def test_no_layout_for_a_gpu_that_cannot_run_the_quantization(folder):
    result = plan(folder(quantized(LLAMA_8B, "awq", bits=4)), "V100", "vllm", None)
    assert (result.layouts, [f.code for f in result.findings]) == ([], ["gpu-too-old"])


def test_a_hub_model_is_measured_without_a_download(hub, model, monkeypatch, tmp_path):
    hub.publish("team/tiny", model.path)
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "cache"))
    remote, local = (plan(name, "T4", "vllm", None) for name in ("team/tiny", str(model.path)))
    assert remote.weights_bytes == local.weights_bytes and remote.notes == []
    assert not (tmp_path / "cache").exists()


@pytest.mark.parametrize(
    ("config", "engine", "version", "message"),
    [
        ({}, "vllm", None, "no config.json"),
        ({"model_type": "llama"}, "vllm", None, "does not state"),
        (LLAMA_8B, "ollama", None, "--engine takes"),
        (LLAMA_8B, "vllm", "newest", "--engine-version takes"),
    ],
)
def test_refusals(folder, config, engine, version, message):
    with pytest.raises(DoctorError, match=message):
        plan(folder(config), "T4", engine, version)


def test_the_table(folder):
    done = doctor(folder(LLAMA_8B), "--gpus", "2x24GB")
    assert done.returncode == 0
    assert "TP 2 2 7.5 GiB 11.9 GiB 131,072" in " ".join(done.stdout.split())
    assert "--tensor-parallel-size 2\n" in done.stdout


def test_json_when_nothing_fits(folder):
    done = doctor(folder(DEEPSEEK), "--gpus", "8xH100", "--json")
    result = json.loads(done.stdout)
    assert (done.returncode, result["schema"], result["layouts"]) == (1, 1, [])
    assert "It fits on 16 such GPUs" in result["notes"][0]
