"""Launches on releases that are not installed."""

import json
import shlex
from dataclasses import replace

import pytest

from load_doctor.agent import api
from load_doctor.knowledge.rules.command import upgrade
from load_doctor.tools.releases.history import history
from tests.support.launches import LAUNCHERS, LLAMA_8B, Trial, quantized

LLAMA = LLAMA_8B | {"architectures": ["LlamaForCausalLM"], "max_position_embeddings": 4096}
QWEN3 = LLAMA | {"architectures": ["Qwen3ForCausalLM"], "model_type": "qwen3"}
GEMMA3 = LLAMA | {"architectures": ["Gemma3ForConditionalGeneration"], "model_type": "gemma3"}
AWQ = quantized(LLAMA, "awq", bits=4, group_size=128)
FP4 = quantized(LLAMA, "modelopt", quant_algo="NVFP4")
FP8 = quantized(LLAMA, "fp8")


@pytest.fixture
def check(tmp_path):
    def run(release, flags="", config=LLAMA, gpus="H100"):
        engine, version = release.split()
        (tmp_path / "config.json").write_text(json.dumps(config))
        command = api.Command(argv=[*LAUNCHERS[engine], str(tmp_path), *shlex.split(flags)])
        return api.check(command, api.Options(gpus=gpus, engine_version=version))

    return run


@pytest.mark.parametrize(
    ("release", "flags", "cause", "migrated"),
    [
        ("vllm 0.11.0", "--warp 9", "has no flag --warp", ""),
        ("vllm 0.11.0", "--preemption-mode swap", "old engine", ""),
        ("vllm 0.8.5", "--async-scheduling", "added in 0.10.0", ""),
        ("vllm 0.6.0", "--task embed", "added in 0.6.4", ""),
        ("vllm 0.6.0", "--enable-reasoning", "added in 0.7.1", ""),
        ("vllm 0.20.0", "--task generate", "replaced by --runner", "--runner generate"),
        ("vllm v0.9.2", "--max-model-length 99", "--max-model-len", "--max-model-len 99"),
        ("sglang 0.5.3", "--max-model-len 99", "vLLM's flag", "--context-length 99"),
    ],
)
def test_flags_are_those_of_the_release(check, tmp_path, release, flags, cause, migrated):
    result = check(release, flags)
    assert result.status == "will-fail" and cause in result.findings[0].cause
    assert result.command[result.command.index(str(tmp_path)) + 1 :] == migrated.split()


@pytest.mark.parametrize(
    ("release", "flags", "config", "gpus", "code"),
    [
        ("vllm 0.10.2", "--preemption-mode swap", LLAMA, "H100", None),
        ("sglang 0.5.3", "--enable-ep-moe", LLAMA, "H100", "option-retired"),
        ("sglang 0.4.5", "--enable-ep-moe", LLAMA, "H100", None),
        ("sglang 0.4.5", "--tp 1 --mem-fraction 0.8", LLAMA, "H100", None),
        ("vllm 0.11.0", "--dtype half", FP8, "T4", "gpu-too-old"),
        ("vllm 0.33.0", "--dtype half", FP8, "T4", None),
        ("vllm 0.11.0", "--dtype half -q fp8", LLAMA, "T4", "gpu-too-old"),
        ("vllm 0.8.5", "-q awq --dtype bfloat16", AWQ, "H100", "dtype-unsupported"),
        ("vllm 0.8.5", "--dtype bfloat16", AWQ, "H100", None),
        ("vllm 0.9.0", "", quantized(LLAMA, "modelopt", quant_algo="FP8"), "A100", "gpu-too-old"),
        ("vllm 0.11.0", "", FP4, "A100", None),
        ("vllm 0.6.6", "", GEMMA3, "H100", "architecture-unknown"),
        ("sglang 0.4.4", "", QWEN3, "H100", "architecture-unknown"),
        ("sglang 0.5.3", "", QWEN3, "H100", None),
    ],
)
def test_verdicts(check, release, flags, config, gpus, code):
    errors = [f.code for f in check(release, flags, config, gpus).findings if f.blocks_launch]
    assert errors == ([code] if code else [])


def test_an_architecture_names_its_first_release(check):
    refused, doubted = (check(f"vllm {version}", config=QWEN3) for version in ("0.6.6", "0.8.0"))
    assert (refused.status, doubted.status) == ("will-fail", "ok")
    assert all("vLLM 0.8.4 or later" in r.findings[0].fixes[0].summary for r in (refused, doubted))


@pytest.mark.parametrize(("version", "status"), [("0.11.0", "will-fail"), ("0.20.0", "ok")])
def test_serve_with_the_model_flag(tmp_path, version, status):
    (tmp_path / "config.json").write_text(json.dumps(LLAMA))
    command = api.Command(argv=["absent/vllm", "serve", "--model", str(tmp_path), "-tp", "1"])
    result = api.check(command, api.Options(gpus="H100", engine_version=version))
    assert result.status == status and ("--model" in result.command) == (status == "ok")
    assert str(tmp_path) in result.command


@pytest.mark.parametrize(
    ("version", "name", "codes"),
    [
        ("0.20.0", "VLLM_USE_V1", ["variable-ignored?"]),
        ("0.8.5", "VLLM_USE_V1", []),
        ("0.20.0", "VLLM_READ_BY_MY_SCRIPT", []),
    ],
)
def test_variables(tmp_path, version, name, codes):
    assert Trial(upgrade, tmp_path, LLAMA, version=version, env={name: "1"}).codes == codes


def test_changed_defaults_are_those_that_the_command_leaves_out(tmp_path):
    def evidence(flags):
        facts = Trial(upgrade, tmp_path, LLAMA, flags, version="0.33.0").facts()
        upgraded = replace(facts, upgrading_from=history("vllm").abilities("0.11.0"))
        return [line for finding in upgrade.check(upgraded) for line in finding.evidence]

    change = "--gpu-memory-utilization: 0.9 becomes 0.92"
    assert change in evidence("") and change not in evidence("--gpu-memory-utilization 0.8")
