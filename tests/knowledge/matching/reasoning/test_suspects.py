import pytest

from load_doctor.knowledge.matching.reasoning.suspects import INDICATED, suspects_of
from load_doctor.tools.domain.change import EditArgs, SetEnv
from load_doctor.tools.domain.command import Command
from load_doctor.tools.logs.read import read_text, with_launch
from tests.knowledge.matching.reports import ODD, first, sglang, traceback, vllm

BUSY_VLLM = (
    "-tp 2 --kv-cache-dtype fp8 --enable-lora --enable-sleep-mode --enable-dbo --cpu-offload-gb 4"
    " --tool-call-parser qwen3_coder --enable-auto-tool-choice --reasoning-parser qwen3"
    " --load-format runai_streamer --moe-backend flashinfer_cutlass"
    """ --speculative-config '{"method": "mtp"}' --kv-transfer-config '{"kv_connector": "Nixl"}'"""
)
BUSY_SGLANG = (
    "--tp 4 --speculative-algorithm EAGLE --speculative-num-steps 3 --enable-hierarchical-cache"
    " --attention-backend fa3 --moe-a2a-backend deepep --tool-call-parser glm --enable-dp-attention"
    " --disaggregation-mode decode --lora-paths a=/a --enable-lora"
)


def indicated(text):
    return [s.option for s in suspects_of(read_text(text)) if s.weight >= INDICATED]


@pytest.mark.parametrize(
    ("frame", "option"),
    [
        ("v1/spec_decode/eagle.py:load_model", "--speculative-config"),
        ("model_executor/models/qwen3_next_mtp.py:forward", "--speculative-config"),
        ("distributed/kv_transfer/kv_connector/v1/base.py:start", "--kv-transfer-config"),
        ("device_allocator/cumem.py:sleep", "--enable-sleep-mode"),
        ("v1/worker/gpu_ubatch_wrapper.py:run", "--enable-dbo"),
        ("lora/layers/fused_moe.py:set_mapping", "--enable-lora"),
        ("model_executor/offloader/uva.py:wrap", "--cpu-offload-gb"),
        ("tool_parsers/qwen3coder_tool_parser.py:extract", "--tool-call-parser"),
        ("reasoning/qwen3_reasoning_parser.py:extract", "--reasoning-parser"),
        ("model_executor/model_loader/runai_streamer_loader.py:load_weights", "--load-format"),
        ("model_executor/layers/fused_moe/flashinfer_cutlass_moe.py:apply", "--moe-backend"),
    ],
)
def test_a_vllm_frame_points_to_its_option(frame, option):
    log = traceback(ODD, "vllm/v1/worker/gpu_worker.py:load_model", f"vllm/{frame}")
    assert indicated(vllm(BUSY_VLLM, log))[0] == option


@pytest.mark.parametrize(
    ("frame", "option"),
    [
        ("speculative/eagle_worker.py:draft", "--speculative-algorithm"),
        ("mem_cache/hiradix_cache.py:evict", "--enable-hierarchical-cache"),
        ("layers/attention/flashattention_backend.py:forward_extend", "--attention-backend"),
        ("layers/moe/token_dispatcher/deepep.py:dispatch", "--moe-a2a-backend"),
        ("function_call/glm4_moe_detector.py:detect_and_parse", "--tool-call-parser"),
        ("layers/dp_attention.py:dp_gather", "--enable-dp-attention"),
        ("disaggregation/mooncake/conn.py:poll", "--disaggregation-mode"),
        ("lora/mem_pool.py:init_buffers", "--enable-lora"),
    ],
)
def test_an_sglang_frame_points_to_its_option(frame, option):
    log = traceback(ODD, "sglang/srt/managers/scheduler.py:__init__", f"sglang/srt/{frame}")
    assert indicated(sglang(BUSY_SGLANG, log))[0] == option


@pytest.mark.parametrize(
    "frame",
    [
        "model_executor/models/qwen3_moe.py:load_weights",
        "model_executor/layers/quantization/fp8.py:create_weights",
        "v1/core/kv_cache_utils.py:get_kv_cache_configs",
    ],
)
def test_a_module_that_only_shares_a_word_with_a_value_blames_nothing(frame):
    assert indicated(vllm(BUSY_VLLM, traceback(ODD, f"vllm/{frame}"))) == []


def test_a_feature_is_removed_whole():
    log = traceback(ODD, "sglang/srt/speculative/eagle_worker.py:draft")
    finding = first(sglang(BUSY_SGLANG, log))
    assert (finding.code, finding.confidence) == ("feature-fails", "likely")
    removed = ["--speculative-algorithm", "--speculative-num-steps"]
    assert finding.fixes[0].changes == [EditArgs(remove=removed)]
    assert "slower" in finding.fixes[0].summary


@pytest.mark.parametrize(
    ("frame", "change"),
    [
        ("vllm/utils/deep_gemm.py:fp8_gemm_nt", SetEnv(name="VLLM_USE_DEEP_GEMM", value="0")),
        (
            "vllm/distributed/device_communicators/custom_all_reduce.py:capture",
            EditArgs(add=["--disable-custom-all-reduce"]),
        ),
        ("vllm/v1/worker/gpu/cudagraph_utils.py:capture", EditArgs(add=["--enforce-eager"])),
        (
            "vllm/v1/attention/backends/flashinfer.py:build",
            EditArgs(add=["--attention-backend", "TRITON_ATTN"]),
        ),
    ],
)
def test_what_the_engine_turned_on_by_itself_is_turned_off(frame, change):
    finding = first(vllm("", traceback(ODD, frame)))
    assert (finding.confidence, finding.fixes[0].changes) == ("possible", [change])


def test_the_logged_arguments_stand_in_for_the_command():
    logged = (
        "non-default args: {'model': 'a/b', 'speculative_config': {'method': 'ngram', 'k': 2}}\n"
    )
    log = traceback(ODD, "vllm/v1/spec_decode/ngram_proposer.py:propose")
    assert indicated(logged + log) == ["--speculative-config"]


def test_without_any_command_the_frames_show_the_feature():
    finding = first(traceback(ODD, "vllm/distributed/eplb/eplb_state.py:step"))
    assert (finding.confidence, finding.fixes[0].changes) == (
        "possible",
        [EditArgs(remove=["--enable-eplb"])],
    )


def test_a_native_source_file_points_to_its_option():
    text = (
        "llama-server -m a.gguf -md b.gguf -fa on\ncommon/speculative.cpp:81: GGML_ASSERT(n) failed"
    )
    assert "-md" in first(text).fixes[0].summary


def test_a_known_launch_lists_its_other_features_after_the_indicated_ones():
    argv = ["vllm", "serve", "a/b", "--kv-cache-dtype", "fp8", "--enable-eplb", "--port", "1"]
    report = read_text(traceback(ODD, "vllm/distributed/eplb/eplb_state.py:step"))
    report = with_launch(report, Command(argv=argv, env={"VLLM_API_KEY": "x"}), "vllm", "0.33.0")
    assert [s.option for s in suspects_of(report) if s.chosen] == [
        "--enable-eplb",
        "--kv-cache-dtype",
    ]
    assert "VLLM_API_KEY" not in report.variables


def test_without_a_command_the_reporter_s_words_name_the_feature():
    finding = first(f"SGLang dies when I turn on EAGLE drafting.\n{ODD}")
    assert finding.fixes[0].changes == [EditArgs(remove=["--speculative-algorithm"])]


def test_a_parser_is_not_suspected_of_a_failed_start():
    log = traceback(ODD, "vllm/v1/engine/core.py:__init__")
    assert "parser" not in first(vllm("--reasoning-parser qwen3", log)).fixes[0].summary
