import pytest

from tests.support.services import chatml, write_tokenizer


@pytest.fixture(scope="session")
def shared_home(tmp_path_factory):
    return tmp_path_factory.mktemp("shared-home")


@pytest.fixture
def folder(model, shared_home, monkeypatch):
    """Holds `model`, a healthy chat model. The engines' source is read once for all these tests."""
    monkeypatch.setenv("DOCTOR_HOME", str(shared_home))
    write_tokenizer(model.path, chatml("json"))
    return model.path.parent
