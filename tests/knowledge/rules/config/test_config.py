import pytest

from load_doctor.knowledge.rules.config import published_config
from load_doctor.tools.domain.report import Report, RootError
from load_doctor.tools.inspector import Inspector
from load_doctor.tools.trial.symptoms import DEGENERATE
from tests.support.hub_server import COMMIT
from tests.support.patients import CLASSES, Patient, config_of, fingerprint, tiny, weights


@pytest.mark.parametrize("kind", CLASSES)
@pytest.mark.parametrize("tied", [False, True])
def test_sound_models_pass(tmp_path, hub, kind, tied):
    assert Patient(tiny(tmp_path / "model", kind, tied=tied)).codes == []


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.replace("\n}", ",\n}").encode(),
        lambda text: text.replace('"rope_theta"', '// tuned\n"rope_theta"').encode(),
        lambda text: text.replace("false", "False").replace('"', "'").encode(),
        lambda text: text.replace("128,", "128", 1).encode(),
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: (text + "}\n").encode(),
    ],
)
def test_a_config_that_does_not_parse_keeps_every_value(model, saved):
    sound, path = config_of(model), model.path / "config.json"
    path.write_bytes(saved(path.read_text()))
    assert Patient(model).codes == ["config-unparsable"]
    assert config_of(Patient(model).repaired()) == sound


@pytest.mark.parametrize(
    ("kind", "edit", "code"),
    [
        ("llama", {"hidden_size": 256}, "config-dimension-wrong"),
        ("llama", {"intermediate_size": 512}, "config-dimension-wrong"),
        ("llama", {"vocab_size": 1002}, "config-dimension-wrong"),
        ("llama", {"num_attention_heads": 8}, "config-dimension-wrong"),
        ("llama", {"num_key_value_heads": 4}, "config-dimension-wrong"),
        ("qwen3", {"head_dim": 64}, "config-dimension-wrong"),
        ("mixtral", {"intermediate_size": 64}, "config-dimension-wrong"),
        ("llama", {"num_hidden_layers": 3}, "config-count-wrong"),
        ("mixtral", {"num_local_experts": 2}, "config-count-wrong"),
        ("mixtral", {"num_local_experts": 8}, "config-count-wrong"),
        ("llama", {"max_position_embeddings": "2048"}, "config-value-type"),
        ("llama", {"torch_dtype": "fp16"}, "config-value-type"),
        ("llama", {"architectures": ["LlaMaForCausalLM"]}, "architecture-alias"),
        ("llama", {"architectures": ["PeftModelForCausalLM"]}, "architecture-alias"),
        ("llama", {"architectures": None}, "architecture-alias"),
        ("llama", {"model_type": "llama3"}, "architecture-alias"),
        (
            "qwen2",
            {"model_type": "Qwen2.5", "architectures": ["FSDPQwen2ForCausalLM"]},
            "architecture-alias",
        ),
        ("llama", {"architectures": ["Qwen2ForCausalLM"]}, "architecture-alias"),
        (
            "llama",
            {"quantization_config": {"quant_method": "gptq", "bits": 4}},
            "quantization-config-stale",
        ),
    ],
)
def test_a_wrong_value_is_worked_out_from_the_tensors(tmp_path, hub, kind, edit, code):
    model = tiny(tmp_path / "model", kind)
    sound = config_of(model)
    model.edit_config(**edit)
    before = fingerprint(model.path)
    assert Patient(model).codes == [code]
    assert config_of(Patient(model).repaired()) == sound
    assert fingerprint(model.path) == before


def test_a_wrong_override_is_taken_off_the_command(model):
    assert Patient(model, """--hf-overrides '{"num_hidden_layers": 2}'""").proposed_flags == ""
    assert Patient(model, "--hf-overrides.num_hidden_layers 9").proposed_flags == ""


def test_an_unknown_architecture_is_not_renamed_because_its_tensors_look_familiar(model):
    model.edit_config(architectures=["Llama9ForCausalLM"], model_type="llama9")
    assert Patient(model).codes == ["architecture-unknown"]
    assert Patient(model).repaired() is None


def test_a_checkpoints_own_code_needs_consent(model):
    (model.path / "own.py").write_text("raise SystemExit('it must never run')")
    model.edit_config(model_type="own", auto_map={"AutoConfig": "own.Config"})
    (finding,) = Patient(model).check().findings
    assert (finding.code, finding.fixes[0].safety) == ("remote-code-needed", "risky")


def test_a_layer_count_is_lowered_only_with_proof(model, hub):
    hub.publish("acme/tiny", model.path)
    model.edit_config(num_hidden_layers=6)
    assert Patient(model).codes == ["tensors-missing"]
    assert Patient(model).repaired() is None
    model.record_download(COMMIT)
    assert config_of(Patient(model).repaired(origin="acme/tiny"))["num_hidden_layers"] == 4


def test_prediction_layers_are_never_counted_as_layers(model):
    model.edit_config(num_hidden_layers=3, num_nextn_predict_layers=1)
    assert Patient(model).codes == ["tensors-extra"]
    assert config_of(Patient(model).repaired())["num_hidden_layers"] == 3
    model.edit_config(architectures=["Glm4ForCausalLM"], model_type="glm4", torch_dtype="bfloat16")
    assert Patient(model).codes == []


def test_the_outline_is_checked_in_any_architecture(model):
    model.edit_config(architectures=["StableLmForCausalLM"], model_type="stablelm")
    sound = config_of(model)
    model.edit_config(vocab_size=5, num_hidden_layers=2, intermediate_size=8, num_key_value_heads=4)
    model.rename(lambda name: f"net.{name}")
    assert config_of(Patient(model).repaired()) == sound


def test_tying_follows_the_tensors(tmp_path, hub):
    model = tiny(tmp_path / "model", tied=True)
    tensors = model.tensors()
    model.edit_config(tie_word_embeddings=False)
    assert Patient(model).codes == ["output-matrix-missing"]
    assert config_of(Patient(model).repaired())["tie_word_embeddings"] is True

    model.edit_config(tie_word_embeddings=True)
    model.rename(lambda name: name.replace("model.embed_tokens", "lm_head"))
    assert Patient(model).codes == ["embedding-saved-as-head"]
    assert Patient(model).repaired().tensors() == tensors

    model.save(tensors | {"lm_head.weight": tensors["model.embed_tokens.weight"]})
    assert Patient(model).codes == []
    model.add({"lm_head.weight": weights(1000, 128, seed=77)})
    assert Patient(model).codes == ["output-matrix-not-tied?"]


def test_biases_follow_the_tensors(model):
    model.edit_config(attention_bias=True)
    assert Patient(model).codes == ["config-bias-wrong"]
    assert config_of(Patient(model).repaired())["attention_bias"] is False


@pytest.mark.parametrize("value", [None, -1, "x", {"a": []}, [[]], 10**30])
def test_no_value_in_a_config_trips_a_rule(model, value):
    sound = config_of(model)
    for key in (*sound, "quantization_config", "rope_scaling", "auto_map", "text_config"):
        model.edit_config(*config_of(model).keys() - sound.keys() - {key}, **sound | {key: value})
        assert "rule-failed?" not in Patient(model).codes, key


def test_after_a_failure_the_published_config_is_suspected_only_if_it_differs(model, hub):
    hub.publish("acme/tiny", model.path)
    model.record_download(COMMIT)

    def suspected(kind, message):
        inspector = Inspector(Patient(model).command, origin_hint="acme/tiny")
        report = Report(error=RootError(type=kind, message=message))
        return [f.confidence for f in published_config.check(inspector.facts((), report))]

    assert suspected(DEGENERATE, "nonsense") == []
    model.edit_config(rope_theta=3)
    assert suspected(DEGENERATE, "nonsense") == ["likely"]
    assert suspected("KeyError", "'factor'") == ["possible"]
    assert suspected("OutOfMemoryError", "no room") == []
