"""Sizes from configs alone. Parameter counts are those on the models' cards."""

from dataclasses import replace

import pytest

from load_doctor.knowledge.sizing.breakdown import breakdown
from load_doctor.knowledge.sizing.launch import Launch
from load_doctor.render.memory import memory_lines
from load_doctor.tools.domain.change import EditArgs
from load_doctor.tools.domain.rehearsal import Rehearsal
from load_doctor.tools.domain.report import Report
from load_doctor.tools.host.gpu_models import describe_machine
from load_doctor.tools.inspector import Inspector
from tests.support.launches import (
    GEMMA_3,
    GIB,
    GPT_OSS,
    JAMBA,
    LLAMA_8B,
    NEMOTRON_H,
    QWEN_MOE,
    Trial,
    decoder,
    host,
    quantized,
)

SCOUT = {"model_type": "llama4", "text_config": {"model_type": "llama4_text"}}
QWEN_NEXT = {"model_type": "qwen3_next", "hidden_size": 2048, "full_attention_interval": 4}
MIXTRAL = decoder("mixtral", 32, 4096, 32, 8, 14336, 32000, 32768)
PHI_2 = decoder("phi", 32, 2560, 32, 32, 10240, 51200, 2048)
CODESTRAL_MAMBA = {"model_type": "mamba2", "hidden_size": 4096}
BAMBA = decoder("bamba", 32, 4096, 32, 8, 14336, 128256, 4096, attn_layer_indices=[9, 18, 27])
FIXED = f"--kv-cache-memory-bytes {8 * GIB} --max-model-len 8192"


@pytest.fixture
def facts(tmp_path):
    return lambda *args, **more: Trial(None, tmp_path, *args, **more).facts()


@pytest.mark.parametrize(
    ("config", "billions"),
    [
        (JAMBA, 51.6),
        (NEMOTRON_H, 8.89),
        (GEMMA_3, 4.3),
        (SCOUT, 107.8),
        (QWEN_NEXT, 79.7),
        (MIXTRAL, 46.7),
        (PHI_2, 2.78),
        (CODESTRAL_MAMBA, 7.29),
        (BAMBA | {"mamba_d_state": 128}, 9.78),
    ],
)
def test_parameters(facts, config, billions):
    assert Launch.of(facts(config)).weigh().total / 2e9 == pytest.approx(billions, rel=0.01)


@pytest.mark.parametrize(
    ("config", "gigabytes"),
    [
        (GPT_OSS, 13.76),
        (quantized(LLAMA_8B, "awq", bits=4, group_size=128), 5.73),
        (quantized(LLAMA_8B, "fp8"), 9.08),
        # 1.34e9 parameters of attention stay in 16 bits.
        (quantized(LLAMA_8B, "fp8", ignored_layers=["re:.*self_attn.*"]), 10.42),
        (quantized(LLAMA_8B, "fp8", ignored_layers=["model.layers.0.mlp.down_proj"]), 9.26),
        (quantized(QWEN_MOE, "fp8", ignored_layers=["model.layers.0.mlp.gate"]), 31.15),
    ],
)
def test_only_what_is_quantized_shrinks(facts, config, gigabytes):
    assert Launch.of(facts(config)).weigh().total / 1e9 == pytest.approx(gigabytes, rel=0.005)


@pytest.mark.parametrize(
    ("config", "flags", "version", "tokens"),
    [
        (LLAMA_8B, "", "0.19.0", 65536),
        (LLAMA_8B, "-tp 2", "0.19.0", 131072),
        (LLAMA_8B, "-pp 2", "0.19.0", 131072),
        (LLAMA_8B, "--kv-cache-dtype fp8", "0.19.0", 131072),
        # 5 full and 29 sliding layers make 7 groups of 5, at 4 KiB a token.
        (GEMMA_3, "", "0.19.0", 8 * GIB / 35 / 4096),
        (GEMMA_3, "--disable-hybrid-kv-cache-manager", "0.19.0", 8 * GIB / 34 / 4096),
        # Later releases log whole requests: here 5 layers of 8,192 tokens and 30 of 1,552.
        (GEMMA_3, "--max-num-batched-tokens 512", "0.21.0", 8 * GIB * 2 / (40960 + 30 * 1552)),
    ],
)
def test_tokens_as_the_engine_logs_them(facts, config, flags, version, tokens):
    report = breakdown(facts(config, f"{FIXED} {flags}", version=version))
    assert report.kv_tokens == pytest.approx(tokens, rel=0.001)


def test_the_last_stage_holds_the_sampler_and_the_middle_ones_no_embeddings(facts):
    first, middle, _, last = breakdown(facts(LLAMA_8B, "-pp 4")).gpus
    assert first.weights - middle.weights == last.weights - middle.weights == 128256 * 4096 * 2
    assert last.working > first.working and last.kv_cache == first.kv_cache


def test_without_weight_files_a_rehearsal_replaces_the_formula(facts):
    counted = facts(LLAMA_8B | {"model_type": "novel"}, "-pp 2")
    built = replace(counted, rehearse=lambda _: Rehearsal(weight_bytes=(20 * GIB, 20 * GIB)))
    assert breakdown(counted).weights < 8 * GIB
    assert breakdown(built).weights / GIB == pytest.approx(20, rel=0.01)


def test_nothing_is_reported_for_a_layout_that_cannot_start(facts):
    assert breakdown(facts(LLAMA_8B, "-tp 3")) is None
    assert breakdown(facts({})) is None


def test_a_bar_for_each_gpu(facts):
    report = breakdown(facts(LLAMA_8B, f"{FIXED} -tp 4", host("4xH100", used=[0, 0, 0, 20])))
    assert [line.plain for line in memory_lines(report, 6)] == [
        "gpu0-2 [##+++====                               ] 18.7 GiB of 79.6 GiB",
        "gpu3   [xxxxxxxxxx##+++====                     ] 38.2 GiB of 79.6 GiB",
        "        x other processes 19.5 GiB",
        "        # weights 3.8 GiB",
        "        + working 6.9 GiB",
        "        = KV cache 8.0 GiB, 262,144 tokens",
    ]


def test_a_log_corrects_the_estimate_for_the_command_that_wrote_it(tmp_path):
    """The failed launch already had a planned change, and a further one is in view."""
    trial = Trial(None, tmp_path, LLAMA_8B, "--max-model-len 8192")
    fractions = [[EditArgs(add=["--gpu-memory-utilization", str(f)])] for f in (0.5, 0.6)]
    inspector = Inspector(trial.facts().call.command, "headers", describe_machine("H100"))
    inspector.launched = fractions[0]
    report = Report(text="Available KV cache memory: 10.00 GiB")
    failed, raised = (breakdown(inspector.facts(changes, report)) for changes in fractions)
    assert failed.kv_cache / GIB == pytest.approx(10, abs=0.05)
    assert raised.kv_cache / GIB == pytest.approx(10 + 7.92, abs=0.05)
