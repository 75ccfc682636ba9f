"""GPUs are simulated. The two figures for a CPU are those at which vLLM 0.33 starts and refuses."""

import random
from dataclasses import replace

import pytest

from load_doctor.knowledge.rules.config import precision
from load_doctor.knowledge.rules.resources import memory, splits
from load_doctor.knowledge.sizing.breakdown import breakdown
from load_doctor.knowledge.sizing.launch import Launch
from load_doctor.knowledge.sizing.memory import Memory
from load_doctor.tools.domain.report import Report, RootError
from tests.support.launches import (
    DEEPSEEK,
    GEMMA_3,
    GIB,
    GPT_OSS,
    JAMBA,
    LLAMA_8B,
    LLAMA_70B,
    MISTRAL_7B,
    NEMOTRON_H,
    QWEN_7B,
    QWEN_MOE,
    SMOL,
    Trial,
    host,
    quantized,
)

SPACE = "VLLM_CPU_KVCACHE_SPACE"
SHORT = "--max-model-len 4096"


def on_cpu(folder, flags, machine=None, config=SMOL, **env):
    env["VLLM_TARGET_DEVICE"] = "cpu"
    return Trial(memory, folder, config, flags, machine or host(), env=env)


@pytest.mark.parametrize(
    ("config", "billions"),
    [(SMOL, 0.1345), (LLAMA_8B, 8.03), (LLAMA_70B, 70.55), (QWEN_7B, 7.62), (QWEN_MOE, 30.5)],
)
def test_weights_from_a_config_match_the_published_counts(tmp_path, config, billions):
    weights = Launch.of(Trial(memory, tmp_path, config).facts()).weigh()
    assert weights.total / 2e9 == pytest.approx(billions, rel=0.01)


def test_latent_attention_is_small_and_is_not_split(tmp_path):
    launch = Launch.of(Trial(memory, tmp_path, DEEPSEEK, "-tp 8").facts())
    assert Memory(launch).token_bytes == (512 + 64) * 2
    assert launch.weigh().total / 1e9 == pytest.approx(671, rel=0.01)


def test_tensors_count_as_they_are_loaded(tmp_path):
    tensors = {
        "model.embed_tokens.weight": ("F32", [100, 8]),
        "lm_head.weight": ("F32", [100, 8]),
        "model.layers.0.mlp.up_proj.qweight": ("I32", [10, 10]),
        "model.layers.30.mlp.up_proj.weight": ("BF16", [1000, 1000]),
    }
    weights = Launch.of(Trial(memory, tmp_path, SMOL, tensors=tensors).facts()).weigh()
    assert (weights.measured, weights.embeddings, weights.total) == (True, 1600, 2000)


@pytest.mark.parametrize(
    ("config", "flags", "gpus", "codes"),
    [
        (LLAMA_70B, SHORT, "H100", ["weights-do-not-fit"]),
        (LLAMA_70B, f"{SHORT} -tp 2", "2xH100", []),
        (LLAMA_70B, f"{SHORT} --cpu-offload-gb 70", "H100", []),
        (quantized(LLAMA_70B, "awq", bits=4), SHORT, "H100", []),
        (quantized(LLAMA_70B, "awq", bits=4), f"{SHORT} -tp 2 --enforce-eager", "2xRTX4090", []),
        (LLAMA_70B, f"{SHORT} --quantization bitsandbytes", "H100", []),
        (LLAMA_8B, f"{SHORT} --dtype float32", "RTX4090", ["weights-do-not-fit"]),
        (LLAMA_8B, "", "RTX4090", ["context-exceeds-cache"]),
        (LLAMA_8B, "--max-model-len 50000", "RTX4090", ["context-exceeds-cache?"]),
        (LLAMA_8B, "--max-model-len 32768", "RTX4090", []),
        (LLAMA_8B, "--max-model-len 65536 --kv-cache-dtype fp8", "RTX4090", []),
        (LLAMA_8B, "--max-model-len -1", "RTX4090", []),
        (LLAMA_8B | {"model_type": "novel"}, "", "RTX4090", ["context-exceeds-cache?"]),
        (LLAMA_8B, "--num-gpu-blocks-override 9000", "RTX4090", ["context-exceeds-cache?"]),
        (LLAMA_8B, f"{SHORT} --kv-cache-memory-bytes 20G", "RTX4090", ["cache-too-large"]),
        (MISTRAL_7B, "", "RTX4090", []),
        (MISTRAL_7B | {"sliding_window": None}, "", "RTX4090", ["context-exceeds-cache"]),
        (DEEPSEEK, "-tp 8", "8xH100", ["weights-do-not-fit"]),
        (DEEPSEEK, "-tp 8", "8xH200", []),
        (LLAMA_70B, "-tp 3", "3xT4", []),
        ({}, "", "T4", []),
    ],
)
def test_on_idle_gpus(tmp_path, config, flags, gpus, codes):
    trial = Trial(memory, tmp_path, config, flags, gpus)
    assert trial.codes == codes
    if codes:
        trial.repairs()


def test_ways_to_fit_a_context(tmp_path):
    trial = Trial(memory, tmp_path, LLAMA_8B, "--max-model-len 70000", "2xRTX4090")
    assert trial.repairs() == [
        "--max-model-len 46080 --gpu-memory-utilization 0.95",
        "--max-model-len 70000 --tensor-parallel-size 2",
        "--max-model-len 70000 --kv-cache-dtype fp8",
    ]
    assert [fix.gives_up for fix in trial.findings()[0].fixes] == ["context", "gpus", "dtype"]


def test_weights_spread_to_idle_gpus_before_the_context_is_cut(tmp_path):
    trial = Trial(memory, tmp_path, LLAMA_70B, "", "2xH100")
    spread = trial.findings()[0].fixes[0]
    cut = trial.findings(spread.changes)[0].fixes[0]
    assert (spread.gives_up, cut.gives_up) == ("gpus", "context")
    assert trial.findings([*spread.changes, *cut.changes]) == []


def test_a_low_fraction_is_raised(tmp_path):
    trial = Trial(memory, tmp_path, LLAMA_8B, f"{SHORT} --gpu-memory-utilization 0.5", "RTX4090")
    assert trial.repairs() == [f"{SHORT} --gpu-memory-utilization 0.95"]


def test_other_processes(tmp_path):
    trial = Trial(memory, tmp_path, LLAMA_8B, SHORT, host("H100", used=[30]))
    assert trial.codes == ["memory-in-use"]
    assert "gpu0: pid 77 holds 30.0 GiB" in trial.findings()[0].evidence
    assert trial.repairs() == [f"{SHORT} --gpu-memory-utilization 0.61"]
    assert Trial(memory, tmp_path, LLAMA_8B, SHORT, host("H100", used=[5])).codes == []


def test_an_idle_gpu_is_the_first_way_out(tmp_path):
    trial = Trial(memory, tmp_path, LLAMA_8B, SHORT, host("2xH100", used=[70]))
    (change,) = trial.findings()[0].fixes[0].changes
    assert (change.name, change.value) == ("CUDA_VISIBLE_DEVICES", "1")


def test_a_failed_launch_settles_a_close_call(tmp_path):
    def codes(message):
        report = Report(error=RootError(type="ValueError", message=message))
        flags = "--max-model-len 50000"
        return Trial(memory, tmp_path, LLAMA_8B, flags, "RTX4090", report=report).codes

    assert codes("To serve at least one request with the max seq len") == ["context-exceeds-cache"]
    assert codes("no such tokenizer") == ["context-exceeds-cache?"]


def failed(folder, flags, message, log="", config=LLAMA_8B, gpus="RTX4090"):
    report = Report(error=RootError(type="ValueError", message=message), text=log)
    return Trial(memory, folder, config, flags, gpus, version="0.19.0", report=report)


def test_the_failed_launchs_own_figure_sizes_the_repair(tmp_path):
    """By estimate this context fits. The engine found room for 20,000 tokens."""
    flags = "--max-model-len 32768 --gpu-memory-utilization 0.92"
    message = (
        "To serve at least one request with the models's max seq len (32768), (4.00 GiB KV cache "
        "is needed, which is larger than the available KV cache memory (2.44 GiB). Based on the "
        "available memory, the estimated maximum model length is 20000."
    )
    assert Trial(memory, tmp_path, LLAMA_8B, flags, "RTX4090", version="0.19.0").codes == []
    trial = failed(tmp_path, flags, message)
    assert trial.codes == ["context-exceeds-cache"]
    assert trial.repairs() == [
        "--max-model-len 19744 --gpu-memory-utilization 0.92",
        f"{flags} --kv-cache-dtype fp8",
    ]
    assert failed(tmp_path, "--max-model-len 30000", message).codes == []


def test_a_cache_larger_than_estimated_keeps_more_context(tmp_path):
    message = "The model's max seq len (131072) is larger than the maximum number of tokens "
    message += "that can be stored in KV cache (60000)."
    (shorter, *_) = failed(tmp_path, "--gpu-memory-utilization 0.92", message).repairs()
    assert shorter == "--gpu-memory-utilization 0.92 --max-model-len 59744"


def test_out_of_memory_in_the_warm_up_lowers_the_fraction_and_keeps_the_context(tmp_path):
    message = "CUDA out of memory occurred when warming up sampler with 1024 dummy requests."
    flags, log = f"{SHORT} --gpu-memory-utilization 0.95", "Available KV cache memory: 58.10 GiB"
    trial = failed(tmp_path, flags, message, log, gpus="H100")
    assert trial.codes == ["no-room-to-warm-up"]
    assert trial.repairs() == [f"{SHORT} --gpu-memory-utilization 0.92"]


@pytest.mark.parametrize(
    ("config", "fraction", "gpus", "version", "codes"),
    [
        (GPT_OSS, 0.95, "H100", "0.19.0", ["no-room-to-warm-up"]),
        (GPT_OSS, 0.95, "H100", "0.11.0", ["no-room-to-warm-up?"]),
        (GPT_OSS, 0.9, "H100", "0.19.0", []),
        (GPT_OSS, 0.9, "RTX4090", "0.19.0", []),
        (LLAMA_8B, 0.95, "H100", "0.19.0", []),
        (LLAMA_8B, 0.99, "H100", "0.19.0", ["no-room-to-warm-up?"]),
        (LLAMA_8B, 0.99, "H100", "0.21.0", []),
        (SMOL, 0.9, "T4", "0.19.0", []),
    ],
)
def test_what_comes_on_top_of_the_fraction(tmp_path, config, fraction, gpus, version, codes):
    flags = f"{SHORT} --gpu-memory-utilization {fraction}"
    trial = Trial(memory, tmp_path, config, flags, gpus, version=version)
    assert trial.codes == codes
    assert not codes or trial.repairs()


def test_a_hybrid_model_needs_state_for_each_sequence(tmp_path):
    flags = f"--kv-cache-memory-bytes {4 * GIB}"
    trial = Trial(memory, tmp_path, NEMOTRON_H, flags, "H100")
    assert trial.codes == ["too-few-state-blocks?"]
    assert trial.repairs() == [f"{flags} --max-num-seqs 256"]
    assert Trial(memory, tmp_path, NEMOTRON_H, flags, "H100", version="0.11.0").codes == []


def test_weights_of_a_type_that_transformers_confirms_are_certain(tmp_path):
    assert Trial(memory, tmp_path, JAMBA, SHORT, "H100").codes == ["weights-do-not-fit"]
    unknown = JAMBA | {"model_type": "novel", "hidden_act": "silu"}
    assert Trial(memory, tmp_path, unknown, SHORT, "H100").codes == ["weights-do-not-fit?"]


def test_redundant_experts_take_memory(tmp_path):
    flags = "--tp 2 --ep-size 2 --ep-num-redundant-experts 256"
    trial = Trial(memory, tmp_path, QWEN_MOE, flags, "2xH100", "sglang")
    assert trial.codes == ["weights-do-not-fit"]
    assert trial.repairs() == ["--tp 2 --ep-size 2"]


@pytest.mark.parametrize(
    ("engine", "flags", "codes"),
    [
        ("vllm", "--device-ids 1", []),
        ("vllm", "--device-ids 0", ["memory-in-use"]),
        ("sglang", "--base-gpu-id 1", []),
        ("sglang", "", ["weights-do-not-fit"]),
    ],
)
def test_flags_choose_the_gpu(tmp_path, engine, flags, codes):
    assert (
        Trial(memory, tmp_path, LLAMA_8B, flags, host("2xH100", used=[70]), engine).codes == codes
    )


def test_a_guessed_order_of_gpus_proves_nothing(tmp_path):
    machine = host("RTX4090")
    machine = replace(machine, gpus=replace(machine.gpus, order_is_guessed=True))
    assert Trial(memory, tmp_path, LLAMA_70B, SHORT, machine).codes == ["weights-do-not-fit?"]
    old = replace(machine, gpus=replace(host("V100").gpus, order_is_guessed=True))
    assert Trial(precision, tmp_path, quantized(LLAMA_8B, "awq", bits=4), "", old).codes == []


def test_sglang_starts_with_a_small_cache_but_not_on_unequal_gpus(tmp_path):
    def codes(config, flags, machine):
        return Trial(memory, tmp_path, config, flags, machine, "sglang").codes

    assert codes(LLAMA_8B, "", "RTX4090") == []
    assert codes(LLAMA_8B, "--mem-fraction-static 0.5", "RTX4090") == ["weights-do-not-fit"]
    assert codes(LLAMA_8B, "--tp 2", host("2xH100", used=[20])) == ["memory-unbalanced"]
    assert codes(LLAMA_8B, "--tp 2", host("2xH100", used=[4])) == []


def test_a_cpu_cache_is_exact_to_the_block(tmp_path):
    enough = 65 * 128 * 23040
    assert on_cpu(tmp_path, f"--kv-cache-memory-bytes {enough}").codes == []
    short = on_cpu(tmp_path, f"--kv-cache-memory-bytes {enough - 1}")
    assert short.repairs() == [
        "--kv-cache-memory-bytes 191889408",
        f"--kv-cache-memory-bytes {enough - 1} --max-model-len 7168",
    ]


def test_a_context_past_the_models_limit_is_not_blamed_on_the_cache(tmp_path):
    assert on_cpu(tmp_path, "--kv-cache-memory-bytes 1G --max-model-len 999999").codes == []


def test_the_variable_overrules_the_flag(tmp_path):
    trial = on_cpu(tmp_path, "--kv-cache-memory-bytes 1G", **{SPACE: "40"})
    assert trial.codes == ["cache-too-large"]
    assert trial.repairs() == [f"{SPACE}=4 --kv-cache-memory-bytes 1G"]
    assert on_cpu(tmp_path, "--kv-cache-memory-bytes 1", **{SPACE: "4"}).codes == []
    assert on_cpu(tmp_path, "", **{SPACE: "0"}).repairs() == [f"{SPACE}=1"]


def test_a_cgroup_limit_is_the_hosts_size(tmp_path):
    trial = on_cpu(tmp_path, "--kv-cache-memory-bytes 10G", host(cgroup_limit=8 * GIB))
    assert trial.codes == ["cache-too-large"]
    assert "cgroup" in trial.findings()[0].evidence[0] and trial.repairs()


def test_the_default_share_of_a_busy_host(tmp_path):
    trial = on_cpu(tmp_path, "", host(memory_available=20 * GIB))
    assert trial.codes == ["memory-in-use"]
    assert trial.repairs() == [f"--kv-cache-memory-bytes {4 * GIB}"]
    assert on_cpu(tmp_path, "").codes == []


@pytest.mark.parametrize("rule", [memory, splits, precision])
def test_no_value_in_a_config_trips_the_arithmetic(tmp_path, rule):
    choose = random.Random(7).choice
    odd = [None, 0, -1, 1, 3, 1.5, True, "8", [], [0, 0], [[]], {}, {"a": 1}, 10**12]
    keys = [
        *DEEPSEEK,
        *JAMBA,
        *NEMOTRON_H,
        *GEMMA_3,
        "head_dim",
        "sliding_window",
        "layer_types",
        "rope_scaling",
    ]
    inner = ["quant_method", "bits", "group_size", "weight_block_size", "config_groups", "ignore"]
    for _ in range(150):
        config = choose([DEEPSEEK, MISTRAL_7B, QWEN_MOE, JAMBA, NEMOTRON_H, GEMMA_3]) | {
            choose(keys): choose(odd)
        }
        if choose([True, False]):
            settings = {"quant_method": choose(["fp8", "awq"]), choose(inner): choose(odd)}
            config |= {"quantization_config": settings}
        flags = (
            f"--tensor-parallel-size {choose([1, 2, 3])} --pipeline-parallel-size {choose('12')}"
        )
        trial = Trial(rule, tmp_path, config, flags, "4xT4", choose(["vllm", "sglang"]))
        trial.findings()
        if rule is memory:
            breakdown(trial.facts())
