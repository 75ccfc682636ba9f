import pytest


@pytest.fixture(autouse=True)
def doctor_home(tmp_path_factory, monkeypatch):
    home = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("DOCTOR_HOME", str(home))
    for name in ("DOCTOR_MODEL", "DOCTOR_CHROMA_URL"):
        monkeypatch.delenv(name, raising=False)
    return home
