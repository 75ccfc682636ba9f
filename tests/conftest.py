import signal
import sys
from pathlib import Path

# It reads its settings once, at import. Were that left to a test that has the `hub` fixture, every
# later download of a real model would go to that test's closed port.
import huggingface_hub.constants  # noqa: F401
import pytest

# A shell's background job ignores Ctrl-C, and so would every program that a test starts.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(autouse=True)
def doctor_home(tmp_path_factory, monkeypatch):
    home = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("DOCTOR_HOME", str(home))
    # Importing an engine takes seconds. The tests of rehearsals switch them on again.
    monkeypatch.setenv("DOCTOR_WITHOUT", "rehearsal")
    for name in ("DOCTOR_MODEL", "DOCTOR_CHROMA_URL"):
        monkeypatch.delenv(name, raising=False)
    return home


@pytest.fixture
def hub(tmp_path_factory, monkeypatch):
    """An empty Hub on loopback, and an empty cache."""
    from tests.support.hub_server import HubServer

    with HubServer() as server:
        monkeypatch.setenv("HF_ENDPOINT", server.url)
        monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path_factory.mktemp("hub")))
        monkeypatch.delenv("HF_HUB_OFFLINE", raising=False)
        yield server
        server.shutdown()


@pytest.fixture
def model(tmp_path, hub):
    """A tiny untrained Llama, to be damaged."""
    from tests.support.patients import tiny

    return tiny(tmp_path / "model")


@pytest.fixture
def stand_in(tmp_path, model, monkeypatch):
    """Gives the command of a stand-in engine with some behaviour. See stand_in.py."""
    from load_doctor.tools.domain.command import Command
    from tests.support.loopback import free_port

    program = tmp_path / "vllm"
    program.write_text(
        f"#!{sys.executable}\n{Path(__file__).parent.joinpath('support/stand_in.py').read_text()}"
    )
    program.chmod(0o755)
    monkeypatch.setenv("STAND_IN_PIDS", str(tmp_path / "pids"))

    def command(mode, *flags):
        monkeypatch.setenv("STAND_IN", mode)
        address = ["--host", "127.0.0.1", "--port", str(free_port())]
        return Command(argv=[str(program), "serve", str(model.path), *address, *flags])

    return command
