import struct

import pytest

from load_doctor.knowledge.rules.config import quantized_tensors
from tests.support.launches import SMOL, Trial, quantized

LAYER = "model.layers.0.mlp.up_proj."


def gptq(zero=0x77, order=sorted):
    groups = order([index % 4 for index in range(256)])
    return {
        LAYER + "qweight": ("I32", [32, 64]),
        LAYER + "qzeros": ("I32", [4, 8], bytes([zero]) * 128),
        LAYER + "scales": ("F16", [4, 64]),
        LAYER + "g_idx": ("I32", [256], struct.pack("<256i", *groups)),
    }


AWQ = {
    LAYER + "qweight": ("I32", [256, 8]),
    LAYER + "qzeros": ("I32", [2, 8]),
    LAYER + "scales": ("F16", [2, 64]),
}
FP8 = {LAYER + "weight": ("F8_E4M3", [256, 192]), LAYER + "weight_scale_inv": ("F32", [2, 2])}
GPTQ_CONFIG = {"quant_method": "gptq", "bits": 4, "group_size": 64, "sym": True, "desc_act": False}
AWQ_CONFIG = {"quant_method": "awq", "bits": 4, "group_size": 128}
AWQ_CONFIG |= {"zero_point": True, "version": "gemm"}
FP8_CONFIG = {"quant_method": "fp8", "activation_scheme": "dynamic"}
FP8_CONFIG |= {"weight_block_size": [128, 128]}


@pytest.mark.parametrize(
    ("tensors", "stated", "right"),
    [
        (gptq(), None, GPTQ_CONFIG),
        (gptq(order=list), None, GPTQ_CONFIG | {"desc_act": True}),
        (AWQ, None, AWQ_CONFIG),
        (FP8, None, FP8_CONFIG),
        (gptq(), GPTQ_CONFIG | {"bits": 8}, GPTQ_CONFIG),
        (gptq(), GPTQ_CONFIG | {"group_size": 128}, GPTQ_CONFIG),
        (gptq(), AWQ_CONFIG, GPTQ_CONFIG),
        (AWQ, GPTQ_CONFIG, AWQ_CONFIG),
    ],
)
def test_the_config_is_read_off_the_tensors(tmp_path, tensors, stated, right):
    config = SMOL | ({"quantization_config": stated} if stated else {})
    trial = Trial(quantized_tensors, tmp_path, config, tensors=tensors)
    assert trial.codes == [f"quantization-config-{'wrong' if stated else 'missing'}"]
    changes = trial.findings()[0].fixes[0].changes
    assert trial.facts(changes).config["quantization_config"] == right
    assert trial.findings(changes) == []


@pytest.mark.parametrize(
    "tensors", [gptq(zero=0x35), AWQ | {"model.layers.1.mlp.up_proj.weight": ("F16", [64, 256])}]
)
def test_settings_that_the_tensors_do_not_show_are_not_invented(tmp_path, tensors):
    trial = Trial(quantized_tensors, tmp_path, SMOL, tensors=tensors)
    assert trial.codes == ["quantization-config-missing"] and trial.repairs() == []


@pytest.mark.parametrize(
    "config",
    [
        quantized(SMOL, "auto-round", bits=2),
        quantized(SMOL, "gptq", bits=8, dynamic={"+:.*mlp.*": {"bits": 4}}),
    ],
)
def test_other_descriptions_of_the_same_tensors(tmp_path, config):
    assert Trial(quantized_tensors, tmp_path, config, tensors=gptq()).codes == []


def test_the_quantizers_own_file_counts_when_the_method_is_named(tmp_path):
    (tmp_path / "quantize_config.json").write_text("{}")
    assert Trial(quantized_tensors, tmp_path, SMOL, "-q gptq", tensors=gptq()).codes == []
    assert Trial(quantized_tensors, tmp_path, SMOL, tensors=gptq()).codes != []


def test_only_scalars_beside_packed_weights_are_dropped(tmp_path):
    tensors = {
        LAYER + "Qidxs": ("I16", [64, 32]),
        LAYER + "Wscale": ("F32", []),
        LAYER + "weight": ("F16", []),
        "model.layers.0.gain.weight": ("F16", []),
        "model.layers.1.mlp.up_proj.Qidxs": ("I16", [64, 32]),
        "model.layers.1.mlp.up_proj.weight": ("F16", [64, 256]),
    }
    trial = Trial(quantized_tensors, tmp_path, quantized(SMOL, "quip"), tensors=tensors)
    assert trial.codes == ["placeholder-weights"] and trial.repairs()
    assert trial.findings()[0].fixes[0].changes[0].drop == [LAYER + "weight"]
