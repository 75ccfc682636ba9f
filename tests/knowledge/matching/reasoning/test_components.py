"""What an engine runs unasked, and the reporter's own comparisons."""

import re

import pytest

from load_doctor.knowledge.matching.reasoning.components import all_components
from load_doctor.knowledge.matching.templates import ENVIRONMENT
from tests.knowledge.matching.reports import ODD, advice, explain, first, sglang, traceback, vllm

LLAMA = "$ llama-server -m chat.gguf {}\n"


@pytest.mark.parametrize(
    ("text", "advised"),
    [
        (vllm("-tp 4", before="It hangs in the fused allreduce."), "fuse_allreduce_rms"),
        (sglang("", before="The start is stuck in the autotuner."), "flashinfer-autotune"),
        (sglang("", before="Our GLM-5 copy writes gibberish."), "shared-experts-fusion"),
        (vllm("", before="This NVFP4 MoE model writes gibberish."), "--moe-backend marlin"),
        (vllm("", traceback(ODD, "vllm/v1/worker/gpu/states.py:add")), "V2_MODEL_RUNNER=0"),
        (LLAMA.format("") + "On Vulkan it crashes at the first prompt.", "DISABLE_COOPMAT=1"),
        (LLAMA.format("") + "ROCm gives nonsense, while Vulkan is correct.", "Vulkan build"),
        (LLAMA.format("") + "It hangs while it is fitting params.", "--fit off"),
    ],
)
def test_a_default_component_is_avoided(text, advised):
    answer = explain(text)
    assert (answer.status, answer.findings[0].confidence) == ("explained", "possible")
    assert advised in answer.findings[0].fixes[0].summary


@pytest.mark.parametrize(
    ("text", "advised"),
    [
        (sglang("--disable-flashinfer-autotune", before="It is stuck, no autotuner."), "autotune"),
        (vllm("", before="It is stuck in the autotuner.", version="0.10.0"), "autotune"),
        (sglang("", before="Our Llama copy writes gibberish."), "shared-experts"),
        (LLAMA.format("") + "CUDA gives nonsense, while Vulkan is correct.", "COOPMAT"),
        (LLAMA.format("") + "On Vulkan it is slower than last year's card.", "COOPMAT"),
    ],
)
def test_a_component_that_is_off_absent_or_sound_is_left_alone(text, advised):
    assert not [fix for fix in advice(text) if advised in fix]


def test_a_component_is_no_way_around_an_unknown_model():
    log = "clip_init: failed to load model 'p.gguf': load_hparams: unknown projector type: acme"
    assert not [fix for fix in advice(LLAMA.format("") + log) if "mmproj-offload" in fix]


def test_the_setting_that_works_comes_first():
    told = "It crashes at boot. With --moe-backend triton it works."
    fix = first(vllm("--enable-lora", before=told)).fixes[0]
    assert fix.command == "--moe-backend triton"
    assert fix.changes


def test_a_report_cannot_have_a_check_turned_off():
    told = "It crashes at boot. With VLLM_SKIP_P2P_CHECK=1 it works."
    assert not first(vllm("", before=told)).fixes[0].changes


def test_the_blamed_feature_outranks_those_that_are_merely_on():
    options = "--speculative-algorithm EAGLE --enable-dp-attention"
    finding = first(sglang(options, before="With DP attention the start fails."))
    assert "--enable-dp-attention" in finding.fixes[0].summary


def test_a_feature_that_was_ruled_out_is_not_blamed():
    text = sglang("--speculative-algorithm EAGLE", before="It also crashes with EAGLE turned off.")
    assert not [fix for fix in advice(text) if "--speculative-algorithm" in fix]


def test_a_release_that_loads_the_files_makes_their_fault_uncertain():
    log = "ValueError: Total number of attention heads (9) must be divisible by tensor parallel size (2)."  # noqa: E501
    assert first(vllm("-tp 2", log)).confidence == "likely"
    assert first(vllm("-tp 2", log, before="It works with 0.30.0.")).confidence == "possible"


def test_a_regression_without_a_good_release_names_the_bad_one():
    assert "before b9100" in advice(LLAMA.format("") + "It crashes since b9100.")[0]


def test_an_update_does_not_lead_for_a_gguf_of_an_unknown_model():
    log = "llama_model_load: error loading model: unknown model architecture: 'acme'"
    card, update, *_ = advice(LLAMA.format("") + log)
    assert "model card" in card
    assert update.startswith("Update")


@pytest.mark.parametrize(
    ("sentence", "code"),
    [
        ("With my LoRA the replies are identical to the base model.", "adapter-ignored"),
        ("The whole machine freezes during the start.", "killed-for-memory"),
        ("It writes gibberish.\nParameter up.scale not found in params_dict", "weights-skipped"),
        ("The model ignores the image that I send.", "images-ignored"),
        ("It needs too much and OOMs at the start.", "gpu-memory-told"),
        ("The start fails, since the chat template throws on a filter.", "template-fails"),
        ("The first prompt ends in an access fault.", "kernel-faults"),
        ("With MTP, a json schema gives endless spaces.", "schema-not-followed"),
    ],
)
def test_further_symptoms(sentence, code):
    assert first(f"vLLM 0.30.0 is installed.\n{sentence}").code == code


@pytest.mark.parametrize(
    "sentence",
    [
        "The model does see the image that I send.",
        "It starts with no OOM.",
        "The chat template is the model's own.",
        "With MTP, a json schema gives the right fields.",
    ],
)
def test_the_same_words_without_the_trouble_are_no_symptom(sentence):
    assert not explain(f"vLLM 0.30.0 is installed.\n{sentence}").findings


@pytest.mark.parametrize(
    ("text", "advised"),
    [
        ("SGLang is correct at TP=1 and writes nonsense at TP=2.", "one GPU"),
        ("vLLM with an FP8 KV cache writes nonsense.", "--kv-cache-dtype"),
        ("vLLM writes nonsense when the RunAI streamer loads the model.", "--load-format"),
        ("llama-server crashes in b9200. The last builds: b9100 (works), b9150.", "b9100"),
    ],
)
def test_a_sentence_without_a_command_is_enough(text, advised):
    assert advised in advice(text)[0]


@pytest.mark.parametrize(("module", "found"), [("prefill_delayer", True), ("prefill", False)])
def test_without_a_command_a_module_shows_its_switch(module, found):
    log = traceback(ODD, f"sglang/srt/managers/{module}.py:__init__")
    assert ("--enable-prefill-delayer" in advice(log)[0]) is found


@pytest.mark.parametrize(("failing", "pinned"), [("transformers 5.15.0", True), ("A100", False)])
def test_a_version_that_works_is_advised_only_if_another_fails(failing, pinned):
    text = f"vLLM crashes with {failing}. On another machine it works with transformers 5.12.1."
    fixes = [fix for finding in explain(text).findings for fix in finding.fixes[:1]]
    assert any(fix.command == "pip install transformers==5.12.1" for fix in fixes) is pinned


def test_a_plea_to_report_it_is_no_refusal():
    log = "RuntimeError: The table lost a row. Please file an issue."
    assert first(vllm("", log)).code != "setting-refused"


def test_a_setting_without_effect_is_no_ignored_adapter():
    assert not explain(vllm("", before="Raising the temperature has no effect.")).findings


def test_every_component_is_well_formed():
    for component in all_components():
        for pattern in (component.words, component.code, component.spared):
            re.compile(pattern)
        conditions = [component.when, component.usual_when, *(f.when for f in component.fixes)]
        for condition in filter(None, conditions):
            ENVIRONMENT.compile_expression(condition)
