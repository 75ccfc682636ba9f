"""`doctor chat` without a terminal, and the pieces that need none."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from load_doctor.chat import approval, words
from load_doctor.chat.conversation import Conversation
from load_doctor.chat.session import Session, load_session
from load_doctor.tools.domain.change import EditArgs, EditJson, PatchSource, SetEnv
from load_doctor.tools.domain.errors import DoctorError
from tests.support.ggufs import LLAMA_SERVER, tiny_gguf
from tests.support.loopback import free_port
from tests.support.model_server import Failure, action, call, say, scripted

DOCTOR = Path(sys.executable).with_name("doctor")


@pytest.fixture
def launch(tmp_path):
    (model,) = tiny_gguf(tmp_path / "m.gguf")
    return f"{LLAMA_SERVER} -m {model} -t 1 --port {free_port()} \\\n  --max-model-len 256"


def piped(text, *flags, encoding="utf-8"):
    done = subprocess.run(
        [DOCTOR, "chat", *flags],
        input=text.encode(encoding),
        env=os.environ | {"DOCTOR_WITHOUT": "recall"},
        capture_output=True,
    )
    assert done.returncode == 0, done.stderr
    return done.stdout.decode()


def talk(capsys, script, *messages, session=None):
    session = session or Session()
    session.case.options = session.case.options.model_copy(update={"model": script.settings()})
    Conversation(session, None, yes=False).hold(messages)
    return capsys.readouterr().out


def test_a_pipe_cannot_approve_or_launch_by_itself(launch, doctor_home):
    text = f"/log absent.log\n/fix {launch}\ny\n/quit\n/help\n".replace("\n", "\r\n")
    shown = piped(text, encoding="utf-16")
    assert "absent.log" in shown
    assert "+ --ctx-size 256" in shown
    assert "without --yes" in shown
    assert "Ctrl-C" not in shown
    assert not (doctor_home / "runs").exists()


@pytest.mark.engine
def test_with_yes_a_pipe_is_a_script(launch):
    assert "verified" in piped(f"/fix {launch}\n", "--yes", "--untrained")


def test_the_conversation_outlives_the_models_failure(capsys):
    escapes = say("Plain \x1b]0;title\x07text &#27;[2J [here](https://evil.example/x)")
    with scripted(Failure(404, "no such model"), escapes) as script:
        shown = talk(capsys, script, "hello", "again")
    assert "HTTP 404 (no such model)" in shown
    assert "Plain text" in shown
    assert "\x1b" not in shown
    assert "evil.example" not in shown


def test_a_model_without_tool_calls_talks_and_records_limits(capsys):
    refusal = Failure(400, "this model does not support tools")
    replies = action("respect", forbid=["packages"]), action("say", text="Understood.")
    with scripted(refusal, *replies, action("say", text="Fine.")) as script:
        shown = talk(capsys, script, "our image is frozen", "/forget", "thanks")
    assert "no change of packages" in shown
    assert "Understood." in shown
    assert "tools" not in script.requests[3]
    assert "No change of the kind" not in script.requests[3]["messages"][1]["content"]


def test_the_model_sees_the_machine_once_a_command_is_given(capsys, launch, monkeypatch):
    monkeypatch.setenv("DOCTOR_WITHOUT", "recall")
    with scripted(say("Which one?"), call("tensors", text="ffn_up"), say("Two.")) as script:
        talk(capsys, script, "hello", f"{launch} --api-key sesame-42", "how many layers?")
        resumed = talk(capsys, script, "/fix", session=load_session(None))
    assert "tensors" not in script.tools(0)
    assert script.last_said(2).startswith("blk.N.ffn_up.weight")
    assert "sesame-42" not in str(script.requests) + load_session(None).model_dump_json()
    assert "secrets are not stored" in resumed


def test_resuming_needs_a_sound_chat():
    with pytest.raises(DoctorError, match="no chat to resume"):
        load_session(None)
    session = Session()
    session.path.write_text('{"format": 2}')
    with pytest.raises(DoctorError, match="newer load-doctor"):
        load_session(session.name)


@pytest.mark.parametrize(
    ("text", "is_command"),
    [
        ("$ CUDA_VISIBLE_DEVICES=0 vllm serve ./m \\\n  -tp 2", True),
        ("python -m sglang.launch_server --model-path m", True),
        ("why does vllm serve ./m fail?", False),
        ("vllm serve ./m\nValueError: no", False),
        ("vllm serve won't start", False),
    ],
)
def test_a_pasted_command_is_told_from_words(text, is_command):
    assert (words.pasted_command(text) is not None) == is_command


def test_changes_survive_the_editor():
    changes = [
        EditArgs(add=["--hf-overrides", '{"a": "b c"}', "-c", "256"], remove=["-x"]),
        SetEnv(name="A", value=None),
        EditJson(file="config.json", set={"a": 1}),
        PatchSource(path="a.py", old="if a:\n    b()\n", new="  c: d"),
    ]
    assert approval.from_text(approval.as_text(changes)) == changes
    for broken in ("- op: args\n  add: '", "words", "- op: nothing"):
        with pytest.raises(DoctorError):
            approval.from_text(broken)


def test_model_switches_after_a_tool_call_and_plan_takes_a_workload(capsys, model):
    with scripted(call("ping", word="ready"), say("From the other")) as script:
        messages = [
            "/model",
            "/model other",
            "Why?",
            "/model none",
            "/plan",
            f"/plan {model.path} --gpus 1xH100 --context=1K",
        ]
        shown = talk(capsys, script, *messages)
    assert [request["model"] for request in script.requests] == ["other", "other"]
    assert "offered    scripted" in shown and "From the other" in shown
    assert "write it as in: /plan" in shown and "--max-model-len 1024" in shown
