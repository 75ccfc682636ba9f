import pytest

from load_doctor.agent.model_settings import api_key, config_path, read_settings
from load_doctor.tools.domain.errors import DoctorError

FILE = """format = 1
[model]
name = "filed"
base_url = "http://127.0.0.1:1/v1"
api_key = "filed-key"
context = 4096
"""


@pytest.fixture(autouse=True)
def bare(monkeypatch):
    monkeypatch.delenv("OPENAI_BASE_URL", raising=False)
    monkeypatch.setenv("OPENAI_API_KEY", "own-key")


def test_a_key_alone_turns_no_model_on():
    assert read_settings() is None


def test_flags_beat_variables_which_beat_the_file(monkeypatch):
    config_path().write_text(FILE)
    assert read_settings().name == "filed"
    monkeypatch.setenv("DOCTOR_MODEL", "exported")
    assert (read_settings().name, read_settings().context) == ("exported", 4096)
    assert read_settings("flagged").name == "flagged"
    assert read_settings("none") is None


def test_the_files_key_goes_only_to_the_files_server():
    config_path().write_text(FILE)
    assert api_key(read_settings()) == "filed-key"
    assert api_key(read_settings(base_url="http://127.0.0.1:2/v1")) == "own-key"
    assert "key" not in read_settings().model_dump_json()


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows_reads_the_same(encoding):
    config_path().write_bytes(FILE.replace("\n", "\r\n").encode(encoding))
    assert read_settings().context == 4096


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("[model", "not valid TOML"),
        ("format = 2", "newer load-doctor"),
        ('model = "m"', r"in a \[model\] table"),
        (FILE + "contxt = 1", "model.contxt"),
        (FILE + "timeout = 0", "model.timeout: Input should be greater"),
        (FILE.replace("http://", ""), "model.base_url takes an address"),
    ],
)
def test_a_bad_file_is_named(text, said):
    config_path().write_text(text)
    with pytest.raises(DoctorError, match=said):
        read_settings()


def test_a_bad_variable_is_named(monkeypatch):
    monkeypatch.setenv("DOCTOR_MODEL_MAX_STEPS", "many")
    with pytest.raises(DoctorError, match="DOCTOR_MODEL_MAX_STEPS"):
        read_settings("m")
