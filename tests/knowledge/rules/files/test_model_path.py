import shutil

import pytest

from tests.support.patients import Patient, tiny


@pytest.mark.parametrize(
    "typed",
    [
        "./modle",
        "./Model",
        "./model/config.json",
        "./model/model.safetensors",
        "./model/model",
        ".",
    ],
)
def test_a_path_near_the_checkpoint_leads_to_it_under_the_same_name(model, typed):
    result = Patient(model, model=typed).check()
    assert [finding.code for finding in result.findings] == ["path-near-checkpoint"]
    assert result.command[2] == "./model"
    assert result.command[-2:] == ["--served-model-name", typed]


def test_a_trainers_output_folder_stands_for_its_last_save(model):
    for step in (500, 1000):
        tiny(model.path.parent / f"out/checkpoint-{step}")
    assert Patient(model, model="./out").check().command[2] == "./out/checkpoint-1000"


def test_among_different_models_none_is_chosen(model):
    for name in ("small", "large"):
        tiny(model.path.parent / "zoo" / name)
    result = Patient(model, model="./zoo").check()
    assert (result.status, result.command) == ("will-fail", [])


def test_another_number_is_another_model(tmp_path, hub):
    patient = Patient(tiny(tmp_path / "llama-7b"), model="./llama-8b")
    assert patient.codes == ["model-not-found"]


def test_a_hub_id_is_read_without_a_download(model, hub):
    model.edit_config(hidden_size=256)
    hub.publish("acme/tiny", model.path)
    assert Patient(model, model="acme/tinier").codes == ["model-not-found"]
    patient = Patient(model, model="acme/tiny")
    assert patient.codes == ["config-dimension-wrong"]
    assert patient.repaired().tensors() == model.tensors()


def test_an_adapter_is_not_served_as_its_base(model):
    (model.path / "config.json").rename(model.path / "adapter_config.json")
    (model.path / "model.safetensors").rename(model.path / "adapter_model.safetensors")
    assert Patient(model).codes == ["adapter-only"]
    assert Patient(model).repaired() is None


def test_a_save_borrows_config_and_tokenizer_from_its_output_folder(tmp_path, hub):
    save = tiny(tmp_path / "out/checkpoint-9")
    for name in ("config.json", "tokenizer.json"):
        shutil.move(save.path / name, tmp_path / "out")
    patient = Patient(save)
    assert patient.codes == ["config-missing", "tokenizer-missing"]
    assert (patient.repaired().path / "tokenizer.json").resolve() == tmp_path / "out/tokenizer.json"


@pytest.mark.parametrize(
    ("variable", "level"), [("HF_HOME", "hf/hub"), ("HF_HUB_CACHE", "hf"), ("HF_HUB_CACHE", None)]
)
def test_a_cache_that_is_missed_by_one_level_is_found(model, monkeypatch, variable, level):
    top = model.path.parent
    repository = top / "hf/hub/models--acme--tiny"
    shutil.copytree(model.path, repository / "snapshots" / ("a" * 40))
    (repository / "refs").mkdir()
    (repository / "refs/main").write_text("a" * 40)
    monkeypatch.delenv("HF_HUB_CACHE")
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    monkeypatch.setenv(variable, str(top / (level or "elsewhere")))
    finding, *later = Patient(model, model="acme/tiny").check().findings
    assert not (level and later)
    assert finding.code == ("model-in-other-cache" if level else "model-not-found")
    assert finding.fixes[0].changes[0].value == (str(top / "hf/hub") if level else None)
    other_revision = Patient(model, "--revision v2", model="acme/tiny")
    assert other_revision.codes[0] == "model-not-found"
