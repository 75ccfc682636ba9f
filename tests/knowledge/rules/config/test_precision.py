import pytest

from load_doctor.knowledge.rules.config import precision
from load_doctor.tools.engines.abilities import Abilities
from tests.support.launches import LLAMA_8B, Trial, installed, quantized

AWQ = quantized(LLAMA_8B, "awq", bits=4, group_size=128)
GEMMA = LLAMA_8B | {"model_type": "gemma2"}
BFLOAT = LLAMA_8B | {"torch_dtype": "bfloat16"}
KNOWN = Abilities(quantizations=["awq", "gptq", "fp8", "inc"])


def gptq(**settings):
    return quantized(LLAMA_8B, "gptq", **{"bits": 4, "group_size": 128, "sym": True, **settings})


@pytest.mark.parametrize(
    ("config", "setting", "codes"),
    [
        (AWQ, {"on": "V100"}, ["gpu-too-old"]),
        (AWQ, {"on": "T4"}, []),
        (AWQ, {"on": "16GB"}, []),
        (quantized(LLAMA_8B, "fp8"), {"on": "T4", "engine": "sglang"}, ["gpu-too-old"]),
        (quantized(LLAMA_8B, "fp8"), {"on": "T4"}, []),
        (LLAMA_8B, {"on": "V100", "engine": "sglang"}, ["gpu-too-old"]),
        (gptq(), {}, []),
        (gptq(desc_act=True), {}, ["quantization-variant"]),
        (gptq(desc_act=True), {"version": "0.6.6"}, []),
        (gptq(desc_act=True, group_size=-1), {}, []),
        (gptq(sym=False), {}, ["quantization-variant"]),
        (gptq(bits=3), {}, ["quantization-variant"]),
        (quantized(LLAMA_8B, "QUiP"), {}, ["quantization-unknown"]),
        (quantized(LLAMA_8B, "QUiP"), {"abilities": Abilities(quantizations=["quip"])}, []),
        (quantized(LLAMA_8B, "hqq"), {"abilities": KNOWN}, ["quantization-unknown"]),
        (quantized(LLAMA_8B, "hqq"), {}, []),
        (quantized(LLAMA_8B, "auto-round"), {"abilities": KNOWN}, []),
        (quantized(LLAMA_8B, "exl3"), {"tensors": {"a.weight": ("F16", [2, 2])}}, []),
        (BFLOAT, {"on": "T4"}, []),
        (BFLOAT, {"on": "T4", "engine": "sglang", "flags": "--dtype bfloat16"}, []),
        (GEMMA, {"flags": "--dtype bfloat16"}, []),
    ],
)
def test_support(tmp_path, config, setting, codes):
    assert Trial(precision, tmp_path, config, **setting).codes == codes


@pytest.mark.parametrize(
    ("config", "flags", "setting", "repaired"),
    [
        (BFLOAT, "--dtype bfloat16", {"on": "T4"}, "--dtype float16"),
        (BFLOAT, "", {"on": "T4", "version": "0.6.6"}, "--dtype float16"),
        (GEMMA, "--dtype half", {}, "--dtype bfloat16"),
        (GEMMA, "--dtype half", {"on": "T4"}, "--dtype float32"),
        (AWQ, "--dtype float32", {}, "--dtype bfloat16"),
        (quantized(LLAMA_8B, "mxfp4"), "--dtype half", {}, "--dtype bfloat16"),
        (quantized(LLAMA_8B, "fbgemm_fp8"), "", {}, "--allow-deprecated-quantization"),
    ],
)
def test_repairs(tmp_path, config, flags, setting, repaired):
    assert Trial(precision, tmp_path, config, flags, **setting).repairs() == [repaired]


def test_bitsandbytes_needs_its_plugin(tmp_path):
    def trial(*packages):
        environment = installed(tmp_path / str(len(packages)), dict.fromkeys(packages, ()))
        config = quantized(LLAMA_8B, "bitsandbytes")
        return Trial(precision, tmp_path, config, environment=environment, abilities=KNOWN)

    bare = trial("vllm-0.33.0")
    assert bare.findings()[0].fixes[0].changes[0].install == ["vllm-bnb-plugin"] and bare.repairs()
    assert trial("vllm-0.33.0", "vllm_bnb_plugin-0.0.3").codes == []
