import re

import pytest

from load_doctor.evals.reports import score_file
from load_doctor.knowledge.matching.explain import explain_report
from load_doctor.knowledge.matching.library import load_cases
from load_doctor.tools.logs.read import read_text
from tests.tools.logs.failures import FAILURES, HEADS, UNKNOWN
from tests.tools.logs.shapes import DECOYS, SHAPES, WRAPPER

OUT_OF_MEMORY = "torch.OutOfMemoryError: CUDA out of memory. Tried to allocate 224.00 MiB."


def explain(text):
    return explain_report(read_text(text))


def verdict(text):
    first = explain(text).findings[0]
    return first.code, first.confidence


@pytest.mark.parametrize("name", FAILURES)
def test_every_shape_gives_the_same_diagnosis(name):
    verdicts = {shape: verdict(reshape(FAILURES[name])) for shape, reshape in SHAPES.items()}
    assert verdicts == dict.fromkeys(SHAPES, verdict(FAILURES[name]))


def test_a_lone_line_broken_inside_a_word_still_matches():
    assert verdict(HEADS.splitlines()[-1].replace("divis", "divis\n")) == verdict(HEADS)


@pytest.mark.parametrize(
    ("version", "family"), [("0.6.3", "architecture"), ("0.9.0", "dependency")]
)
def test_no_upgrade_is_promised_to_a_version_that_has_the_architecture(version, family):
    error = "ValueError: Model architectures ['Qwen3ForCausalLM'] are not supported for now."
    assert explain(f"vLLM Version: {version}\n{error}").findings[0].family == family


def test_no_case_makes_a_package_of_an_engine_that_pip_does_not_install():
    commands = [fix.command or "" for case in load_cases().values() for fix in case.fixes]
    assert [command for command in commands if re.search(r"\{\{ engine\b", command)] == []


def test_a_known_warning_does_not_explain_an_unknown_error():
    findings = explain(DECOYS + UNKNOWN).findings
    assert findings[0].family == "quantization"
    assert {finding.confidence for finding in findings} == {"possible"}


@pytest.mark.parametrize(
    ("log", "lines", "how"),
    [
        (WRAPPER, "(EngineCore", "VLLM_LOGGING_LEVEL"),
        ("Received sigquit from a child process.", "Scheduler hit", "--log-level"),
        ("llama_model_load_from_file: failed to load model", "error loading model", "--verbose"),
        ("Error: llama runner process has terminated: exit status 2", "runner", "journalctl"),
        ("Error: ShardCannotStart", "Shard complete standard error", "docker logs"),
    ],
)
def test_a_wrapper_alone_gets_the_lines_to_send_and_how(log, lines, how):
    answer = explain(log)
    assert answer.status == "unknown"
    assert all(finding.confidence == "possible" for finding in answer.findings)
    assert lines in answer.needs[0]
    assert how in answer.needs[1]


@pytest.mark.parametrize(
    ("text", "about"),
    [
        ("vLLM gives 11 tokens/s where it gave 40.", "speed"),
        ("The model starts, but its answers are gibberish.", "answers"),
        ("[Feature]: please add a metrics page", "wish"),
        (DECOYS + "INFO:     Application startup complete.", "started"),
        ("ERROR 03-04 10:00:07 [a.py:1] Cannot use FA 3\nApplication startup complete.", "started"),
        ("openai.BadRequestError: Error code: 400 - the list is empty", "request"),
        (f'"POST /v1/completions HTTP/1.1" 200 OK\n{OUT_OF_MEMORY}', "serving"),
        ("Watchdog caught collective operation timeout: WorkNCCL(SeqNum=88210, Op", "serving"),
        (f"It crashes about twice a day.\n{OUT_OF_MEMORY}", "serving"),
        ("ERROR 03-04 10:00:07 [serving_chat.py:9] ValueError: no such role", "request"),
        (f'  File "trainer.py", line 9, in training_step\n    go()\n{OUT_OF_MEMORY}', "training"),
        (f"This happens while fine-tuning on two cards.\n{OUT_OF_MEMORY}", "training"),
    ],
)
def test_what_is_no_load_failure_gets_no_confident_answer(text, about):
    answer = explain(text)
    assert answer.status == "out-of-scope"
    assert about in answer.note
    assert all(finding.confidence == "possible" for finding in answer.findings)


def test_an_error_that_serving_raises_too_is_likely_only_with_a_sign_of_the_start():
    assert verdict(OUT_OF_MEMORY) == ("gpu-out-of-memory", "possible")
    assert verdict(f"INFO Starting to load model acme/chat\n{OUT_OF_MEMORY}")[1] == "likely"


def test_an_engine_that_a_trainer_fails_to_start_is_a_load_failure():
    assert verdict(f"vLLM fails when I try to train with it.\n{HEADS}") == verdict(HEADS)


def test_a_general_case_does_not_repeat_a_specific_one():
    log = f'  File "vllm/worker.py", line 9, in capture_model\n    go()\n{OUT_OF_MEMORY}'
    assert [finding.code for finding in explain(log).findings] == ["cuda-graph-oom"]


def test_a_second_error_keeps_its_own_finding():
    codes = [finding.code for finding in explain(f"{HEADS}\n{OUT_OF_MEMORY}").findings]
    assert (codes[0], len(codes)) == ("heads-not-divisible", 2)


def test_a_killed_engine_core_is_a_possible_memory_kill_unless_an_error_came_first():
    killed = WRAPPER.replace("{}", "{'EngineCore': -9}")
    assert explain(killed).status == "explained"
    assert verdict(killed) == ("engine-core-killed", "possible")
    assert verdict(f"{HEADS}\n{killed}") == verdict(HEADS)


def test_an_error_without_its_traceback_gets_the_case_that_the_frames_would_confirm():
    assert verdict("vLLM stops with\nKeyError: 'type'") == ("rope-type-key-absent", "possible")
    elsewhere = "  File \"vllm/serve.py\", line 3, in run\n    go()\nKeyError: 'type'"
    assert verdict(elsewhere)[0] != "rope-type-key-absent"


@pytest.mark.parametrize("error", ["KeyError: 'colour'", "AssertionError"])
def test_an_exceptions_type_alone_picks_no_case(error):
    assert verdict(f"vLLM stops with\n{error}")[0] == "defect-suspected"


def test_a_hang_is_placed_by_its_last_lines():
    answer = explain(
        "$ vllm serve acme/chat --tensor-parallel-size 2\n"
        "INFO 03-04 10:00:07 [pynccl.py:70] vLLM is using nccl==2.26.2"
    )
    assert (answer.findings[0].family, answer.findings[0].confidence) == ("distributed", "possible")
    assert "py-spy" in answer.needs[1]


@pytest.mark.parametrize(
    "text", ["Two eggs and a cup of flour.", '  File "shop.py", line 3, in pay\nLookupError: cart']
)
def test_text_about_something_else_gets_no_finding(text):
    answer = explain(text)
    assert (answer.status, answer.findings) == ("unknown", [])
    assert answer.needs


def test_the_sample_reports_are_all_answered():
    outcomes = score_file().outcomes
    assert [o.id for o in outcomes if (not o.right_fix if o.is_failure else o.confident)] == []


def test_an_empty_architecture_is_not_read_from_the_next_line():
    log = "llama_model_load: error loading model: unknown model architecture: ''\n"
    log += "llama_model_load_from_file_impl: failed to load model"
    assert verdict(log)[0] == "gguf-not-a-language-model"


def test_a_kernel_named_after_an_engine_is_not_that_engine():
    assert read_text("It fails with --moe-runner-backend trtllm in SGLang.").engine == "sglang"
    assert read_text("It fails in trtllm, and not in SGLang.").engine == "tensorrt-llm"
