import json

import pytest

from tests.github.reports import ERROR, REPO, WRAPPER

CONFIG = {
    "architectures": ["LlamaForCausalLM"],
    "model_type": "llama",
    "hidden_size": 3584,
    "intermediate_size": 18944,
    "num_attention_heads": 28,
    "num_key_value_heads": 4,
    "num_hidden_layers": 28,
    "vocab_size": 152064,
}
ADDRESS = "/acme/llm/resolve/main/config.json"


@pytest.fixture
def answer(github, act, monkeypatch):
    """The loopback server plays the Hub too, and counts a credential sent there as a breach."""
    monkeypatch.delenv("HF_HUB_OFFLINE")
    monkeypatch.setenv("HF_ENDPOINT", github.web)
    monkeypatch.setenv("HF_TOKEN", "the-operators-own")
    github.files[ADDRESS] = json.dumps(CONFIG).encode()
    return lambda command, log: act(github.add_issue(REPO, "It breaks", f"{command}\n\n{log}"))[0]


def from_hub(github):
    return [url for _, url in github.requests if not url.startswith("/api/v3")]


def test_the_config_proves_what_the_log_says(answer, github):
    comment = answer("vllm serve acme/llm -tp 8 --chat-template /srv/t.jinja", ERROR.format(28))
    assert "**Confidence:** proven" in comment and "num_key_value_heads = 4" in comment
    assert "HF_HOME" not in comment and from_hub(github) == [ADDRESS]


def test_the_config_explains_a_report_that_has_only_the_wrapper(answer):
    comment = answer("vllm serve acme/llm --tensor-parallel-size=8", WRAPPER)
    assert "28 attention heads" in comment and "**Confidence:** likely" in comment


@pytest.mark.parametrize(
    "arguments", ["acme/llm -tp 4", "acme/llm -tp 8 --revision v2", "acme/private -tp 8"]
)
def test_it_still_asks_when_the_config_tells_nothing(answer, arguments):
    assert "cannot tell the cause" in answer(f"vllm serve {arguments}", WRAPPER)


def test_a_folder_on_the_bots_machine_is_never_read(answer, github, tmp_path, monkeypatch):
    (folder := tmp_path / "models" / "llm").mkdir(parents=True)
    (folder / "config.json").write_text(json.dumps(CONFIG))
    monkeypatch.chdir(tmp_path)
    for name in (folder, "models/llm", "./models/llm"):
        assert "cannot tell the cause" in answer(f"vllm serve {name} -tp 8", WRAPPER)


def test_the_check_can_be_switched_off(answer, github):
    github.settings[REPO] = "check_hub: false"
    assert "likely" in answer("vllm serve acme/llm -tp 8", ERROR.format(28))
    assert from_hub(github) == []
