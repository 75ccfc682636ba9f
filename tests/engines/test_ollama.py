"""Modelfiles with one fault each, repaired and verified on real Ollama."""

import os
import struct
import subprocess

import pytest

from load_doctor.agent import api
from load_doctor.agent.state import Options
from load_doctor.evals.models import smollm
from load_doctor.tools.domain.command import Command
from tests.support.loopback import free_port
from tests.support.ollama import PROGRAMS, store_model, write_adapter
from tests.support.patients import Yes

pytestmark = pytest.mark.engine
slow = pytest.mark.slow
HEAD = "# A small chat model\nFROM ./chat.gguf\nPARAMETER num_thread 1\n"
CHATML = 'TEMPLATE """{{ range .Messages }}<|im_start|>{{ .Role }}\n{{ .Content }}<|im_end|>\n{{ end }}<|im_start|>assistant\n"""\n'  # noqa: E501


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", f"{PROGRAMS}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setenv("OLLAMA_MODELS", str(tmp_path / "store"))
    monkeypatch.setenv("OLLAMA_HOST", f"127.0.0.1:{free_port()}")
    (tmp_path / "chat.gguf").symlink_to(smollm.as_gguf())
    return tmp_path


def patch(folder, *pairs):
    """Replaces bytes with as many others, so that the file's offsets stay valid."""
    data = (path := folder / "chat.gguf").read_bytes()
    for old, new in pairs:
        assert len(old) == len(new) and old in data
        data = data.replace(old, new)
    path.unlink()
    path.write_bytes(data)


def number(key, old, new):
    return tuple(key + struct.pack("<II", 4, value) for value in (old, new))


def no_template(folder):
    patch(folder, (b"tokenizer.chat_template", b"tokenizer.chat_unneeded"))


def own_end_marker(folder):
    patch(folder, (b"<|im_end|>", b"<|my_end|>"), number(b"eos_token_id", 2, 0))


def foreign_template(folder):
    start = (data := smollm.as_gguf().read_bytes()).index(b"You are a helpful AI assistant")
    patch(folder, (data[start : start + 70], b"~" * 70), (b"message", b"MESSAGE"))


def long_context(folder):
    patch(folder, number(b"llama.context_length", 8192, 50_000_000))


def in_slices(folder):
    data = (folder / "chat.gguf").read_bytes()
    (folder / "cut.gguf.part1of2").write_bytes(data[:70_000_000])
    (folder / "cut.gguf.part2of2").write_bytes(data[70_000_000:])


def no_context_length(folder):
    patch(folder, (b"llama.context_length", b"llama.context_lenght"))


def other_adapter(folder):
    write_adapter(folder / "tuned.gguf", width=2048)


FAULTS = [
    ("flag-misspelt", HEAD + "PARAMETER num_ctxx 512\n", None, "PARAMETER num_ctx 512\n"),
    ("import-template-missing", HEAD, no_template, "<|im_start|>assistant"),
    *(
        pytest.param(*fault, marks=slow)
        for fault in [
            ("flag-replaced", HEAD + "PARAMETER max_tokens 9\n", None, "PARAMETER num_predict 9"),
            ("flag-value-invalid", HEAD + "PARAMETER num_ctx 2k\n", None, "PARAMETER num_ctx 20"),
            ("flag-misspelt", HEAD + "SYSTEN Be brief.\n", None, "SYSTEM Be brief."),
            ("gguf-not-found", HEAD.replace("chat.", "Chat."), None, "/chat.gguf"),
            (
                "gguf-in-slices",
                HEAD.replace("chat.gguf", "cut.gguf.part1of2"),
                in_slices,
                "cut.gguf\n",
            ),
            ("gguf-key-missing", HEAD, no_context_length, "chat.gguf"),
            ("import-template-missing", HEAD, foreign_template, "<|im_start|>assistant"),
            (
                "import-stop-missing",
                HEAD + CHATML.replace("im_end", "my_end"),
                own_end_marker,
                "PARAMETER stop <|my_end|>",
            ),
            (
                "import-context-too-large",
                HEAD + "PARAMETER num_ctx 50000000\n",
                long_context,
                "num_ctx",
            ),
            ("adapter-base-mismatch", HEAD + "ADAPTER ./tuned.gguf\n", other_adapter, HEAD),
        ]
    ),
]


def fix(folder, *argv):
    command = Command(argv=list(argv), cwd=str(folder))
    return api.fix(command, Options(allow=["loss"]), Yes())


def fails_unrepaired(folder):
    """Whether Ollama refuses the Modelfile, or its answer is not one turn. No doctor is used."""
    script = """
        ollama serve >/dev/null 2>&1 & trap 'kill $!; wait' EXIT
        until ollama list; do sleep 0.2; done >/dev/null 2>&1
        echo 'PARAMETER temperature 0
            PARAMETER num_predict 40
            MESSAGE user What is the capital of France?
            MESSAGE assistant The capital of France is Paris.' | cat Modelfile - > plain
        ollama create m -f plain && ollama run --nowordwrap m 'And of Italy?'
    """
    env = {**os.environ, "HOME": str(folder), "OLLAMA_NO_CLOUD": "1"}
    env["OLLAMA_MODELS"] = str(folder / "unrepaired")
    done = subprocess.run(
        ["sh", "-c", script], cwd=folder, env=env, stdin=subprocess.DEVNULL, capture_output=True
    )
    answer = done.stdout.strip()
    return b"Rome" not in answer or b"\n" in answer or b"<|" in answer


@pytest.mark.parametrize(("code", "modelfile", "prepare", "written"), FAULTS, ids=range(12))
def test_a_fault_is_repaired_in_the_modelfile(folder, code, modelfile, prepare, written):
    (path := folder / "Modelfile").write_text(modelfile)
    if prepare:
        prepare(folder)
    assert fails_unrepaired(folder)
    result = fix(folder, "ollama", "create", "chat", "-f", "Modelfile")
    assert (result.status, result.findings[0].code) == ("fixed", code), result.model_dump_json()
    assert "reads English" in result.attempts[-1].detail
    assert "a chat turn ended" in result.attempts[-1].detail
    assert written in path.read_text() != modelfile
    assert result.command == ["ollama", "create", "chat", "-f", "Modelfile"]
    assert not (folder / "store").exists()


@slow
def test_a_healthy_modelfile_with_an_adapter(folder):
    write_adapter(folder / "tuned.gguf", width=576)
    (folder / "Modelfile").write_text(HEAD + "ADAPTER ./tuned.gguf\n")
    assert not fails_unrepaired(folder)
    result = fix(folder, "./Modelfile")
    assert result.status == "healthy", result.model_dump_json()
    assert "adapter 0 reads English" in result.attempts[0].detail


@slow
def test_scrambled_weights_are_not_called_healthy(folder):
    # Layers have the same shapes, so the model loads with their matrices exchanged.
    for layer in range(0, 10, 2):
        first, second = (b"blk.%d.ffn_down." % n for n in (layer, layer + 1))
        patch(folder, (first, b"#" * len(first)), (second, first), (b"#" * len(first), second))
    (folder / "Modelfile").write_text(HEAD)
    result = fix(folder, "./Modelfile")
    assert (result.status, result.findings[0].code) == ("not-fixed", "output-degenerate")


@slow
def test_a_stored_model_is_tried_without_touching_the_store(folder):
    store_model(folder / "store", "chat", smollm.as_gguf().read_bytes())
    before = {path: path.stat().st_size for path in (folder / "store").rglob("*")}
    result = fix(folder, "ollama", "run", "chat", "Hello")
    assert result.status == "healthy", result.model_dump_json()
    assert {path: path.stat().st_size for path in (folder / "store").rglob("*")} == before
