import json

import pytest

from load_doctor.knowledge.recall.api import learn
from load_doctor.knowledge.recall.repairs import Repair
from load_doctor.tools import home
from load_doctor.tools.domain.findings import Fix
from tests.github.reports import ERROR, HEADS, SLOW, UNKNOWN, WRAPPER
from tests.knowledge.matching.reports import ODD, traceback, vllm

TOKEN = "hf_" + "k9Q" * 12


def test_the_comment_gives_the_reporters_numbers_a_fix_and_the_line_that_proves_it(dry_run):
    comment = dry_run(f'{HEADS}\nclient = OpenAI(api_key="not-needed")')
    assert "28 heads do not divide by 8" in comment
    assert "**Fix for vllm 0.9.1:**" in comment and "--tensor-parallel-size 4" in comment
    assert "doctor fix -- vllm serve acme/llm --tensor-parallel-size 8" in comment
    assert "**Confidence:** likely" in comment and "Automated" in comment
    assert "Revoke" not in comment


def test_a_dry_run_needs_no_token_and_sends_nothing(dry_run, github, monkeypatch):
    monkeypatch.delenv("GITHUB_TOKEN")
    monkeypatch.delenv("HF_HUB_OFFLINE")
    monkeypatch.setenv("HF_ENDPOINT", github.web)
    assert dry_run(f"{HEADS}\n{github.web}/user-attachments/files/1/engine.log")
    assert github.requests == []


def test_an_issue_form_is_read(dry_run):
    form = (
        "### vLLM version\n\n0.8.5\n\n### Model\n\n_No response_\n\n"
        f"### Log\n\n<!-- Like: CUDA out of memory -->\n```shell\n{ERROR.format(14)}\n```\n\n"
        "### Before submitting\n\n- [x] I searched for 'Failed to load' errors"
    )
    comment = dry_run(form.replace("\n", "\r\n"))
    assert "14 heads" in comment and "vllm 0.8.5" in comment


@pytest.mark.parametrize(
    ("body", "fields"),
    [
        (SLOW, {}),
        (UNKNOWN, {}),
        (None, {}),
        ("The dark theme of the website is hard to read.", {}),
        ("The settings page fails to load in my browser.", {}),
        (HEADS, {"title": "[Feature]: pad the heads"}),
        (HEADS, {"labels": [{"name": "Enhancement"}]}),
        (HEADS, {"pull_request": {}}),
        (HEADS, {"user": {"login": "nightly[bot]", "type": "Bot"}}),
        (HEADS, {"state": "closed"}),
        (HEADS, {"locked": True}),
        pytest.param(HEADS + " " * 300_000, {}, id="too long"),
    ],
)
def test_it_keeps_quiet(dry_run, body, fields):
    assert dry_run(body, **fields) == ""


def test_it_names_the_option_behind_an_unknown_error(dry_run):
    log = traceback(ODD, "vllm/v1/spec_decode/eagle.py:propose")
    assert "--speculative-config" in dry_run(vllm("--speculative-config '{}'", log))


@pytest.mark.parametrize(
    ("fixes", "speaks"),
    [
        (["Upgrade vLLM."], False),
        (["Upgrade vLLM to 0.9.2."], True),
        (["Upgrade vLLM.", "Use one GPU."], True),
    ],
)
def test_it_does_not_speak_only_to_say_upgrade(dry_run, fixes, speaks):
    case = {
        "title": "Odd",
        "family": "engine-bug",
        "affected": "any",
        "cause": "It is odd.",
        "signatures": ["the widget is odd"],
        "example": "ValueError: the widget is odd",
        "fixes": [{"summary": text, "kind": "package", "safety": "manual"} for text in fixes],
    }
    home.write_text(home.home() / "cases" / "odd.yaml", json.dumps(case))
    assert bool(dry_run(vllm("", case["example"], version="0.9.1"))) == speaks


def test_it_asks_for_the_root_error(dry_run):
    assert "EngineCore" in dry_run(WRAPPER)
    assert "cannot tell the cause" in dry_run("vLLM will not load my model since Monday.")


@pytest.mark.parametrize(
    ("setting", "body", "speaks"),
    [
        ("confidence: possible", UNKNOWN, True),
        ("confidence: proven", HEADS, False),
        ("ask_for_log: false", WRAPPER, False),
        ("enabled: false", HEADS, False),
    ],
)
def test_settings_decide_when_it_speaks(dry_run, tmp_path, setting, body, speaks):
    (file := tmp_path / "doctor.yml").write_text(setting, "utf-16")
    assert bool(dry_run(body, "--settings", file)) == speaks


@pytest.mark.parametrize("body", [HEADS, WRAPPER, UNKNOWN])
def test_a_leaked_token_is_masked_and_the_reporter_is_told(dry_run, body):
    comment = dry_run(f"vllm serve acme/llm --hf-token {TOKEN}\n\n{body}")
    assert "Revoke it now" in comment and "k9Q" not in comment


def test_a_repair_made_on_the_bots_machine_stays_private(dry_run):
    fix = Fix(kind="args", safety="safe", summary="Use /srv/private.")
    about = {"cause": "See /srv/private.", "code": "x", "family": "parallelism", "run": "r-1"}
    learn(Repair(error=ERROR.format(28), fixes=[fix], **about), pytest.fail)
    comment = dry_run(HEADS)
    assert "28 heads" in comment and "private" not in comment


@pytest.mark.parametrize(
    ("content", "code"),
    [
        (json.dumps({"issue": {"body": HEADS}}).encode("utf-16"), 0),
        (b'{"pull_request": {"number": 1}}', 0),
        (b"", 2),
        (b"[]", 2),
        (b'{"issue": {"number": "many"}}', 2),
        (b'{"issue": {}, "repository": {"full_name": "a/../b"}}', 2),
        pytest.param(b" " * 5 * 2**20, 2, id="too large"),
    ],
)
def test_an_event_file_is_read_or_refused_in_one_line(doctor, tmp_path, content, code):
    (file := tmp_path / "event.json").write_bytes(content)
    result, output, errors = doctor("bot", "run", "--event", file, "--dry-run")
    assert result == code and (output or errors.count("\n") == 1)


@pytest.mark.parametrize(
    ("frame", "error", "said"),
    [
        (
            'bitsandbytes/utils.py", line 9, in unpack_tensor_to_dict',
            "json.decoder.JSONDecodeError: Expecting value: line 1 column 1 (char 0)",
            ["quant_state", "shard"],
        ),
        (
            'vllm/model_executor/layers/quantization/quip.py", line 9, in load_weights',
            "KeyError: 'model.layers.3.mlp.up_proj.weight'",
            ["QuIP", "layers.3.mlp"],
        ),
        (
            'sglang/srt/models/deepseek_v2.py", line 9, in __init__',
            "ValueError: Weight output_partition_size = 576 is not divisible by weight "
            "quantization block_n = 128.",
            ["576", "16"],
        ),
        (
            'vllm/model_executor/guided_logits_processors.py", line 9, in convert_token_to_string',
            "TypeError: startswith first arg must be bytes or a tuple of bytes, not str",
            ["bytes", "0.6.6"],
        ),
        (
            'vllm/worker/worker.py", line 9, in profile_num_available_blocks',
            "ZeroDivisionError: float floor division by zero",
            ["KV heads", "0.2.2"],
        ),
    ],
    ids=["quant state", "quip", "fp8 block", "bytes tokens", "zero kv heads"],
)
def test_failures_whose_last_line_hides_the_cause(dry_run, frame, error, said):
    log = f'Traceback (most recent call last):\n  File "/opt/site-packages/{frame}\n{error}'
    comment = dry_run(f"### What happened?\n\n```\n{log}\n```")
    assert [words for words in said if words not in comment] == []
