"""The verifiers of completion, chat and tool calls on real SGLang."""

import pytest

from load_doctor.tools.trial import symptoms
from tests.support.verdicts import outcomes, tool_model, verdicts

pytestmark = [pytest.mark.engine, pytest.mark.slow]


def test_an_agents_launch_passes(tmp_path):
    tool_model(tmp_path)
    flags = "--tool-call-parser qwen --reasoning-parser qwen3 --grammar-backend xgrammar"
    found = verdicts("sglang", tmp_path, f"{flags} --served-model-name agent")
    assert set(outcomes(found).values()) == {"passed"}
    assert "template's format" in found["tool calls"].evidence
    assert found.keys() >= {"likelihood", "chat", "reasoning", "structured output", "context"}


def test_a_wrong_rope_base_fails_the_likelihood(tmp_path):
    tool_model(tmp_path).edit_config(rope_theta=3)
    assert outcomes(verdicts("sglang", tmp_path))["likelihood"] == symptoms.DEGENERATE


def test_a_wrong_stop_token_and_parser_each_fail(tmp_path):
    model = tool_model(tmp_path)
    model.edit_config(eos_token_id=0)
    model.edit_json("generation_config.json", eos_token_id=0)
    for name in ("tokenizer_config.json", "special_tokens_map.json"):
        model.edit_json(name, eos_token="<|endoftext|>")
    found = outcomes(verdicts("sglang", tmp_path, "--tool-call-parser pythonic"))
    assert (found["chat"], found["tool calls"]) == (symptoms.ENDLESS, symptoms.TOOLS)
