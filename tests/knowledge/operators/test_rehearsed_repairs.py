"""Align and Reconcile against real vLLM's loader, on an architecture that no table describes."""

from contextlib import closing

import numpy as np
import pytest

from load_doctor.agent.planning.planner import Planner
from load_doctor.agent.state import Options, changes_of
from load_doctor.tools.inspector import Inspector
from load_doctor.tools.rehearsal import cache
from load_doctor.tools.rehearsal.rehearser import Rehearser
from tests.knowledge.operators.test_align import FAULTS, QKV, changed, fused, renamed, then
from tests.support.arrays import arrays, stored, written
from tests.support.patients import Patient, config_of, tiny

pytestmark = pytest.mark.engine
FLAGS = "--skip-tokenizer-init --enforce-eager --max-model-len 256"


@pytest.fixture(scope="module")
def rehearser():
    with closing(Rehearser(live=True)) as shared:
        yield shared


@pytest.fixture
def repair(rehearser, doctor_home, monkeypatch):
    monkeypatch.setattr(cache, "_folder", lambda launch: doctor_home / "rehearsals")
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    monkeypatch.delenv("DOCTOR_WITHOUT")

    def run(model):
        inspector = Inspector(Patient(model, FLAGS).command.model_copy(update={"cwd": "/"}))
        inspector.rehearser = rehearser
        planner = Planner(inspector, Options(), [], [])
        assert planner.blockers
        planner.repair_proven()
        if planner.blockers:
            return None
        assert planner.facts.rehearsal.passed
        return written(model.path, changes_of(planner.proposal), model.path.with_name("overlay"))

    return run


@pytest.fixture
def ernie(tmp_path):
    model = tiny(tmp_path / "model")
    model.edit_config(architectures=["Ernie4_5ForCausalLM"], model_type="ernie4_5", head_dim=32)
    return model


@pytest.mark.parametrize(
    "fault",
    [
        *(FAULTS[name][1] for name in ("misnamed module", "transposed everywhere", "pruned")),
        then(fused(QKV, "query_key_value", groups=2), renamed({"": "actor."})),
        lambda values: values | {"score.weight": np.ones((1, 128), "<f2")},
        then(changed("down_proj", np.transpose), renamed({".mlp.": ".mlp.module."})),
    ],
    ids=["misnamed", "transposed", "pruned", "fused and wrapped", "other head", "two faults"],
)
def test_tensors_are_aligned(ernie, repair, fault):
    healthy = arrays(ernie)
    ernie.save(stored(fault(healthy)), 2)
    assert repair(ernie).tensors() == stored(healthy)


@pytest.mark.parametrize(
    ("wrong", "right"),
    [
        ({"intermediate_size": 512}, {"intermediate_size": 320}),
        ({"head_dim": 64}, {"head_dim": 32}),
        ({"hidden_size": 256, "vocab_size": 64}, {"hidden_size": 128, "vocab_size": 1000}),
        ({"hidden_act": "swiglu"}, {"hidden_act": "silu"}),
        ({"rms_norm_eps": None}, {"rms_norm_eps": "absent"}),
        ({"torch_dtype": "auto"}, {"torch_dtype": "float16"}),
        ({"layer_types": ["full_attention"] * 6}, {"layer_types": ["full_attention"] * 4}),
        (
            {"rope_scaling": {"type": "Linear", "factor": 2}},
            {"rope_scaling": {"rope_type": "linear", "factor": 2}},
        ),
    ],
    ids=lambda values: next(iter(values)),
)
def test_the_config_is_reconciled(ernie, repair, wrong, right):
    ernie.edit_config(**wrong)
    config = config_of(repair(ernie))
    assert {key: config.get(key, "absent") for key in right} == right


def test_an_activation_is_never_swapped_for_another(ernie, repair):
    ernie.edit_config(hidden_act="gelu")
    assert repair(ernie) is None


def test_a_learnt_tensor_of_a_layer_is_never_dropped(ernie, repair):
    ernie.add(stored({"model.layers.1.self_attn.q_norm.weight": np.ones(32, "<f2")}))
    assert repair(ernie) is None


def test_a_module_that_the_quantizer_skipped_is_listed(ernie, repair):
    values, skipped = arrays(ernie), "model.layers.0.mlp.down_proj"
    for name in [name for name in values if "_proj" in name and skipped not in name]:
        values[f"{name}_scale"] = np.ones((len(values[name]), 1), "<f4")
        values[name] = np.ones(values[name].shape, "i1")
    ernie.save(stored(values))
    usual = {"num_bits": 8, "type": "int", "symmetric": True}
    group = {
        "targets": ["Linear"],
        "weights": usual | {"strategy": "channel"},
        "input_activations": usual | {"strategy": "token", "dynamic": True},
    }
    section = {
        "quant_method": "compressed-tensors",
        "format": "int-quantized",
        "ignore": ["lm_head"],
    }
    ernie.edit_config(quantization_config=section | {"config_groups": {"all": group}})
    assert config_of(repair(ernie))["quantization_config"]["ignore"] == ["lm_head", skipped]
