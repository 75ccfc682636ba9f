import pytest

from load_doctor.evals.models.editable import Stored
from tests.support.patients import Patient, fingerprint, tiny, weights

Q_PROJ = "model.layers.1.self_attn.q_proj"


@pytest.mark.parametrize(
    "wrap",
    [
        lambda name: f"module._orig_mod.{name}",
        lambda name: f"base_model.model.{name.replace('q_proj', 'q_proj.base_layer')}",
        lambda name: name.replace(".self_attn", "._checkpoint_wrapped_module.self_attn"),
        lambda name: f"policy.net.{name}",
        lambda name: f"model.{name}",
        lambda name: name.replace("lm_head.", "lm_head.0.").replace(".mlp.", ".mlp.module."),
        lambda name: name.removeprefix("model."),
        lambda name: f"_orig_mod.{name}" if ".2." in name else name,
    ],
)
@pytest.mark.parametrize("shards", [1, 3])
def test_a_wrappers_names_are_taken_off_and_no_value_changes(model, wrap, shards):
    tensors = model.tensors()
    model.save({wrap(name): tensor for name, tensor in tensors.items()}, shards)
    before = fingerprint(model.path)
    assert Patient(model).codes == ["tensor-names-wrapped"]
    assert Patient(model).repaired().tensors() == tensors
    assert fingerprint(model.path) == before


def test_an_embedding_model_needs_no_trunk_and_no_head(model):
    model.rename(lambda name: name.removeprefix("model.") if "lm_head" not in name else None)
    assert Patient(model, "--runner pooling").codes == []


@pytest.mark.parametrize(
    "extra",
    ["v_head.summary.weight", "aux.weight", f"{Q_PROJ}._extra_state", "model.layers.0.step"],
)
def test_what_inference_never_reads_is_dropped_from_the_one_shard_that_has_it(model, extra):
    tensors = model.tensors()
    model.save(tensors | {extra: weights(4)}, 3)
    assert Patient(model).codes == ["tensors-extra"]
    repaired = Patient(model).repaired()
    assert repaired.tensors() == tensors
    assert [path.is_symlink() for path in repaired.weight_files] == [True, True, False]


def test_what_the_engine_skips_by_itself_is_no_fault(model):
    model.add({"model.layers.0.self_attn.rotary_emb.inv_freq": weights(16)})
    assert Patient(model).codes == []


def test_tensors_that_take_part_in_the_computation_are_never_dropped(model):
    model.add({"model.layers.1.mlp.adapter.weight": weights(8, 128)})
    assert Patient(model).codes == ["tensors-foreign"]
    assert Patient(model).repaired() is None


def test_an_adapter_is_dropped_only_if_it_adds_nothing(model):
    tensors, zeros = model.tensors(), Stored("F16", (128, 2), bytes(512))
    model.add({f"{Q_PROJ}.lora_A.default.weight": weights(2, 128)})
    model.add({f"{Q_PROJ}.lora_B.default.weight": zeros})
    assert Patient(model).repaired().tensors() == tensors
    model.add({f"{Q_PROJ}.lora_B.default.weight": weights(128, 2)})
    assert Patient(model).codes == ["adapter-not-merged"]
    assert Patient(model).repaired() is None


@pytest.mark.parametrize(
    ("kind", "lost"),
    [
        ("llama", Q_PROJ),
        ("llama", "layers.2."),
        ("llama", "layers.3."),
        ("llama", "embed_tokens"),
        ("llama", "model.norm"),
        ("qwen2", "k_proj.bias"),
        ("mixtral", "experts.3."),
        ("mixtral", "layers.1.block_sparse_moe.experts.0.w2"),
    ],
)
def test_lost_weights_have_no_repair(tmp_path, hub, kind, lost):
    model = tiny(tmp_path / "model", kind)
    model.rename(lambda name: None if lost in name else name)
    assert Patient(model).codes == ["tensors-missing"]
    assert Patient(model).repaired() is None


def test_a_gap_shows_in_any_architecture(tmp_path, hub):
    model = tiny(tmp_path / "model", layers=5)
    model.edit_config(architectures=["OlmoForCausalLM"], model_type="olmo")
    assert Patient(model).codes == []
    model.rename(lambda name: None if Q_PROJ in name else name)
    assert Patient(model).codes == ["tensors-missing"]


def test_faults_behind_faults_are_planned_at_once(model):
    tensors = model.tensors()
    model.save({f"module.{n}": t for n, t in (tensors | {"v_head.weight": weights(4)}).items()}, 2)
    model.edit_config(intermediate_size=64, architectures=["LlaMaForCausalLM"])
    config = model.path / "config.json"
    config.write_text(config.read_text().replace("\n}", ",}"))
    patient = Patient(model, "--context-length 9000 --tp 3", model="./modl")
    assert set(patient.codes) == {
        *("flag-replaced", "path-near-checkpoint", "config-unparsable", "architecture-alias"),
        *("tensor-names-wrapped", "config-dimension-wrong", "tensors-extra"),
        *("context-beyond-model", "heads-not-divisible"),
    }
    assert patient.repaired().tensors() == tensors
