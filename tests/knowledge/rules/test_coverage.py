import json

from typer.testing import CliRunner

from load_doctor.cli.subcommands import build
from load_doctor.render import terminal
from tests.support.patients import Patient


def unchecked(result):
    return {part.aspect: part.why for part in result.coverage if not part.checked}


def strictly(patient, *options):
    words = ["check", "--json", "--strict", *options, "--", *patient.command.argv]
    done = CliRunner().invoke(build("check"), words, standalone_mode=False, catch_exceptions=False)
    return json.loads(done.stdout)["status"], done.return_value


def test_a_whole_model_of_a_known_type_passes_the_strict_check(model):
    assert strictly(Patient(model), "--gpus", "1xH100") == ("ok", 0)
    assert unchecked(Patient(model).check())["weight hashes"] == "no download recorded them"


def test_a_config_alone_is_ok_and_not_enough_for_the_strict_check(model):
    (model.path / "model.safetensors").unlink()
    assert strictly(Patient(model), "--gpus", "1xH100") == ("ok", 1)
    result = Patient(model).check(gpus="1xH100")
    assert [part.aspect for part in result.gaps] == ["tensors"]
    console = terminal.console()
    with console.capture() as shown:
        terminal.show(console, terminal.result_parts(result))
    assert "unchecked  tensors (the weights are not all here" in shown.get()


def test_an_unknown_release_leaves_its_flags_unchecked(model):
    gaps = unchecked(Patient(model).check(gpus="1xH100", engine_version="0.999.0"))
    assert "kb sync" in gaps["flags"] and gaps["flags"] == gaps["architecture"]


def test_tensors_of_a_type_without_a_table_are_not_called_checked(model):
    model.edit_config(model_type="ernie4_5", architectures=["Ernie4_5ForCausalLM"])
    assert "tensors" in unchecked(Patient(model).check())
