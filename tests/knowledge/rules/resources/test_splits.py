import random

import pytest

from load_doctor.knowledge.rules.resources import splits
from load_doctor.tools.domain.change import ChangePackages
from tests.support.launches import (
    DEEPSEEK,
    LLAMA_8B,
    LLAMA_70B,
    QWEN_7B,
    QWEN_MOE,
    SMOL,
    YI_6B,
    Trial,
    block_fp8,
    decoder,
    host,
    installed,
    quantized,
)

CPU = {"on": host(), "env": {"VLLM_TARGET_DEVICE": "cpu"}}
SGLANG = {"engine": "sglang"}
BIND = "VLLM_CPU_OMP_THREADS_BIND"
AWQ = quantized(QWEN_7B | {"num_attention_heads": 32, "head_dim": 128}, "awq", group_size=128)
TINY_FP8 = block_fp8(decoder("llama", 1, 384, 6, 6, 512, 49152, 512))
ODD_MOE = QWEN_MOE | {"moe_intermediate_size": 770}


@pytest.mark.parametrize(
    ("code", "config", "fails", "works", "setting"),
    [
        ("heads-not-divisible", SMOL, "-tp 2", "-tp 3", {}),
        ("heads-not-divisible", {"text_config": SMOL}, "-tp 2", "-pp 2", {}),
        ("heads-not-divisible", SMOL, "--tp 2", "--tp 2 --attn-dp-size 2", SGLANG),
        ("kv-heads-not-divisible", SMOL | {"num_attention_heads": 12}, "-tp 2", "-tp 6", {}),
        ("zero-kv-heads", YI_6B, "-tp 8", "-tp 4", {"version": "0.2.1.post1"}),
        ("vocab-not-divisible", SMOL | {"vocab_size": 32000}, "-tp 3", "", {}),
        ("width-not-divisible", LLAMA_8B | {"intermediate_size": 14338}, "-tp 4", "-tp 2", {}),
        ("width-not-divisible", ODD_MOE, "-tp 2 -dp 2", "-tp 2 -dp 2 -ep", {}),
        ("width-not-divisible", ODD_MOE, "--tp 4", "--tp 4 --ep 2", SGLANG),
        ("block-not-divisible", TINY_FP8, "-tp 2", "-tp 1", {}),
        ("block-not-divisible", block_fp8(QWEN_MOE), "-tp 8", "-tp 8 -ep", {"version": "0.10.1"}),
        ("group-not-divisible", AWQ, "-tp 8", "-tp 4", {}),
        ("quantization-not-splittable", quantized(YI_6B, "bitsandbytes"), "-tp 2", "-pp 2", {}),
        (
            "experts-not-divisible",
            QWEN_MOE | {"num_experts": 60},
            "--tp 8 --ep 8",
            "--tp 8",
            SGLANG,
        ),
        ("experts-not-divisible", QWEN_MOE | {"num_experts": 4}, "-tp 8", "-tp 4", {}),
        ("groups-not-divisible", QWEN_MOE, "--tp 2 --ep 4", "--tp 4 --ep 4", SGLANG),
        ("no-experts", LLAMA_8B, "-tp 2 -ep", "-tp 2", {}),
        ("more-stages-than-layers?", SMOL | {"num_hidden_layers": 2}, "-pp 4", "-pp 2", {}),
        ("too-few-gpus", LLAMA_8B, "-tp 4 -dp 4", "-tp 4 -dp 2", {}),
        ("too-few-gpus", LLAMA_8B, "-tp 16", "-tp 16 --nnodes 2", {}),
        ("too-few-gpus", LLAMA_8B, "-tp 16", "-tp 16 --distributed-executor-backend ray", {}),
        ("too-few-gpus", QWEN_MOE, "--tp 8 --dp 8", "--tp 8 --dp 8 --enable-dp-attention", SGLANG),
        ("too-few-numa-nodes", SMOL, "-tp 3", "", CPU),
    ],
)
def test_fault_and_near_miss(tmp_path, code, config, fails, works, setting):
    broken = Trial(splits, tmp_path, config, fails, **setting)
    assert broken.codes == [code]
    first = broken.findings()[0].fixes[0]
    assert first.changes and broken.findings(first.changes) == []
    assert Trial(splits, tmp_path, config, works, **setting).codes == []


@pytest.mark.parametrize(
    ("config", "flags", "setting"),
    [
        (YI_6B, "-tp 8", {"version": "0.2.2"}),
        (YI_6B, "-tp 8", {"version": "0.1.dev42+gabc"}),
        (block_fp8(QWEN_MOE), "-tp 8", {}),
        (quantized(QWEN_MOE, "gptq", group_size=128), "-tp 8", {}),
        (SMOL | {"vocab_size": 32000}, "--tp 3", SGLANG),
        ({}, "-tp 7", {}),
        ({"num_attention_heads": "9", "quantization_config": [1]}, "-tp 2", {}),
        (SMOL, "-tp two", {}),
    ],
)
def test_quiet(tmp_path, config, flags, setting):
    assert Trial(splits, tmp_path, config, flags, **setting).codes == []


def test_what_is_not_modelled_is_only_a_warning(tmp_path):
    odd = LLAMA_8B | {"intermediate_size": 14338}
    partly = quantized(AWQ, "awq", group_size=128, modules_to_not_convert=["mlp"])
    for config, flags, code in [
        (odd | {"model_type": "novel"}, "-tp 4", "width-not-divisible?"),
        (odd, "-tp 4 --model-impl transformers", "width-not-divisible?"),
        (partly, "-tp 8", "group-not-divisible?"),
    ]:
        assert Trial(splits, tmp_path, config, flags).codes == [code]


def test_a_pipeline_keeps_both_gpus(tmp_path):
    trial = Trial(splits, tmp_path, SMOL, "-tp 2", "2x24GB")
    assert trial.repairs() == ["--pipeline-parallel-size 2", ""]
    assert [fix.gives_up for fix in trial.findings()[0].fixes] == [None, "gpus"]


def test_no_smaller_layout_is_offered_that_cannot_hold_the_weights(tmp_path):
    trial = Trial(splits, tmp_path, LLAMA_70B, "-tp 7", "7x24GB")
    assert trial.repairs() == ["--pipeline-parallel-size 7"]


def test_old_vllm_gets_a_smaller_size_or_an_upgrade(tmp_path):
    trial = Trial(splits, tmp_path, YI_6B, "-tp 8", host("8xA100"), version="0.2.0")
    smaller, upgrade = trial.findings()[0].fixes
    assert trial.facts(smaller.changes).call.number("tp") == 4
    assert upgrade.changes == [ChangePackages(install=["vllm>=0.2.2"])]


def test_fp8_blocks_of_a_large_mixture_on_sglang(tmp_path):
    def trial(flags, version="0.4.5.post2"):
        flags = f"--tp 64 --dp 64 --enable-dp-attention --nnodes 8 {flags}"
        return Trial(splits, tmp_path, DEEPSEEK, flags, version=version, **SGLANG)

    (finding,) = trial("", "0.4.5").findings()
    assert "18432 over 64 ranks is 288" in finding.cause
    assert "valid: tensor-parallel sizes 1, 2, 4, 8, 16" in finding.evidence
    assert trial("").repairs() == ["--nnodes 2 --tp 16 --dp 16 --enable-dp-attention"]
    assert "2048 over 64 ranks" in trial("--moe-dense-tp-size 1").findings()[0].cause
    assert trial("--moe-dense-tp-size 1 --enable-deepep-moe").codes == []


def test_on_a_cpu_one_rank_comes_first(tmp_path):
    assert Trial(splits, tmp_path, SMOL, "-tp 3", **CPU).repairs() == ["", f"{BIND}=nobind -tp 3"]
    assert Trial(splits, tmp_path, SMOL, "-tp 3", host(numa_nodes=3), env=CPU["env"]).codes == []


def test_a_binding_for_two_ranks_goes_with_them(tmp_path):
    trial = Trial(splits, tmp_path, SMOL, "-tp 2", host(), env=CPU["env"] | {BIND: "0|1"})
    assert trial.codes == ["heads-not-divisible"]
    assert trial.repairs() == [f"{BIND}=None"]


def test_sglang_on_a_cpu_pads_heads_but_not_blocks(tmp_path):
    def trial(config, **env):
        return Trial(splits, tmp_path, config, "--device cpu --tp 2", host(), "sglang", env=env)

    engine, bound = {"SGLANG_USE_CPU_ENGINE": "1"}, {"SGLANG_CPU_OMP_THREADS_BIND": "0|1"}
    assert trial(SMOL, **engine).repairs()[1].startswith("SGLANG_CPU_OMP_THREADS_BIND=0,1|2,3 ")
    assert trial(SMOL, **engine, **bound).codes == []
    assert trial(SMOL, **bound).codes == ["heads-not-divisible"]
    assert trial(TINY_FP8, **engine, **bound).codes == ["block-not-divisible"]


def test_a_cpu_pipeline_needs_its_warm_up(tmp_path):
    def codes(flags):
        env = CPU["env"] | {BIND: "nobind"}
        return Trial(splits, tmp_path, SMOL, flags, host(), version="0.33.0", env=env).codes

    assert codes("-pp 2 --kv-cache-memory-bytes 1G --enforce-eager") == ["pipeline-without-warm-up"]
    assert codes("-pp 2 --kv-cache-memory-bytes 1G") == []


@pytest.mark.parametrize(
    ("bases", "codes"),
    [
        ("nn.Module, SupportsLoRA", ["pipeline-unsupported"]),
        ("\n    nn.Module,\n    SupportsPP,\n", []),
        ("LlamaForCausalLM", []),
    ],
)
def test_pipeline_support_is_read_from_the_installed_class(tmp_path, bases, codes):
    files = {
        "vllm/model_executor/models/registry.py": '"Novel": ("novel", "NovelModel"),',
        "vllm/model_executor/models/novel.py": f"class NovelModel({bases}):\n    pass",
    }
    environment = installed(tmp_path / "site", {}, files)
    config = LLAMA_8B | {"architectures": ["Novel"], "model_type": "novel"}
    assert Trial(splits, tmp_path, config, "-pp 2", environment=environment).codes == codes


def test_every_repair_satisfies_every_constraint(tmp_path):
    choose = random.Random(4).choice
    for _ in range(150):
        config = choose([SMOL, QWEN_7B, AWQ, ODD_MOE, block_fp8(QWEN_MOE), DEEPSEEK])
        engine, tp = choose(["vllm", "sglang"]), choose([1, 2, 3, 4, 6, 8, 16])
        extra = choose(["", "-ep"] if engine == "vllm" else ["", "--ep 3", "--attn-dp-size 4"])
        flags = f"--tensor-parallel-size {tp} --data-parallel-size {choose([1, 2, 3])} {extra}"
        trial = Trial(splits, tmp_path, config, flags, f"{choose([1, 3, 8])}xH200", engine)
        assert not trial.codes or trial.repairs()
