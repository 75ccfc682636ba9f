import pytest

from load_doctor.evals import shell
from load_doctor.evals.doctor import Problem
from load_doctor.tools.domain.command import Command
from tests.support.model_server import call, scripted

ADDRESS = ["--host", "127.0.0.1", "--port", "4711"]


@pytest.fixture
def repair(tmp_path, monkeypatch):
    """The sandbox is replaced here. `doctor eval --method shell` runs the real one."""
    monkeypatch.setattr(shell.shutil, "which", lambda name: name)
    monkeypatch.setattr(shell, "_sandboxed", lambda problem, line: f"ran {line}")
    (log := tmp_path / "log").write_text("It failed")
    command = Command(argv=["llama-server", "-m", "a.gguf", *ADDRESS])

    def run(script):
        monkeypatch.setenv("OPENAI_BASE_URL", script.url)
        return shell.with_shell(Problem(command, tmp_path, log, tmp_path / "out", model="scripted"))

    return run


def test_only_the_engines_own_command_leaves_the_sandbox(repair):
    mended = ["llama-server", "-m", "b.gguf"]
    refused = [
        call("finish", argv=["sh", "-c", "true"]),
        call("finish", argv=["llama-server", "-hf", "acme/other"]),
        call("finish", argv=mended, env={"LD_PRELOAD": "./a.so"}),
    ]
    with scripted(
        call("run", command="ls", launches=2), *refused, call("finish", argv=mended)
    ) as script:
        result = repair(script)
    assert script.last_said(1) == "ran ls"
    assert all("own command" in script.last_said(n) for n in (2, 3, 4))
    assert (result.command.argv, result.claimed, result.launches) == (
        [*mended, *ADDRESS],
        "fixed",
        2,
    )


def test_giving_up_claims_nothing(repair):
    with scripted(call("finish")) as script:
        result = repair(script)
    assert (result.command, result.claimed) == (None, "not-fixed")
