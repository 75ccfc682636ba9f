import shutil

import pytest

from load_doctor.evals.models.editable import Copy
from tests.support.arrays import arrays, stored
from tests.support.patients import Patient, fingerprint

SECOND = "model-00002-of-00003.safetensors"


@pytest.fixture
def sharded(model):
    model.reshard(3)
    return model


def assert_restored(model, healthy):
    repaired = fingerprint(Patient(model).repaired().path)
    assert {name: repaired.get(name) for name in healthy} == healthy


@pytest.mark.parametrize(
    ("name", "saved_as"),
    [
        (SECOND, f"{SECOND}?download=true"),
        (SECOND, f"{SECOND}.1"),
        (SECOND, f"shards/{SECOND}"),
        ("config.json", "config (1).json"),
        ("config.json", "config.json.txt"),
        ("config.json", "Config.json"),
        ("config.json", "../config.json"),
        ("tokenizer.json", "tokenizer/tokenizer.json"),
    ],
)
def test_a_misplaced_file_is_found(sharded, name, saved_as):
    healthy = fingerprint(sharded.path)
    (sharded.path / saved_as).parent.mkdir(exist_ok=True)
    (sharded.path / name).rename(sharded.path / saved_as)
    assert_restored(sharded, healthy)


def test_a_backup_beside_a_whole_checkpoint_is_no_fault(sharded):
    shutil.copy(sharded.path / "config.json", sharded.path / "params.json.bak")
    assert Patient(sharded).codes == []


@pytest.mark.parametrize("name", [SECOND, "config.json", "tokenizer.json"])
@pytest.mark.parametrize("cut", [False, True])
def test_another_copy_of_the_same_save_supplies_a_file(sharded, name, cut):
    healthy = fingerprint(sharded.path)
    shutil.copytree(sharded.path, sharded.path.with_name("backup"))
    sharded.truncate(name) if cut else (sharded.path / name).unlink()
    assert_restored(sharded, healthy)


@pytest.mark.parametrize("cut", [False, True])
def test_another_training_step_never_supplies_a_shard(sharded, cut):
    later = Copy(shutil.copytree(sharded.path, sharded.path.with_name("later")))
    later.save(stored({name: array * 2 for name, array in arrays(sharded).items()}), 3)
    sharded.truncate(SECOND) if cut else (sharded.path / SECOND).unlink()
    assert Patient(sharded).repaired() is None


def test_a_tokenizer_is_built_from_the_files_that_remain(model):
    (model.path / "vocab.json").write_text('{"a": 0}')
    (model.path / "merges.txt").write_text("#version: 0.2\n")
    model.truncate("tokenizer.json")
    assert not (Patient(model).repaired().path / "tokenizer.json").exists()


def test_safetensors_under_the_suffix_of_a_pickle_are_renamed(model):
    healthy = model.tensors()
    (model.path / "model.safetensors").rename(model.path / "pytorch_model.bin")
    assert Patient(model).repaired().tensors() == healthy


@pytest.mark.parametrize("kept", [3, 2])
def test_slices_are_joined_only_if_none_is_lost(model, kept):
    whole = model.path / "model.safetensors"
    data, step = whole.read_bytes(), whole.stat().st_size // 3 + 1
    whole.unlink()
    for number in range(kept):
        whole.with_name(f"{whole.name}.part{number}").write_bytes(data[number * step :][:step])
    repaired = Patient(model).repaired()
    assert (repaired.path / whole.name).read_bytes() == data if kept == 3 else repaired is None


def test_stray_bytes_after_the_last_tensor_are_cut_off(sharded):
    healthy = fingerprint(sharded.path)
    with (sharded.path / SECOND).open("ab") as file:
        file.write(b"\r\n--boundary--\r\n")
    assert_restored(sharded, healthy)
