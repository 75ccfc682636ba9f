import json
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest

from load_doctor.evals.models.editable import Copy
from tests.support.arrays import arrays, stored
from tests.support.patients import VLLM, Patient, fingerprint, tiny

Q_PROJ = "model.layers.1.self_attn.q_proj"
RANDOM = np.random.default_rng(0)
A, B = (RANDOM.normal(0, 0.1, shape).astype("<f4") for shape in ((4, 128), (128, 4)))


@pytest.fixture(scope="module")
def saves(tmp_path_factory):
    model = tiny(tmp_path_factory.mktemp("trained") / "model", layers=2)
    script = Path(__file__).parents[2] / "support/training_saves.py"
    subprocess.run([Path(VLLM).with_name("python"), "-P", script], cwd=model.path, check=True)
    return model


def save_of(saves, kind, tmp_path):
    shutil.copytree(saves.path / kind, tmp_path / "model")
    for path in saves.path.glob("*.json"):
        shutil.copy(path, tmp_path / "model")
    return Copy(tmp_path / "model")


@pytest.mark.engine
@pytest.mark.parametrize("kind", ["nested", "lightning", "zero2", "zero3", "distributed", "ranks"])
def test_a_trainers_save_gives_the_original_tensors(saves, kind, tmp_path, hub):
    model = save_of(saves, kind, tmp_path)
    before = fingerprint(model.path)
    assert Patient(model).codes == ["weights-not-exported"]
    assert Patient(model).repaired().tensors() == saves.tensors()
    assert fingerprint(model.path) == before


@pytest.mark.engine
def test_empty_placeholders_give_way_to_the_shards_beside_them(saves, tmp_path, hub):
    model = save_of(saves, "zero3", tmp_path)
    model.save(stored({name: np.zeros(0, "<f2") for name in saves.tensors()}))
    assert Patient(model).repaired().tensors() == saves.tensors()


@pytest.mark.engine
def test_an_exported_model_is_preferred_to_the_save_beside_it(saves, tmp_path, hub):
    model = save_of(saves, "zero3", tmp_path)
    model.save(saves.tensors())
    assert Patient(model).codes == []


@pytest.mark.engine
@pytest.mark.parametrize("cut", [False, True])
@pytest.mark.parametrize(
    ("kind", "part"),
    [("zero3", "*/bf16*rank_1_*"), ("distributed", "*/__1_0.distcp"), ("ranks", "*rank_2.pt")],
)
def test_a_lost_rank_has_no_repair(saves, kind, part, cut, tmp_path, hub):
    model = save_of(saves, kind, tmp_path)
    (path,) = model.path.glob(part)
    path.write_bytes(path.read_bytes()[:5000]) if cut else path.unlink()
    assert Patient(model).check().status == "will-fail"
    assert Patient(model).repaired() is None


@pytest.mark.engine
def test_a_pickle_with_tensors_that_only_torch_reads_is_left_alone(saves, tmp_path, hub):
    assert Patient(save_of(saves, "special", tmp_path)).codes == []


def describe(folder, **settings):
    usual = {"peft_type": "LORA", "r": 4, "lora_alpha": 8}
    (folder / "adapter_config.json").write_text(json.dumps(usual | settings))


def with_update(healthy, scale, magnitude=None):
    merged = healthy[f"{Q_PROJ}.weight"].astype("<f4") + B @ A * scale
    if magnitude is not None:
        merged *= (magnitude / np.linalg.norm(merged, axis=1))[:, None]
    return healthy | {f"{Q_PROJ}.weight": merged.astype("<f2")}


def assert_close(repaired, wanted):
    found = arrays(repaired)
    assert found.keys() == wanted.keys()
    for name, array in wanted.items():
        np.testing.assert_allclose(found[name], array, atol=1e-3 * (Q_PROJ in name), err_msg=name)


@pytest.mark.parametrize(
    ("settings", "scale"),
    [({}, 2), ({"use_rslora": True}, 4), ({"alpha_pattern": {"q_proj": 2}}, 0.5)],
)
def test_an_attached_adapter_is_merged(model, settings, scale):
    healthy = arrays(model)
    saved = {name.replace(Q_PROJ, f"{Q_PROJ}.base_layer"): a for name, a in healthy.items()}
    saved |= {f"{Q_PROJ}.lora_A.default.weight": A, f"{Q_PROJ}.lora_B.default.weight": B}
    model.save(stored({f"base_model.model.{name}": a for name, a in saved.items()}), 3)
    describe(model.path, **settings)
    assert Patient(model).codes == ["adapter-not-merged"]
    assert_close(Patient(model).repaired(), with_update(healthy, scale))


def test_an_adapter_is_not_added_twice(model):
    saved = with_update(arrays(model), 2)
    saved[f"{Q_PROJ}.base_layer.weight"] = saved.pop(f"{Q_PROJ}.weight")
    saved |= {f"{Q_PROJ}.lora_A.default.weight": A, f"{Q_PROJ}.lora_B.default.weight": B}
    model.save(stored(saved))
    describe(model.path)
    assert Patient(model).repaired() is None


def adapter_for(model, tensors={}, **settings):  # noqa: B006
    adapter = Copy(model.path.parent / "adapter")
    adapter.path.mkdir()
    factors = {f"{Q_PROJ}.lora_A.weight": A, f"{Q_PROJ}.lora_B.weight": B} | tensors
    adapter.save(stored({f"base_model.model.{name}": a for name, a in factors.items()}))
    (adapter.path / "model.safetensors").rename(adapter.path / "adapter_model.safetensors")
    describe(adapter.path, **{"base_model_name_or_path": str(model.path)} | settings)
    return adapter


@pytest.mark.parametrize("base", ["./model", "/a/machine/elsewhere/model"])
def test_an_adapter_alone_is_merged_into_its_base(model, base):
    model.reshard(3)
    healthy, magnitude = arrays(model), RANDOM.uniform(1, 2, 128).astype("<f4")
    trained = {"lm_head.weight": healthy["lm_head.weight"][::-1].copy()}
    parts = trained | {f"{Q_PROJ}.lora_magnitude_vector": magnitude}
    adapter = adapter_for(model, parts, base_model_name_or_path=base)
    assert Patient(adapter).codes == ["adapter-only"]
    assert_close(Patient(adapter).repaired(), with_update(healthy, 2, magnitude) | trained)


@pytest.mark.parametrize(
    ("tensors", "settings"),
    [
        ({}, {"base_model_name_or_path": "./nowhere"}),
        ({}, {"init_lora_weights": "pissa"}),
        ({}, {"peft_type": "IA3"}),
        ({}, {"lora_alpha": None}),
        ({f"{Q_PROJ}.lora_B.weight": B[:64].copy()}, {}),
        ({f"{Q_PROJ}.lora_B.bias": B[:, 0].copy()}, {}),
        ({"model.layers.9.mlp.up_proj.lora_A.weight": A}, {}),
    ],
)
def test_an_adapter_that_cannot_be_merged_exactly_is_left_to_the_user(model, tensors, settings):
    assert Patient(adapter_for(model, tensors, **settings)).repaired() is None
