"""A stand-in engine that fails, without saying why, while a certain setting is present."""

import pytest

from load_doctor.agent import api
from load_doctor.agent.state import Options
from tests.support.patients import Yes

FLAGS = ["--one", "--two", "--three", "--four"]


@pytest.fixture(autouse=True)
def no_memory(monkeypatch):
    monkeypatch.setenv("DOCTOR_WITHOUT", "recall,rehearsal")


@pytest.mark.parametrize("culprit", ["--one", "--four"])
def test_only_the_culprit_is_left_out(stand_in, culprit):
    command = stand_in(f"dislikes {culprit}", *FLAGS, "--max-model-len", "64")
    result = api.fix(command, frontend=Yes())
    assert result.status == "fixed" and len(result.attempts) <= 5
    assert result.command == [word for word in command.argv if word != culprit]
    assert (result.findings[0].code, result.attempts[-1].outcome) == (
        "setting-at-fault",
        "verified",
    )


def test_an_inherited_variable_is_found(stand_in, monkeypatch):
    monkeypatch.setenv("VLLM_ODD", "1")
    result = api.fix(stand_in("dislikes VLLM_ODD", "--one"), frontend=Yes())
    assert (result.env, result.command[-1]) == ({"VLLM_ODD": None}, "--one")


def test_two_culprits_are_both_left_out(stand_in):
    result = api.fix(stand_in("dislikes --one --two", "--one", "--two"), frontend=Yes())
    assert result.status == "fixed" and not {"--one", "--two"} & set(result.command)


def test_one_launch_clears_all_settings_and_none_of_the_essential_ones_goes(stand_in):
    flags = [*FLAGS, "--api-key", "sesame", "--kv-cache-memory-bytes", "9000000"]
    result = api.fix(stand_in("fail", *flags), frontend=Yes())
    assert [attempt.outcome for attempt in result.attempts] == ["failed", "same-error"]
    assert result.status == "not-fixed"
    assert all(flag in result.attempts[1].changes[0] for flag in FLAGS)
    assert "key" not in result.attempts[1].changes[0] and "kv" not in result.attempts[1].changes[0]


def test_with_few_launches_it_says_that_the_search_is_unfinished(stand_in):
    result = api.fix(stand_in("dislikes --two", *FLAGS), Options(max_attempts=3), Yes())
    assert result.status == "fixed" and "--max-attempts" in " ".join(result.notes)
