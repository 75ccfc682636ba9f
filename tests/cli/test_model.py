import pytest
from typer.testing import CliRunner

from load_doctor.agent.model_settings import config_path, read_settings
from load_doctor.cli.model_options import model_of
from load_doctor.cli.subcommands import build
from load_doctor.tools.domain.errors import DoctorError
from tests.support.model_server import action, call, say, scripted

PING = call("ping", word="ready")


@pytest.fixture(autouse=True)
def key(monkeypatch):
    monkeypatch.delenv("OPENAI_BASE_URL", raising=False)
    monkeypatch.setenv("OPENAI_API_KEY", "open-sesame")


def doctor(*words):
    return CliRunner().invoke(build("model"), ["model", *words], catch_exceptions=False)


def test_the_only_model_is_tried_and_saved_without_its_key():
    config_path().write_text("format = 1\n[model]\ntimeout = 30  # slow link\n")
    with scripted(PING) as script:
        script.models = [{"id": "scripted", "max_model_len": 8192}]
        assert "natively" in doctor("--base-url", script.url).output
    assert read_settings() == script.settings(context=8192, timeout=30)
    assert "sesame" not in config_path().read_text() and "# slow link" in config_path().read_text()
    doctor("none")
    assert read_settings() is None


@pytest.mark.parametrize(("meta", "context"), [({"n_ctx": 8192}, 8192), (None, 32768)])
def test_the_context_of_llama_server_is_read_from_its_list(meta, context):
    with scripted(PING) as script:
        script.models = [{"id": "scripted", "meta": meta}]
        doctor("--base-url", script.url)
    assert read_settings().context == context


def test_several_models_are_listed_and_none_is_chosen():
    with scripted() as script:
        script.models = [{"id": "small"}, {"id": "large"}]
        assert "  small\n  large\n" in doctor("--base-url", script.url).output
        with pytest.raises(DoctorError, match="small, large"):
            model_of(None, script.url, needed=False)
    assert not config_path().exists() and not script.requests


def test_a_model_without_native_calls_is_saved_with_a_schema():
    with scripted(say("Ready!"), action("ping", word="ready")) as script:
        doctor("scripted", "--base-url", script.url)
    assert read_settings().calls == "json"


def test_a_model_that_calls_no_tool_is_not_saved():
    with scripted(say("No"), say("No")) as script, pytest.raises(DoctorError, match="no tool"):
        doctor("scripted", "--base-url", script.url)
    assert not config_path().exists()


def test_a_stored_key_never_moves_to_another_server():
    config_path().write_text(before := '[model]\nname = "a"\napi_key = "mine"\n')
    with scripted(PING) as script, pytest.raises(DoctorError, match="holds the key"):
        doctor("--base-url", script.url)
    assert config_path().read_text() == before and script.keys == ["Bearer open-sesame"]


def test_base_url_alone_asks_that_servers_model_and_not_the_saved_one():
    config_path().write_text('[model]\nname = "a"\nbase_url = "http://127.0.0.1:9/v1"\n')
    with scripted() as script:
        assert model_of(None, script.url, needed=False).name == "scripted"
