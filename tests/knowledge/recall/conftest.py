import pytest

from load_doctor.knowledge.recall import embedder
from tests.support.github_server import github

__all__ = ["github"]


@pytest.fixture(scope="session", autouse=True)
def model():
    return embedder.load(insist=True)


@pytest.fixture
def no_model(monkeypatch, tmp_path):
    monkeypatch.setenv("DOCTOR_EMBEDDING_MODEL", str(tmp_path / "absent"))


@pytest.fixture
def kb(monkeypatch, capsys):
    """Runs `doctor kb ...` and gives its exit code, output and errors."""
    from load_doctor.cli.app import main

    def run(*arguments):
        monkeypatch.setattr("sys.argv", ["doctor", "kb", *map(str, arguments)])
        monkeypatch.setattr("signal.signal", lambda *_: None)
        with pytest.raises(SystemExit) as stop:
            main()
        return stop.value.code, *capsys.readouterr()

    return run
