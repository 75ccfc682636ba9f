import os

import pytest

from load_doctor.agent import api
from load_doctor.agent.state import Options
from load_doctor.tools.domain.change import EditArgs
from load_doctor.tools.domain.command import Command
from load_doctor.tools.domain.errors import DoctorError
from load_doctor.tools.engines.ollama.modelfile import instruction
from tests.support.ggufs import tiny_gguf
from tests.support.ollama import PROGRAMS, store_model

MODELFILE = '''\
# FROM nothing
from base:7b
PARAMETER stop "<a>"
PARAMETER stop --END
SYSTEM """Say "hi".
FROM now on, be brief."""
MESSAGE user Is it "on"?
PARAMETER num_predict -1
'''


@pytest.fixture
def check(folder, monkeypatch):
    monkeypatch.setenv("PATH", f"{PROGRAMS}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setenv("OLLAMA_MODELS", str(folder.path / "store"))

    def run(*argv, **options):
        return api.check(Command(argv=list(argv), cwd=str(folder.path)), Options(**options))

    return run


def errors(result):
    return [finding.code for finding in result.findings if finding.severity == "error"]


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_a_modelfile_is_read_and_edited(folder, ending):
    form = folder.form("chat.Modelfile", MODELFILE.replace("\n", ending).encode())
    assert form.command.argv[2:] == [
        *("--FROM", "base:7b", "--stop", "<a>", "--stop.2=--END"),
        *("--SYSTEM", 'Say "hi".\nFROM now on, be brief.', "--MESSAGE", 'user Is it "on"?'),
        *("--num_predict", "-1"),
    ]
    assert form.to_run.argv[:3] == ["ollama", "create", "chat"]
    edited = folder.repaired(form, EditArgs(add=["--num_predict", "9", "--stop.3", "<b>"]))
    assert edited == (MODELFILE.replace("-1", "9") + "PARAMETER stop <b>\n").replace("\n", ending)


def test_a_value_of_several_lines_is_quoted():
    assert instruction(["--TEMPLATE", "a\nb"]) == 'TEMPLATE """a\nb"""'


@pytest.mark.parametrize(
    ("text", "message"),
    [('FROM a\nSYSTEM """open\n', "Modelfile:2 .* quotes"), ("SYSTEM a\n", "no FROM line")],
)
def test_what_ollama_cannot_parse_is_refused_with_its_line(folder, text, message):
    with pytest.raises(DoctorError, match=message):
        folder.forms("Modelfile", text)


def test_a_library_name_is_pulled_and_a_missing_file_is_not(folder, check):
    folder.write("Modelfile", MODELFILE)
    assert errors(check("ollama", "create", "a")) == []
    folder.write("Modelfile", "FROM tuned.gguf\n")
    assert errors(check("ollama", "create", "a")) == ["gguf-not-found"]


@pytest.mark.parametrize(
    ("name", "found"),
    [
        ("Qwen3ForCausalLM", []),
        ("Gemma3ForCausalLM", []),
        ("UnheardOfForCausalLM", ["import-architecture-unknown"]),
    ],
)
def test_the_architecture_of_a_folder_that_ollama_converts(folder, check, name, found):
    folder.write("tuned/config.json", f'{{"architectures": ["{name}"]}}')
    folder.write("tuned/model.safetensors", "")
    folder.write("Modelfile", "FROM ./tuned\n")
    assert errors(check("./Modelfile")) == found


def test_a_stored_blob_is_checked_against_its_manifest(folder, check):
    tiny_gguf(folder.path / "tiny.gguf")
    data = (folder.path / "tiny.gguf").read_bytes()
    blob = store_model(folder.path / "store", "tiny", data)
    assert check("ollama", "run", "tiny", "--verbose", "Hello").status == "ok"
    for damaged in (data[:-9], data[:-9] + b"123456789"):
        blob.write_bytes(damaged)
        result = check("ollama", "run", "tiny")
        assert (result.status, errors(result)) == ("will-fail", ["store-damaged"])
        assert str(blob) in result.findings[0].fixes[0].summary
