import numpy as np
import pytest

from load_doctor.evals.models.editable import Stored
from tests.support.patients import Patient, config_of, tiny, weights

UP = "model.layers.{}.mlp.up_proj.weight"


def biases(parts):
    sizes = {"q": 128, "k": 64, "v": 64, "o": 128}
    name = "model.layers.{}.self_attn.{}_proj.bias"
    return {name.format(n, part): weights(sizes[part]) for n in range(4) for part in parts}


@pytest.mark.parametrize(
    ("tensors", "code"),
    [
        ({UP.format(n): weights(0) for n in range(4)}, "tensors-empty"),
        ({UP.format(1): weights(384, 128)}, "tensor-shapes-differ"),
        ({"lm_head.weight": weights(900, 128)}, "tensor-shapes-differ"),
        ({UP.format(1): Stored("I8", (320, 128), b"\1" * 320 * 128)}, "tensors-without-scales"),
        (biases("qkv"), "config-bias-wrong"),
    ],
)
def test_what_a_loader_would_cut_cast_or_skip_has_no_repair(model, tensors, code):
    model.add(tensors)
    assert code in Patient(model).codes
    assert Patient(model).repaired() is None


def test_qwen2_under_llamas_class_is_called_qwen2_again(tmp_path, hub):
    model = tiny(tmp_path / "model", "qwen2")
    model.edit_config(architectures=["LlamaForCausalLM"])
    assert config_of(Patient(model).repaired())["architectures"] == ["Qwen2ForCausalLM"]


def test_qwen3_is_told_of_its_biases(tmp_path, hub):
    model = tiny(tmp_path / "model", "qwen3")
    model.add(biases("qkv"))
    assert config_of(Patient(model).repaired())["attention_bias"] is True


@pytest.mark.parametrize("lost", [".gate.", "1.block_sparse_moe."])
def test_a_mixture_needs_its_router_and_its_experts(tmp_path, hub, lost):
    model = tiny(tmp_path / "model", "mixtral")
    model.rename(lambda name: None if lost in name else name)
    assert Patient(model).codes == ["tensors-missing"]


@pytest.mark.parametrize(
    ("source", "codes"),
    [("model.embed_tokens.weight", []), ("lm_head.weight", ["output-matrix-not-tied?"])],
)
def test_a_head_in_another_type_is_compared_by_value(model, source, codes):
    stored = model.tensors()[source]
    wide = np.frombuffer(stored.data, "<f2").astype("<f4").tobytes()
    model.add({"lm_head.weight": Stored("F32", stored.shape, wide)})
    model.edit_config(tie_word_embeddings=True)
    assert Patient(model).codes == codes


def test_layer_types_follow_the_layers_if_they_are_all_alike(model):
    model.edit_config(layer_types=["full_attention"] * 6)
    assert config_of(Patient(model).repaired())["layer_types"] == ["full_attention"] * 4
    model.edit_config(layer_types=["full_attention", "sliding_attention"] * 3)
    assert Patient(model).repaired() is None
