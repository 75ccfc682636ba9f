import json
import re
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from load_doctor.agent import api
from load_doctor.agent.gpu_plan import Wanted, plan
from load_doctor.agent.state import Options
from load_doctor.tools.domain.command import Command
from load_doctor.tools.domain.errors import DoctorError
from tests.support.ggufs import LLAMA_SERVER, tiny_gguf
from tests.support.launches import (
    DEEPSEEK,
    GEMMA_3,
    JAMBA,
    LLAMA_8B,
    LLAMA_70B,
    QWEN_7B,
    YI_6B,
    quantized,
)
from tests.support.loopback import free_port, running, wait_until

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
        (JAMBA, "2xH100", "vllm", "TP 2"),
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
    assert "TP 2 2 7.5 GiB 12.0 GiB 131,072 1" in " ".join(done.stdout.split())
    assert "--tensor-parallel-size 2\n" in done.stdout


def test_json_when_nothing_fits(folder):
    done = doctor(folder(DEEPSEEK), "--gpus", "8xH100", "--json")
    result = json.loads(done.stdout)
    assert (done.returncode, result["schema"], result["layouts"]) == (1, 1, [])
    assert "It fits on 16 such GPUs" in result["notes"][0]


BUSY = Wanted(context=16384, concurrency=32)


def test_a_workload_gets_a_layout_that_holds_it(folder):
    """32 requests of 16,384 tokens at 128 KiB are 64 GiB of cache."""
    for layout in plan(folder(LLAMA_8B), "2xH100", None, None, BUSY).layouts:
        assert (layout.gpus, layout.context) == (2, 16384)
        assert layout.concurrency >= 32 and layout.cache_bytes >= 32 << 30
        assert "--max-model-len 16384" in " ".join(layout.command)


def test_a_workload_that_does_not_fit_is_told_what_would(folder):
    result = plan(folder(LLAMA_8B), "H100", None, None, BUSY)
    assert result.layouts == []
    assert [each.summary for each in result.alternatives] == [
        "It fits on 2 such GPUs",
        "It fits with an FP8 KV cache",
        "It holds 27 requests of 16,384 tokens",
        "It holds 32 requests of 13,312 tokens",
    ]
    for each in result.alternatives:
        checked = api.check(Command(argv=each.layout.command), Options(gpus=each.layout.hardware))
        assert [f.code for f in checked.findings if f.family == "memory"] == []


@pytest.mark.parametrize(("engine", "written"), [("vllm", "fp8"), ("sglang", "fp8_e4m3")])
def test_the_command_asks_for_what_the_plan_assumed(folder, engine, written):
    wanted = Wanted(16384, 32, kv_cache_dtype="fp8", quantization="fp8")
    (layout,) = plan(
        folder(LLAMA_8B), "L40S", engine, None, replace(wanted, concurrency=24)
    ).layouts
    assert f"--kv-cache-dtype {written} " in " ".join(layout.command)
    assert "--quantization fp8" in " ".join(layout.command)
    assert layout.weights_bytes == pytest.approx(9.1e9, rel=0.02)


def test_more_requests_than_a_default_batch_raise_the_batch(folder):
    (layout,) = plan(folder(QWEN_7B), "A100", None, None, Wanted(1024, 500)).layouts
    assert "--max-num-seqs 500" in " ".join(layout.command)


def test_the_context_stays_within_a_limit_that_the_config_omits(folder):
    assert {o.context for o in plan(folder(GEMMA_3), "2xH100", None, None).layouts} == {131072}
    beyond = plan(folder(GEMMA_3), "2xH100", None, None, Wanted(context=200_000))
    assert beyond.layouts == [] and "ends at 131,072" in beyond.notes[0]


def test_without_gpus_the_smallest_set_ups_are_listed(folder, monkeypatch):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    result = plan(folder(LLAMA_70B), None, None, None, Wanted(8192, 16))
    found = {layout.hardware.split()[0] for layout in result.layouts}
    assert result.gpus == [] and {"2xMI300X", "2xH200", "4xH100"} <= found


@pytest.mark.parametrize(
    ("config", "wanted", "message"),
    [
        (LLAMA_8B, Wanted(kv_cache_dtype="q4_0"), "--kv-cache-dtype takes"),
        (LLAMA_8B, Wanted(quantization="tiny"), "--quantization takes"),
        (quantized(LLAMA_8B, "awq", bits=4), Wanted(quantization="fp8"), "already quantized"),
    ],
)
def test_a_wish_that_cannot_be_met_is_refused(folder, config, wanted, message):
    with pytest.raises(DoctorError, match=message):
        plan(folder(config), "H100", None, None, wanted)


@pytest.fixture
def ggufs(tmp_path):
    """The cache takes 256 bytes for each token in each of two layers."""
    long = {"llama.context_length": 1 << 24}
    tiny_gguf(tmp_path / "m-Q4_K_M.gguf", metadata=long)
    tiny_gguf(tmp_path / "m-Q8_0.gguf", metadata=long, tensors={"output.weight": (258, 128)})
    tiny_gguf(tmp_path / "mmproj-F16.gguf", architecture="clip")
    return tmp_path


@pytest.mark.parametrize(("context", "layers"), [(4096, 3), (1 << 22, 2), (1 << 23, 1)])
def test_llama_cpp_gets_the_largest_file_and_the_layers_that_fit(ggufs, context, layers):
    best, other = plan(str(ggufs), "2GB", None, None, Wanted(context)).layouts
    assert (best.name, other.name, best.layers) == ("m-Q8_0.gguf", "m-Q4_K_M.gguf", 3)
    assert (best.gpu_layers, best.cache_bytes) == (layers, (layers - 1) * context * 256)
    assert f"--n-gpu-layers {layers} --ctx-size {context}" in " ".join(best.command)


def test_a_gguf_repository_is_planned_without_a_download(ggufs, hub):
    hub.publish("team/m-GGUF", ggufs)
    (only,) = plan("team/m-GGUF", "T4", None, None, Wanted(512, 4, "q8_0", "q4_k_m")).layouts
    assert " ".join(only.command) == (
        "llama-server --hf-repo team/m-GGUF --hf-file m-Q4_K_M.gguf --n-gpu-layers 3 "
        "--ctx-size 2048 --parallel 4 --cache-type-k q8_0 --cache-type-v q8_0"
    )


@pytest.mark.engine
def test_llama_cpp_allocates_the_cache_that_was_planned(ggufs):
    (layout,) = plan(str(ggufs / "m-Q8_0.gguf"), "T4", None, None, Wanted(4096, 4, "q8_0")).layouts
    port, log = free_port(), ggufs / "log"
    command = [LLAMA_SERVER, *layout.command[1:], "-t", 1, "-v", "--port", port]
    with log.open("w") as output, running(command, port, stdout=output, stderr=output):
        wait_until(lambda: "KV buffer size" in log.read_text(errors="replace"))
    sizes = re.findall(
        r"KV buffer size = +([\d.]+) MiB|kv_cache: size = +([\d.]+)", log.read_text()
    )
    assert max(float(a or b) for a, b in sizes) == round(layout.cache_bytes / 2**20, 2)
