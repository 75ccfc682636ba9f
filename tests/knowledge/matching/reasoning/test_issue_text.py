"""Reports that are written as an issue: a title, paragraphs, and pieces of a log."""

import pytest

from load_doctor.knowledge.matching.upgrades import is_blind, only_changes_build
from load_doctor.tools.logs.read import read_text
from tests.knowledge.matching.reports import ODD, advice, explain, first, sglang, traceback, vllm

TWO_FEATURES = "--pp-size 2 --speculative-algorithm EAGLE"
STACK = """vLLM hangs before it is ready.
Thread 12 (active)
    {}
    compile_or_warm_up_model (vllm/v1/worker/gpu_worker.py:80)
"""


@pytest.mark.parametrize(
    ("title", "option"),
    [("[Bug] Pipeline parallel mode", "--pp-size"), ("[Bug] Acme 9B", "--speculative-algorithm")],
)
def test_the_title_outranks_the_text(title, option):
    told = f"{title}\nThe server crashes soon after the draft model is loaded."
    assert option in first(sglang(TWO_FEATURES, before=told)).fixes[0].summary


def test_a_title_names_an_option_in_plain_words():
    launch = "\n$ llama-server -m a.gguf --context-shift --metrics"
    assert "--context-shift" in first(f"Misc. bug: context shift crashes it{launch}").cause
    assert not any("--context-shift" in fix for fix in advice(f"Misc. bug: it crashes{launch}"))


def test_a_title_blames_a_default_that_was_turned_off():
    blamed = first("[Bug] SGLang crashes when SGLANG_ENABLE_JIT_DEEPGEMM=0")
    assert blamed.fixes[0].summary == "Unset SGLANG_ENABLE_JIT_DEEPGEMM."
    in_vain = advice("[Bug] SGLang crashes even with SGLANG_ENABLE_JIT_DEEPGEMM=0")
    assert not any(fix.startswith("Unset") for fix in in_vain)


@pytest.mark.parametrize(
    ("title", "code"), [("crashes", "feature-crashes"), ("is unusable", "feature-hangs")]
)
def test_the_title_decides_the_kind_of_trouble(title, code):
    told = f"[Bug] MTP {title}\nAfter that my client hangs for a minute."
    assert first(sglang(TWO_FEATURES, before=told)).code == code


def test_a_title_yields_to_the_logged_error():
    title, logged = "Eval bug: GGML_ASSERT(n) failed", "src/llama-acme.cpp:9: GGML_ASSERT(n) failed"
    assert read_text(f"{title}\n{logged}").error.message == logged
    assert read_text(f"{logged}\n{logged.replace('9', '8')}").error.message == logged


def test_only_what_follows_even_is_ruled_out():
    told = "[Bug] HiCache gives gibberish even without speculative decoding"
    fixes = advice(sglang("--enable-hierarchical-cache --speculative-algorithm EAGLE", before=told))
    assert "--enable-hierarchical-cache" in fixes[0]
    assert not any("--speculative-algorithm" in fix for fix in fixes)


def test_a_denied_kill_is_no_kill():
    assert first("vLLM hangs at the start. There is no kernel OOM-kill.").family != "memory"
    assert first("vLLM hangs at the start. Then there is a kernel OOM-kill.").family == "memory"


@pytest.mark.parametrize(
    ("text", "engine"),
    [
        ("It crashes with SGLANG_USE_AITER=1.", "sglang"),
        ("It crashes with --max-model-len 9.", "vllm"),
        ("It crashes with GGML_VK_DISABLE_F16=1.", "llama.cpp"),
        ("It crashes with --port 9.", None),
    ],
)
def test_an_unnamed_engine_is_known_by_its_settings(text, engine):
    assert read_text(text).engine == engine


def test_with_no_engine_a_feature_is_still_named():
    assert "speculative decoding" in first("[Bug] The MTP draft gives gibberish").cause
    assert explain("[Bug] The model gives gibberish").status != "explained"


def test_a_stack_dump_places_a_hang():
    sampling = STACK.format("top_k_sampling_from_probs (flashinfer/sampling.py:10)")
    assert "VLLM_USE_FLASHINFER_SAMPLER=0" in advice(sampling)[0]
    assert explain(STACK.format("wait (threading.py:10)")).status == "unknown"


def test_a_source_file_in_a_sentence_counts_as_a_frame():
    told = "It {} in vllm/device_allocator/cumem.py on this machine."
    options = "--enable-sleep-mode --kv-cache-dtype fp8"
    assert "--enable-sleep-mode" in advice(vllm(options, before=told.format("crashes")))[0]
    elsewhere = advice(vllm(options, before="It crashes in vllm/utils/other.py on this machine."))
    assert "--kv-cache-dtype" in elsewhere[0]


def test_the_logged_config_gives_the_options():
    logged = "Initializing a V1 LLM engine (v0.30.0) with config: model='a', kv_cache_dtype={}, x=1"
    assert read_text(logged.format("fp8")).options == {"--kv-cache-dtype": "fp8"}
    assert read_text(logged.format("auto")).options is None


def test_what_is_not_the_engine_s_option_is_no_suspect():
    told = "vLLM, built with VLLM_TARGET_DEVICE=cuda, crashes under `--restart` and `--enable-dbo`."
    fixes = " ".join(advice(told))
    assert "--enable-dbo" in fixes
    assert "--restart" not in fixes and "VLLM_TARGET_DEVICE" not in fixes


def test_the_failing_sentences_suggest_a_family():
    told = "I downloaded the file, and llama.cpp fails because it lacks {}."
    assert first(told.format("that architecture")).family == "architecture"
    assert explain(told.format("something")).status == "unknown"


def test_a_message_that_a_paragraph_quotes_does_not_explain_an_exception():
    message = "No supported CUDA architectures found for major versions [10]"
    aside = (
        f"Last week we had {message} on this machine, and got past that by building the kernels"
        " again with the right list."
    )
    assert first(f"{aside}\n{vllm('', ODD)}").code != "kernel-for-other-blackwell"
    assert first(vllm("", f"RuntimeError: {message}")).code == "kernel-for-other-blackwell"


def test_several_errors_in_words_leave_the_cause_open():
    memory = "A long prompt then gives torch.OutOfMemoryError: CUDA out of memory in vLLM.\n"
    other = "A short prompt at the start gives RuntimeError: the acme kernel broke down.\n"
    assert first(memory + other).confidence == "possible"
    logged = traceback("torch.OutOfMemoryError: CUDA out of memory.", "vllm/a.py:load_model")
    assert first(vllm("", logged)).confidence == "likely"


def test_a_release_that_works_dates_an_uncertain_cause():
    log = traceback(ODD, "vllm/v1/engine/core.py:__init__")
    assert "regression" in first(vllm("", log, before="It works with vLLM 0.30.0.")).cause
    assert "regression" not in first(vllm("", log)).cause


@pytest.mark.parametrize(("build", "advised"), [("main", True), ("release", False)])
def test_a_defect_of_a_development_build(build, advised):
    error = "AttributeError: 'AcmeRunner' object has no attribute 'window'"
    found = first(f"This happens on the latest {build} of SGLang.\n{error}")
    assert found.code == "engine-attribute-missing"
    changes = [fix for fix in found.fixes if "development build" in fix.summary]
    assert bool(changes) is advised and all(map(is_blind, changes))


def test_a_missing_tensor_of_the_draft_names_speculation_second():
    options = """--speculative-config '{"method":"mtp"}'"""
    draft = first(vllm(options, "KeyError: 'model.layers.9.mtp_block.norm.weight'"))
    assert draft.fixes[0].operator and "--speculative-config" in draft.fixes[1].summary
    assert "speculative" not in first(vllm(options, "KeyError: 'model.layers.9.a.weight'")).cause


def test_sparse_attention_is_not_sent_to_triton():
    sparse = traceback(ODD, "vllm/v1/attention/backends/mla/flashmla_sparse.py:forward")
    assert "sparse attention" in first(vllm("", sparse)).cause
    assert [only_changes_build(fix) for fix in first(vllm("", sparse)).fixes[:2]] == [False, True]
    assert not any("TRITON" in fix for fix in advice(vllm("", sparse)))
    assert "sparse" not in first(vllm("", traceback(ODD, "vllm/v1/engine/core.py:step"))).cause


@pytest.mark.parametrize(
    ("build", "code"),
    [("The prebuilt ROCm build of", "gpu-backend-not-loaded"), ("My build of", "runs-on-cpu")],
)
def test_a_gpu_build_that_finds_no_gpu(build, code):
    assert first(f"{build} llama.cpp does not detect my GPU.").code == code


@pytest.mark.parametrize(
    ("where", "code"),
    [("in an NCCL all-gather", "collective-deadlocks"), ("at once", "hang-between-nodes")],
)
def test_a_hang_across_machines(where, code):
    assert first(f"On two nodes vLLM hangs {where}.").code == code


def test_a_case_whose_remedy_was_tried_is_not_likely():
    log = traceback("ValueError: No common block size for 48.", "vllm/v1/worker/utils.py:select")
    tried = "I tried --block-size 16 too, and it did not help."
    assert first(vllm("", log, before=tried)).confidence == "possible"
    assert first(vllm("", log)).confidence == "likely"


def test_a_bisection_names_the_package_that_works():
    told = "vLLM hangs at the start, {} triton 3.5.0 -> 3.6.0."
    assert "pip install triton==3.5.0" in advice(told.format("which I bisected to"))[0]
    assert not any("triton==" in fix for fix in advice(told.format("before and after")))
