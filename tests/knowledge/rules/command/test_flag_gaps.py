import pytest

from tests.support.patients import Patient


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("--seed 8\xa0--enforce-eager", "--seed 8 --enforce-eager"),
        ("--dtype half\u3000--seed\u202f3", "--dtype half --seed 3"),
        ("--dtype half\xa0", "--dtype half"),
        ("--max-model-len=512\u200b", "--max-model-len 512"),
    ],
)
def test_the_command_is_typed_anew_and_loses_no_flag(model, typed, meant):
    patient = Patient(model, typed)
    assert patient.codes == ["unseen-character"]
    assert patient.proposed_flags == meant


def test_a_flag_is_taken_off_the_model_and_off_its_served_name(model):
    command = Patient(model, model="./model\xa0--enforce-eager").check().command
    assert command[2] == "./model"
    assert command[-3:] == ["--served-model-name", "./model", "--enforce-eager"]


@pytest.mark.parametrize(
    ("typed", "codes"),
    [
        ("--served-model-name my\xa0model", []),
        ("--seed 8\xa0", []),
        ("--served-model-name mine\xa0--enforce-eager", ["unseen-character?"]),
    ],
)
def test_what_the_engine_takes_is_no_error(model, typed, codes):
    assert Patient(model, typed).codes == codes
