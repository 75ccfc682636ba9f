import re

import pytest

from load_doctor.knowledge.matching.reasoning.features import all_features
from load_doctor.knowledge.matching.reasoning.symptoms import all_symptoms
from load_doctor.knowledge.matching.templates import ENVIRONMENT
from tests.knowledge.matching.reports import explain, sglang, vllm


def told(sentence, options="", launch=vllm):
    return explain(launch(options, before=sentence))


@pytest.mark.parametrize(
    ("sentence", "options", "code", "advised"),
    [
        ("Each reply is just !!!!!!!!!!", "--dtype half", "float16-overflow", "bfloat16"),
        (
            "The replies are gibberish now.",
            "--kv-cache-dtype fp8",
            "feature-corrupts-output",
            "--kv-cache-dtype",
        ),
        ("It keeps generating past <|im_end|> each time.", "", "turn-never-ends", "eos_token_id"),
        ("The tool calls come back as plain text.", "", "tool-calls-as-text", "--tool-call-parser"),
        (
            "The <think> block ends up in the content.",
            "",
            "reasoning-in-content",
            "--reasoning-parser",
        ),
        (
            "Halfway through it gets killed by something.",
            "-tp 4 --cpu-offload-gb 30",
            "offload-exceeds-host",
            "--cpu-offload-gb",
        ),
        ("Halfway through it gets killed by something.", "", "killed-for-memory", "RAM"),
        ("It is stuck while it captures the graphs.", "", "hang-in-compilation", "--enforce-eager"),
        (
            "The start hangs and both cards sit at 100%.",
            "-tp 2",
            "hang-between-gpus",
            "NCCL_P2P_DISABLE",
        ),
        ("The server hangs on long prompts.", "-pp 2", "feature-hangs", "-pp"),
        ("It works with 0.30.0, but now it no longer starts.", "", "release-regression", "0.30.0"),
    ],
)
def test_a_symptom_and_the_command_give_a_cause(sentence, options, code, advised):
    answer = told(sentence, options)
    assert (answer.status, answer.findings[0].code) == ("explained", code)
    assert answer.findings[0].confidence == "possible"
    assert advised in answer.findings[0].fixes[0].summary


def test_the_feature_that_the_reporter_mentions_comes_first():
    options = "--kv-cache-dtype fp8_e4m3 --speculative-algorithm EAGLE"
    answer = told("With the draft model on, the output is garbled.", options, sglang)
    assert "--speculative-algorithm" in answer.findings[0].fixes[0].summary


@pytest.mark.parametrize(
    ("sentence", "command"),
    [
        ("All the replies are gibberish.", "doctor check"),
        ("It hangs for no reason at all.", "py-spy"),
    ],
)
def test_too_little_gets_the_one_question_that_decides(sentence, command):
    answer = told(sentence)
    assert answer.status == "unknown"
    (question,) = answer.needs
    assert command in question


@pytest.mark.parametrize(
    "sentence",
    [
        "The replies are fine and there is no garbage, but it is slow.",
        "[Feature]: warn when the output is gibberish",
        "We measured the latency with garbage collection turned off.",
    ],
)
def test_a_word_alone_is_no_symptom(sentence):
    assert told(sentence, "--dtype half --kv-cache-dtype fp8").status != "explained"


def test_every_symptom_is_well_formed():
    names = {feature.name for feature in all_features()}
    for symptom in all_symptoms():
        re.compile(symptom.says)
        for condition in filter(None, [symptom.when, *(fix.when for fix in symptom.fixes)]):
            ENVIRONMENT.compile_expression(condition)
        for text in [symptom.cause, symptom.ask or "", *(fix.summary for fix in symptom.fixes)]:
            ENVIRONMENT.parse(text)
        assert set(symptom.features) <= names, symptom.code
