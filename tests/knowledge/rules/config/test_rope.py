import json
import shlex

import pytest

from tests.support.patients import Patient, config_of

YARN = {"rope_type": "yarn", "factor": 4.0, "original_max_position_embeddings": 2048}


def overrides(**values):
    return shlex.join(["--hf-overrides", json.dumps(values)])


def test_an_old_spelling_in_a_new_config_keeps_the_theta(model):
    model.edit_config(rope_scaling=YARN)
    assert Patient(model).codes == []
    model.edit_config("rope_theta", rope_parameters={"rope_type": "default", "rope_theta": 5e5})
    assert Patient(model).codes == ["rope-theta-lost"]
    assert config_of(Patient(model).repaired())["rope_theta"] == 5e5


@pytest.mark.parametrize("key", ["rope_scaling", "rope_parameters"])
def test_an_override_keeps_the_theta(model, key):
    patient = Patient(model, overrides(**{key: YARN}))
    assert patient.proposed_flags == overrides(**{key: YARN | {"rope_theta": 50000}})
    model.edit_config(rope_theta=10000)
    assert patient.codes == []


def test_a_config_from_transformers_5_is_written_for_version_4(model, monkeypatch):
    scaling = {"rope_type": "linear", "factor": 2.0}
    model.edit_config("rope_theta", rope_parameters=scaling | {"rope_theta": 50000})
    assert Patient(model).codes == []
    monkeypatch.setattr("load_doctor.tools.host.environment.Environment.major", lambda *_: 4)
    (found,) = Patient(model).check().findings
    assert (found.code, found.severity) == ("rope-theta-lost", "warning")
    assert found.fixes[0].changes[0].set == {"rope_theta": 50000, "rope_scaling": scaling}
