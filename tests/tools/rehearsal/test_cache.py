"""What a plain check takes from an earlier rehearsal. The results are made up."""

import os

import pytest

from load_doctor.tools.domain.rehearsal import STAGES, Refusal, Rehearsal
from load_doctor.tools.rehearsal import cache
from tests.support.rehearsals import HIDDEN, KV, dense, edited, inspector_of

PASSED = Rehearsal(checked=STAGES)
V_PROJ = "model.layers.1.self_attn.v_proj.weight"


@pytest.fixture
def learn(tmp_path):
    def remember(result, flags="", sources=()):
        inspector = inspector_of(tmp_path / "first", dense(), flags)
        cache.remember(inspector.launch(inspector.facts()), result, list(sources))

    return remember


@pytest.fixture
def plain(tmp_path):
    return lambda model, flags="": inspector_of(tmp_path / "other", model, flags).facts().rehearsal


def test_a_result_holds_for_a_copy_on_another_port(learn, plain):
    assert "--deep" in plain(dense()).why_not
    learn(PASSED, "--port 8001")
    assert plain(dense(), "--port 8002").passed


def test_it_does_not_hold_for_other_flags_variables_or_configs(learn, plain, monkeypatch):
    learn(PASSED)
    assert not plain(dense(), "-tp 2").checked
    assert not plain(dense(hidden_act="relu")).checked
    monkeypatch.setenv("VLLM_MLA_DISABLE", "1")
    assert not plain(dense()).checked


def test_a_checkpoint_with_the_same_config_and_fewer_tensors_lacks_them(learn, plain):
    learn(PASSED)
    assert plain(edited(dense(), drop=V_PROJ)).missing == {V_PROJ: (KV, HIDDEN)}
    # It may be another layout that the loader takes too.
    assert not plain(edited(dense(), rename=("v_proj", "qkv_proj"))).checked


def test_an_edit_of_the_engines_source_voids_a_result(learn, plain, tmp_path):
    source = tmp_path / "granite.py"
    source.touch()
    learn(PASSED, sources=[str(source)])
    assert plain(dense()).passed
    os.utime(source, (1, 1))
    assert not plain(dense()).checked


def test_a_refusal_is_kept_only_if_nothing_outside_the_key_can_have_caused_it(learn, plain):
    refused = Rehearsal(checked=STAGES[:2], refusal=Refusal(stage="config", type="E", message="no"))
    draft = """--speculative-config '{"model": "example/draft"}'"""
    learn(refused)
    learn(refused, draft)
    assert plain(dense()).refusal == refused.refusal
    assert not plain(dense(), draft).checked


@pytest.mark.parametrize("content", ["{", '{"format": 2, "results": {}}'])
def test_a_damaged_or_newer_file_is_ignored(learn, plain, doctor_home, content):
    learn(PASSED)
    (file,) = (doctor_home / "rehearsals").iterdir()
    file.write_text(content)
    assert not plain(dense()).checked
