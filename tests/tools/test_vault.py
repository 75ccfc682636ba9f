import shlex

import pytest

from load_doctor.tools.domain.command import Command
from load_doctor.tools.vault import Vault

SECRET = "Kx93mQp7Lw2ZrT5v"


@pytest.mark.parametrize(
    "line",
    [
        "HF_TOKEN={} vllm serve ./model",
        "env AZURE_STORAGE_KEY={} WANDB_KEY={} vllm serve ./model",
        "docker run -e GITHUB_PAT={} vllm/vllm-openai ./model",
        "vllm serve --hf-token {} ./model",
        "vllm serve --hf-token={} ./model",
        "vllm serve ./model --api-key {} {} --port 1",
        "bash -c 'HF_TOKEN={} vllm serve ./model --api-key {}'",
        "env HF_ENDPOINT=https://{}@127.0.0.1 vllm serve ./model",
        "vllm serve https://{}:x-oauth-basic@127.0.0.1/model",
    ],
)
def test_only_the_secret_of_a_command_is_hidden(line):
    argv = shlex.split(line.replace("{}", SECRET))
    vault = Vault.of(Command(argv=argv))
    assert " ".join(vault.masked(argv)) == " ".join(shlex.split(line.replace("{}", "***"))).replace(
        "x-oauth-basic", "***"
    )
    assert vault.masked(f"it said {SECRET}.") == "it said ***."
    assert SECRET not in str(vault.concealed(argv))
    assert vault.revealed(vault.concealed(argv)) == argv


def test_a_short_secret_leaves_the_other_words():
    argv = ["HF_TOKEN=x", "ENABLE_FUSION_PASS=1", "vllm", "serve", "xl", "-tp", "1"]
    vault = Vault.of(Command(argv=argv))
    assert vault.masked(argv) == ["HF_TOKEN=***", *argv[1:]]
    assert "HF_TOKEN=x" not in vault.concealed(argv)


def test_an_exported_secret_is_hidden_and_does_not_renumber_the_others(monkeypatch):
    command = Command(argv=["vllm", "serve", "./model", "--api-key", "typed-123"])
    monkeypatch.setenv("VLLM_API_KEY", SECRET)
    stored = Vault.of(command).concealed([f"send {SECRET}", "typed-123"])
    assert SECRET not in stored[0] and Vault().masked(f"send {SECRET}") == "send ***"
    monkeypatch.delenv("VLLM_API_KEY")
    assert Vault.of(command).revealed(stored)[1] == "typed-123"


@pytest.mark.parametrize("value", ["ollama", "team-model-7"])
def test_a_placeholder_key_does_not_mask_the_command(monkeypatch, value):
    monkeypatch.setenv("OPENAI_API_KEY", value)
    vault = Vault.of(Command(argv=["vllm", "serve", "./team-model-7"]))
    assert vault.masked("ollama serves ./team-model-7") == "ollama serves ./team-model-7"


def test_references_stored_by_the_first_release_keep_their_meaning():
    """It took the words after an assignment for secrets too, and numbered them longest first."""
    argv = ["HF_TOKEN=abc123xyz", "vllm", "serve", "./my-long-model", "--seed", "1"]
    stored = [
        "HF_TOKEN=\u27e8secret 1\u27e9",
        *(f"\u27e8secret {n}\u27e9" for n in (3, 2, 0)),
        *argv[4:],
    ]
    vault = Vault.of(Command(argv=argv))
    assert vault.revealed(stored) == argv
    assert vault.revealed(vault.concealed(argv)) == argv and "abc123" not in str(
        vault.concealed(argv)
    )
