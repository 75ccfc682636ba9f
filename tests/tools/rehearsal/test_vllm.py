import json
from dataclasses import replace

import pytest

from load_doctor.knowledge.models.leftovers import unread
from load_doctor.knowledge.operators.align import align_tensors
from load_doctor.knowledge.rules import run_rules
from load_doctor.tools.domain.change import EditArgs, EditJson, EditTensors
from tests.support.rehearsals import (
    HIDDEN,
    KV,
    WIDE,
    dense,
    edited,
    glm,
    inspector_of,
    mixture,
    quantized,
)

pytestmark = pytest.mark.engine
V_PROJ = "model.layers.1.self_attn.v_proj.weight"
DOWN = "model.layers.1.mlp.down_proj.weight"


@pytest.fixture
def facts(tmp_path, rehearser):
    def of(model, flags="", tokenizer="--skip-tokenizer-init"):
        return inspector_of(
            tmp_path / "m", model, f"{tokenizer} {flags}", "vllm", rehearser
        ).facts()

    return of


@pytest.mark.parametrize(
    "model",
    [dense(), mixture(), glm(), edited(dense(), drop="lm_head", tie_word_embeddings=True)],
    ids=["dense", "mixture", "transformers-backend", "tied"],
)
def test_a_whole_checkpoint_passes(facts, model):
    result = facts(model).rehearsal
    assert result.passed, result
    assert result.ignored == ()


def test_a_missing_part_of_a_fused_matrix_is_found_although_vllm_raises_nothing(facts):
    result = facts(edited(dense(), drop=V_PROJ)).rehearsal
    assert (result.missing, result.refusal) == ({V_PROJ: (KV, HIDDEN)}, None)


def test_a_tensor_that_vllm_would_crop_silently_is_misshapen(facts):
    result = facts(edited(dense(), shapes={DOWN: (HIDDEN, 2 * WIDE)})).rehearsal
    assert (result.misshapen, result.refusal) == ({DOWN: (HIDDEN, WIDE)}, None)


def test_every_fault_is_listed_although_the_loader_stops_at_the_first(facts):
    shapes = {DOWN: (WIDE, HIDDEN), "v_head.weight": (1, HIDDEN), "model.extra.weight": (3,)}
    result = facts(edited(dense(), drop=V_PROJ, shapes=shapes)).rehearsal
    assert result.misshapen == {DOWN: (HIDDEN, WIDE)}
    assert set(result.unexpected) == {"v_head.weight", "model.extra.weight"}
    assert set(result.missing) == {V_PROJ}
    assert result.refusal.stage == "tensors"
    assert result.refusal.frames[-1].file.startswith("vllm/")


def test_a_wrapper_makes_every_tensor_unexpected_and_every_plain_name_missing(facts):
    plain = {name: shape for name, (_, shape) in mixture()[1].items()}
    wrapped = facts(edited(mixture(), rename=("", "actor.")))
    assert wrapped.rehearsal.missing == plain
    assert len(wrapped.rehearsal.unexpected) == len(plain)
    assert wrapped.rehearse([EditTensors(rename={f"actor.{name}": name for name in plain})]).passed


@pytest.mark.parametrize("tied", [True, False])
def test_a_model_saved_headless_is_renamed_and_passes_only_if_its_head_was_tied(facts, tied):
    settings = {"architectures": ["LlamaModel"], "tie_word_embeddings": tied}
    headless = facts(edited(dense(), drop="lm_head", rename=("model.", ""), **settings))
    assert DOWN in headless.rehearsal.missing
    (fix,) = align_tensors(headless)
    renamed = headless.rehearse(fix.changes)
    assert (renamed.passed, set(renamed.missing)) == (tied, set() if tied else {"lm_head.weight"})


def test_a_model_of_which_the_engine_takes_no_layer_is_never_dropped_as_unread(facts):
    probed = facts(edited(dense(), shapes={"probe.weight": (3,)}))
    assert unread(probed) == {"probe.weight"}
    refused = probed.rehearsal.model_copy(update={"unexpected": tuple(probed.checkpoint.tensors)})
    assert unread(replace(probed, rehearse=lambda changes: refused)) == set()


def test_a_changed_config_is_rehearsed_without_touching_the_file(facts, tmp_path):
    refused = facts(dense(hidden_act="relu"))
    assert refused.rehearsal.refusal.stage == "model"
    assert "relu" in refused.rehearsal.refusal.message
    assert refused.rehearse([EditJson(file="config.json", set={"hidden_act": "silu"})]).passed
    assert json.loads((tmp_path / "m/config.json").read_text())["hidden_act"] == "relu"


@pytest.mark.parametrize(
    ("flags", "stage", "words"),
    [("--no-such-flag", "flags", "--no-such-flag"), ("-tp 3", "config", "divisible")],
)
def test_flags_are_refused_in_the_engines_words(facts, flags, stage, words):
    refused = facts(dense(), flags)
    assert refused.rehearsal.refusal.stage == stage
    assert words in refused.rehearsal.refusal.message
    assert refused.rehearse([EditArgs(remove=flags.split()[:1])]).improves_on(refused.rehearsal)


def test_a_broken_tokenizer_does_not_hide_a_missing_tensor(facts, tmp_path):
    (tmp_path / "m").mkdir()
    (tmp_path / "m/tokenizer.json").write_text('{"model": {"type": "Nonsense"}}')
    result = facts(edited(dense(), drop=V_PROJ), tokenizer="").rehearsal
    assert result.refusal.stage == "tokenizer", result
    assert set(result.missing) == {V_PROJ}


def test_parallel_ranks_share_the_weights_and_no_expert_goes_unchecked(facts):
    name = "model.layers.0.mlp.experts.0.up_proj.weight"
    (whole,) = facts(mixture()).rehearsal.weight_bytes
    result = facts(edited(mixture(), drop=name), "-tp 2 -pp 2 --enable-expert-parallel").rehearsal
    assert result.missing == {name: (WIDE, HIDDEN)}
    assert result.weight_bytes == pytest.approx((whole / 4, whole / 4), rel=0.05)


def test_a_quantized_checkpoint_is_checked_although_vllm_checks_none(facts):
    scales = "model.layers.1.self_attn.v_proj.scales"
    whole = facts(quantized("gptq")).rehearsal
    assert whole.passed, whole
    assert facts(edited(quantized("gptq"), drop="g_idx")).rehearsal.passed
    assert facts(edited(quantized("gptq"), drop=scales)).rehearsal.missing == {scales: (2, KV)}
    everywhere = facts(edited(quantized("gptq"), drop="k_proj.qweight")).rehearsal.missing
    assert everywhere == {f"model.layers.{n}.self_attn.k_proj.qweight": (32, KV) for n in (0, 1)}


def test_the_checkpoints_code_is_not_run_and_its_absence_is_no_verdict(facts, tmp_path):
    (tmp_path / "m").mkdir()
    (tmp_path / "m/own.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')\n")
    own = dense("homemade", "HomemadeForCausalLM", auto_map={"AutoConfig": "own.Config"})
    result = facts(own, "--trust-remote-code").rehearsal
    assert (result.checked, result.refusal) == (("flags",), None)
    assert "own code" in result.why_not
    assert not (tmp_path / "ran").exists()


def test_a_file_that_would_be_downloaded_is_no_verdict(facts):
    result = facts(dense(), "--tokenizer example/not-in-the-cache", tokenizer="").rehearsal
    assert result.refusal is None
    assert "tokenizer" not in result.checked
    assert "did not run" in result.why_not


def test_a_config_change_that_the_tables_suggest_for_a_misnamed_tensor_is_overruled(facts):
    found = run_rules(facts(edited(glm(), rename=("gate_up_proj", "dense_h_to_4h"))))
    (error,) = [finding for finding in found if finding.family.startswith(("check", "model"))]
    assert (error.code, error.origin, error.blocks_launch) == (
        "tensors-misnamed",
        "rehearsal",
        True,
    )
    assert all(fix.kind != "config" for fix in error.fixes)


@pytest.mark.parametrize(
    "flags",
    [
        "--no-enforce-eager --enable-lora --dtype float32",
        "--data-parallel-size 2 --enable-expert-parallel --distributed-executor-backend mp",
        "--runner pooling --convert embed",
    ],
)
def test_ordinary_flags_raise_no_false_alarm(facts, flags):
    result = facts(mixture(), flags).rehearsal
    assert result.passed, result


def test_a_variable_that_vllm_cannot_read_is_named(facts, monkeypatch):
    monkeypatch.setenv("VLLM_IMAGE_FETCH_TIMEOUT", "10m")
    assert "VLLM_IMAGE_FETCH_TIMEOUT" in facts(dense()).rehearsal.refusal.message
