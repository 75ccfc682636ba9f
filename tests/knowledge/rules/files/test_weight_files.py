import hashlib
import json
import random

import pytest

from load_doctor.evals.models.editable import INDEX, write_safetensors
from tests.support.hub_server import COMMIT
from tests.support.patients import Patient, fingerprint, weights

SHARD = "model-00002-of-00003.safetensors"
DAMAGE = {
    "weights-truncated": lambda model: model.truncate(SHARD),
    "weights-lfs-pointer": lambda model: model.leave_lfs_pointer(SHARD),
    "weights-missing": lambda model: (model.path / SHARD).unlink(),
    "weights-malformed": lambda model: (model.path / SHARD).write_text("<html>Sign in</html>"),
    "weights-zeroed": lambda model: model.overwrite(SHARD, 0.3, bytes(200_000)),
    "weights-wrong-bytes": lambda model: model.overwrite(SHARD, 0.5, b"\x01\x02"),
    "tokenizer-missing": lambda model: (model.path / "tokenizer.json").unlink(),
    "file-unparsable": lambda model: model.truncate("tokenizer.json"),
    "config-unparsable": lambda model: model.truncate("config.json"),
}


@pytest.fixture
def download(model, hub):
    model.reshard(3)
    hub.publish("acme/tiny", model.path)
    model.record_download(COMMIT)
    return model


@pytest.mark.parametrize("code", DAMAGE)
def test_a_damaged_download_is_fetched_again_and_undo_puts_it_back(download, hub, code):
    DAMAGE[code](download)
    damaged, patient = fingerprint(download.path), Patient(download)
    assert patient.codes == [code]
    assert patient.repaired() is None, "no repository is known"

    folder = patient.repaired(origin="acme/tiny").path
    assert all(
        (folder / name).read_bytes() == data for name, data in hub.repos["acme/tiny"].items()
    )
    assert set(damaged.values()) <= set(fingerprint(download.path).values())
    patient.run.undo()
    assert fingerprint(download.path) == damaged


@pytest.mark.parametrize(
    ("unreachable", "repaired"), [("vocab.json", True), ("chat_template.jinja", False)]
)
def test_a_tokenizer_is_restored_without_other_forms_of_its_vocabulary(
    download, tmp_path, monkeypatch, unreachable, repaired
):
    notes = download.path / ".cache/huggingface/download"
    blobs = tmp_path / "offline/models--acme--tiny/blobs"
    blobs.mkdir(parents=True)
    digest = (notes / "tokenizer.json.metadata").read_text().split()[1]
    (download.path / "tokenizer.json").rename(blobs / digest)
    (notes / f"{unreachable}.metadata").write_text(f"{COMMIT}\n{'c' * 40}\n1\n")
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "offline"))
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    result = Patient(download).repaired()
    assert bool(result and (result.path / "tokenizer.json").is_file()) == repaired


def test_a_download_that_breaks_off_goes_on(download, hub):
    download.truncate(SHARD)
    hub.flaky = True
    folder = Patient(download).repaired(origin="acme/tiny").path
    assert (folder / SHARD).read_bytes() == hub.repos["acme/tiny"][SHARD]


def test_a_fetched_file_with_another_hash_replaces_nothing(download, hub):
    download.truncate(SHARD)
    hub.served[SHARD] = random.Random(1).randbytes(1000)
    damaged = fingerprint(download.path)
    patient = Patient(download)
    assert patient.repaired(origin="acme/tiny") is None
    assert "recorded hash" in " ".join(patient.run.record.result.notes)
    assert fingerprint(download.path) == damaged


def test_a_fine_tune_never_gets_the_weights_of_its_base(model, hub):
    model.reshard(3)
    hub.publish("acme/base", model.path)
    model.save({name: weights(*t.shape, seed=99) for name, t in model.tensors().items()})
    model.edit_config(_name_or_path="acme/base")
    (model.path / "tokenizer.json").unlink()
    assert (Patient(model).repaired().path / "tokenizer.json").is_file()
    (model.path / SHARD).unlink()
    assert Patient(model).repaired() is None


def test_weights_trained_over_a_download_are_no_damage(download):
    download.edit_config(_name_or_path="acme/tiny")
    download.save({name: weights(*t.shape, seed=99) for name, t in download.tensors().items()})
    assert Patient(download).codes == []


def test_zeros_are_found_without_a_hash_but_zeroed_rows_are_not_damage(model):
    head = model.tensors()["lm_head.weight"]
    model.add({"lm_head.weight": head._replace(data=head.data[:-64_000] + bytes(64_000))})
    assert Patient(model).codes == []
    model.overwrite("model.safetensors", 0.4, bytes(200_000))
    assert Patient(model).codes == ["weights-zeroed"]


def edit_index(model, change):
    listed = json.loads((model.path / INDEX).read_text())["weight_map"]
    model.edit_json(INDEX, weight_map=change(listed))


def merged_under_the_old_index(model):
    index = (model.path / INDEX).read_text()
    model.reshard(1)
    (model.path / INDEX).write_text(index)


@pytest.mark.parametrize(
    "fault",
    [
        merged_under_the_old_index,
        lambda m: (m.path / SHARD).rename(m.path / "model-00002-of-00003 (1).safetensors"),
        lambda m: edit_index(m, lambda old: {k: v for k, v in old.items() if v != SHARD}),
        lambda m: edit_index(m, lambda old: {k: f"out/{v}" for k, v in old.items()}),
        lambda m: m.truncate(INDEX),
    ],
)
def test_an_index_is_rebuilt_from_the_files(model, fault):
    model.reshard(3)
    tensors = model.tensors()
    fault(model)
    assert Patient(model).codes == ["index-disagrees"]
    folder = Patient(model).repaired().path
    listed = json.loads((folder / INDEX).read_text())["weight_map"]
    assert listed.keys() == tensors.keys()
    assert all((folder / file).is_file() for file in listed.values())


def test_an_index_is_not_rebuilt_around_a_lost_shard(model):
    model.reshard(3)
    (model.path / SHARD).unlink()
    assert Patient(model).codes == ["weights-missing"]
    edit_index(model, lambda old: {k: v for k, v in old.items() if v != SHARD})
    assert Patient(model).repaired() is None


def test_a_leftover_adapter_file_is_left_out(model):
    write_safetensors(model.path / "adapter_model.safetensors", {"a.lora_A.weight": weights(2, 2)})
    assert Patient(model).codes == ["stray-weight-file"]
    assert [p.name for p in Patient(model).repaired().weight_files] == ["model.safetensors"]


def add_whole_save(model, seed=None):
    """Beside two shards: the same weights in one file, or with a seed other ones."""
    tensors = model.tensors()
    model.reshard(2)
    if seed:
        tensors = {name: weights(*tensor.shape, seed=seed) for name, tensor in tensors.items()}
    write_safetensors(model.path / "model.safetensors", tensors)


@pytest.mark.parametrize(
    ("seed", "lost", "codes"),
    [
        (None, None, []),
        (99, None, ["saves-differ?"]),
        (None, INDEX, []),
        (99, INDEX, ["saves-differ"]),
        (None, "model-00001-of-00002.safetensors", ["index-disagrees"]),
        (99, "model-00001-of-00002.safetensors", ["weights-missing"]),
    ],
)
def test_another_save_is_never_taken_for_this_one(model, seed, lost, codes):
    add_whole_save(model, seed)
    if lost:
        (model.path / lost).unlink()
    assert Patient(model).codes == codes


def test_an_adapter_beside_its_base_is_not_passed_over(model):
    model.reshard(2)
    adapter = model.path / "adapter_model.safetensors"
    write_safetensors(adapter, {"a.lora_A.weight": weights(2, 2)})
    assert Patient(model).codes == ["adapter-not-merged?"]
    assert Patient(model, "--enable-lora").codes == []

    aside = adapter.rename(model.path.parent / "aside")
    model.rename(lambda name: name.replace("q_proj.", "q_proj.base_layer."))
    aside.rename(adapter)
    assert Patient(model).codes == ["adapter-not-merged"]
    assert Patient(model).repaired() is None


@pytest.mark.parametrize("place", ["blobs", ".cache/huggingface/hub/models--acme--tiny/blobs"])
def test_links_that_miss_the_blobs_near_them(model, place):
    tensors, blobs = model.tensors(), model.path.parent / place
    blobs.mkdir(parents=True)
    for path in list(model.path.iterdir()):
        digest = hashlib.sha256(path.read_bytes()).hexdigest()
        path.rename(blobs / digest)
        path.symlink_to(f"/another/machine/blobs/{digest}")
    assert Patient(model).repaired().tensors() == tensors


@pytest.mark.parametrize("cached", [True, False])
def test_a_snapshot_that_was_copied_as_links(model, tmp_path, monkeypatch, cached):
    tensors, blobs = model.tensors(), tmp_path / "far/models--acme--tiny/blobs"
    blobs.mkdir(parents=True)
    for path in list(model.path.iterdir()):
        digest = hashlib.sha256(path.read_bytes()).hexdigest()
        path.rename(blobs / digest)
        path.symlink_to(f"../../blobs/{digest}")
    if cached:
        monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "far"))
    assert Patient(model).codes == ["links-lead-nowhere"]
    repaired = Patient(model).repaired()
    assert (repaired and repaired.tensors()) == (tensors if cached else None)
