import pytest

from tests.support.rehearsals import (
    HIDDEN,
    KV,
    WIDE,
    dense,
    edited,
    inspector_of,
    mixture,
    quantized,
)

pytestmark = pytest.mark.engine
V_PROJ = "model.layers.1.self_attn.v_proj.weight"


@pytest.fixture
def rehearse(tmp_path, rehearser):
    def run(model, flags=""):
        flags = f"--skip-tokenizer-init {flags}"
        return inspector_of(tmp_path / "model", model, flags, "sglang", rehearser).facts().rehearsal

    return run


@pytest.mark.parametrize("model", [dense(), mixture()], ids=["dense", "mixture"])
def test_a_whole_checkpoint_passes(rehearse, model):
    result = rehearse(model)
    assert result.passed, result


def test_a_missing_tensor_is_found_although_sglang_raises_nothing(rehearse):
    result = rehearse(edited(dense(), drop=V_PROJ))
    assert (result.missing, result.refusal) == ({V_PROJ: (KV, HIDDEN)}, None), result


def test_a_misnamed_tensor_is_skipped_and_its_place_stays_empty(rehearse):
    result = rehearse(
        edited(dense("llama", "LlamaForCausalLM"), rename=("1.mlp.down", "1.mlp.out"))
    )
    assert result.ignored == ("model.layers.1.mlp.out_proj.weight",), result
    assert result.missing == {"model.layers.1.mlp.down_proj.weight": (HIDDEN, WIDE)}


def test_a_missing_expert_is_found_under_tensor_parallelism(rehearse):
    name = "model.layers.0.mlp.experts.3.up_proj.weight"
    result = rehearse(edited(mixture(), drop=name), "--tp-size 2")
    assert result.missing == {name: (WIDE, HIDDEN)}, result


def test_an_unknown_flag_is_refused(rehearse):
    refusal = rehearse(dense(), "--max-model-len 64").refusal
    assert refusal.stage == "flags"
    assert "--max-model-len" in refusal.message


def test_fp8_blocks_that_a_rank_would_cut_are_refused(rehearse):
    whole, split = rehearse(quantized("fp8")), rehearse(quantized("fp8"), "--tp-size 2")
    assert whole.passed, whole
    assert split.refusal.stage == "model", split
    assert "not divisible" in split.refusal.message
