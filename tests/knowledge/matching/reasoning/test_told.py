"""Reports that tell their launch and their crash in sentences, with little or no log."""

import pytest

from tests.knowledge.matching.reports import ODD, advice, explain, first, sglang, traceback, vllm


@pytest.mark.parametrize(
    ("text", "code", "advised"),
    [
        (
            "Our SGLang pod crashes at boot since we run it with `--pp-size 2`.",
            "feature-crashes",
            "Remove --pp-size",
        ),
        (
            "With a LoRA adapter on top, vLLM dies a minute into the start.",
            "feature-crashes",
            "Remove --enable-lora",
        ),
        (
            "llama-server segfaults as soon as the draft model is read.",
            "feature-crashes",
            "Remove --model-draft",
        ),
        (
            "On two nodes SGLang hangs right after it has loaded the EAGLE head.",
            "feature-hangs",
            "Remove --speculative-algorithm",
        ),
        (
            "I export GGML_CUDA_FORCE_MMQ=1 for llama-server and get gibberish from it.",
            "feature-corrupts-output",
            "Unset GGML_CUDA_FORCE_MMQ",
        ),
        (
            "In vLLM with `--kv-cache-dtype fp8` each long reply is one token repeated.",
            "feature-corrupts-output",
            "Remove --kv-cache-dtype",
        ),
    ],
)
def test_the_feature_that_a_sentence_names_is_the_suspect(text, code, advised):
    answer = explain(text)
    finding = answer.findings[0]
    assert (answer.status, finding.code, finding.confidence) == ("explained", code, "possible")
    assert finding.fixes[0].summary.startswith(advised)


@pytest.mark.parametrize(
    "text",
    [
        "SGLang crashes at boot on this box. It works with `--pp-size 2` on the other.",
        "SGLang crashes at boot on this box, and `--pp-size 2` did not help.",
        "There is no crash in SGLang with `--pp-size 2`, it is only slow.",
        "SGLang crashes at boot, also with pipeline parallelism turned off.",
    ],
)
def test_a_flag_that_is_not_part_of_a_failed_start_is_not_blamed(text):
    assert not [fix for fix in advice(text) if "Remove --pp-size" in fix]


def test_a_command_outranks_the_flags_in_a_sentence():
    text = sglang("--tp 2", before="It crashes for me, and a friend has `--pp-size 2` at home.")
    assert not [fix for fix in advice(text) if "--pp-size" in fix]


def test_a_crash_is_not_taken_for_a_hang():
    answer = explain("vLLM with TP 4 crashes for us before the port is open.")
    assert (answer.status, answer.findings) == ("unknown", [])


def test_a_start_that_never_reports_ready_is_no_healthy_start():
    told = "The workers die in graph capture, and it never prints\n`Application startup complete`."
    answer = explain(vllm("", before=told))
    assert answer.findings[0].code == "crash-in-capture"
    assert "--enforce-eager" in answer.findings[0].fixes[0].summary


def test_an_error_ends_with_its_code_block():
    text = "vLLM says:\n```\nValueError: Frobbing is not supported.\n```\n\nMy model is an AWQ one."
    assert first(text).cause == "vLLM refuses this: Frobbing is not supported."


def test_frames_that_the_reporter_shortened_still_point_to_a_feature():
    log = f"vllm/lora/layers/base.py:40 in set_lora\n{ODD}"
    assert first(vllm("--enable-lora --enable-sleep-mode", log)).cause.startswith(
        "vLLM fails in LoRA"
    )


def test_llamacpp_says_that_the_failing_file_is_the_draft():
    finding = first(
        "srv load_model: loading draft model 'small.gguf'\n"
        "llama_model_load: error loading model: done_getting_tensors: wrong number of tensors;"
        " expected 30, got 28\n"
    )
    assert "speculative decoding" in finding.cause
    assert any("--model-draft" in fix.summary for fix in finding.fixes[:2])


def test_a_mention_is_not_reported_as_the_place_of_the_error():
    text = "vLLM on WSL2 with an EAGLE head gives:\n" + traceback(
        "RuntimeError: UVA is not available", "vllm/v1/worker/gpu/buffer_utils.py:__init__"
    )
    assert first(text).code == "wsl-uva-unavailable"
    assert "It was raised in" not in first(text).cause


@pytest.mark.parametrize(("launch", "version"), [(vllm, "0.20.0"), (sglang, "0.5.10")])
def test_no_upgrade_leads_for_an_architecture_that_no_release_has(launch, version):
    log = "ValueError: Model architectures ['AcmeForCausalLM'] are not supported for now."
    fixes = advice(launch("", log, version))
    assert "architectures in config.json" in fixes[0]
    assert "No release of" in fixes[-1]
    assert not [fix for fix in fixes if fix.startswith("Upgrade")]
