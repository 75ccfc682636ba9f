"""`doctor chat` in a real pseudo-terminal, with real llama-server. The model is scripted."""

import os
import sys
from contextlib import contextmanager
from pathlib import Path

import pexpect
import psutil
import pytest

from tests.support.ggufs import LLAMA_SERVER, tiny_gguf
from tests.support.loopback import free_port, wait_until
from tests.support.model_server import Hang, call, conclude, say, scripted

DOCTOR = str(Path(sys.executable).with_name("doctor"))
ERROR = (
    "ValueError: Total number of attention heads (9) must be divisible by tensor parallel size (2)."
)
READY = "\x1b[?2004h"
"""A prompt switches bracketed paste on when it starts to read."""


class Terminal(pexpect.spawn):
    def sees(self, *texts):
        for text in texts:
            self.expect_exact(text)

    def types(self, text):
        self.sees(READY)
        self.send(text + "\r")


@contextmanager
def chat(folder, *flags, env=()):
    plain = {"TERM": "xterm", "PROMPT_TOOLKIT_NO_CPR": "1", "DOCTOR_WITHOUT": "recall"}
    environ = os.environ | plain | dict(env)
    options = {"encoding": "utf-8", "timeout": 120, "dimensions": (40, 200)}
    with Terminal(DOCTOR, ["chat", *flags], cwd=folder, env=environ, **options) as terminal:
        yield terminal
        terminal.sees(READY)
        terminal.sendeof()
        terminal.expect(pexpect.EOF)
        assert terminal.wait() == 0


def launch(folder, flags):
    tiny_gguf(folder / "m.gguf")
    return f"{LLAMA_SERVER} -m m.gguf -t 1 --port {free_port()} {flags}"


def test_pastes_completion_and_history_need_no_model(tmp_path):
    (tmp_path / "server-output.log").write_text(ERROR)
    log = "INFO loading\r" * 40 + f"/quit\r{ERROR}"
    with chat(tmp_path, env={"DOCTOR_WITHOUT": ""}) as terminal:
        terminal.sees("No model is configured", "DOCTOR_MODEL", READY)
        terminal.send(f"\x1b[200~{log}\x1b[201~")
        terminal.sees("42 lines]")
        terminal.send("\r")
        terminal.sees("parallelism", READY)
        terminal.send("/log serv\t")
        terminal.sees("output.log")
        terminal.send("\r")
        terminal.sees("parallelism")
        terminal.types("/nonsense")
        terminal.sees("there is no command /nonsense", READY, "you>")
        terminal.send("half a thought\x03")
        terminal.sees(READY, "you>")
        terminal.send("\x1b[A")
        terminal.sees("/nonsense")
        terminal.send("\r")
        terminal.sees("there is no command /nonsense")


def test_an_answer_streams_is_cancelled_and_resumes(tmp_path, doctor_home):
    token = "hf_" + "a1" * 17
    replies = (
        Hang("Let me think about"),
        call("search_log", text="heads"),
        say("Use **three** GPUs."),
    )
    with scripted(*replies, say("As I said.")) as script:
        with chat(tmp_path, env=script.environ) as terminal:
            terminal.types(f"I can't upgrade, and my token is {token}")
            terminal.sees("no change of packages", "Let me think about")
            terminal.sendintr()
            terminal.sees("Cancelled.")
            terminal.types(ERROR)
            terminal.sees(
                "> search_log heads", "\x1b[1mthree\x1b[0m GPUs.", "2 steps, 200 tokens in"
            )
        with chat(tmp_path, "--resume", env=script.environ) as terminal:
            terminal.sees("root error", "no change of packages", "GPUs.")
            terminal.types("how many?")
            terminal.sees("As I said.")
    resumed = script.requests[-1]["messages"]
    assert "No change of the kind: packages" in resumed[1]["content"]
    assert resumed[-2]["content"] == "Use **three** GPUs."
    stored = [path.read_text() for path in (doctor_home / "chats").iterdir()]
    assert len(stored) == 2
    assert token not in "".join(stored) + str(script.requests)


@pytest.mark.engine
def test_a_repair_is_refused_edited_verified_and_undone(tmp_path):
    with chat(tmp_path, "--untrained") as terminal:
        terminal.types(launch(tmp_path, "--max-model-len 256"))
        terminal.sees("will-fail")
        terminal.types("/fix")
        terminal.sees("+ --ctx-size 256")
        terminal.types("n")
        terminal.sees("not-fixed")
        terminal.types("/fix")
        terminal.types("edit")
        terminal.types("\x7f\x7f\x7f128")
        terminal.sees("Your edit", "+ --ctx-size 128")
        terminal.types("")
        terminal.sees("verified", "--ctx-size 128")
        terminal.types("/undo")
        terminal.sees("go back to your own command")


@pytest.mark.engine
@pytest.mark.slow
def test_the_models_proposal_is_steered_by_an_objection(tmp_path):
    shorter = conclude({"op": "args", "add": ["-c", "128"]})
    mend = conclude({"op": "args", "remove": ["--override-tensor"]})
    with (
        scripted(shorter, shorter, mend) as script,
        chat(tmp_path, "--untrained", env=script.environ) as terminal,
    ):
        terminal.types("/check " + launch(tmp_path, "-c 512 --override-tensor blk=ABACUS"))
        terminal.types("it dies at once, please mend it")
        terminal.sees("+ -c 128")
        terminal.types("keep the 512 context")
        terminal.sees("keep the context", "- --override-tensor")
        terminal.types("y")
        terminal.sees("verified", "-c 512")


def test_ctrl_c_ends_a_launch_and_not_the_conversation(tmp_path):
    """The engine is a stand-in that never gets ready."""
    stuck = tmp_path / "llama-server"
    stuck.write_text('#!/bin/sh\ncase "$1" in -m) echo $$ > pid; exec sleep 300;; esac\n')
    stuck.chmod(0o755)
    tiny_gguf(tmp_path / "m.gguf")
    with chat(tmp_path) as terminal:
        terminal.types(f"/fix ./llama-server -m m.gguf --port {free_port()}")
        terminal.sees("launch 1")
        pid = tmp_path / "pid"
        wait_until(lambda: pid.exists() and pid.read_text())
        terminal.sendintr()
        terminal.sees("Cancelled.")
        wait_until(lambda: not psutil.pid_exists(int(pid.read_text())))
        terminal.types("/help")
        terminal.sees("Take back the last repair")
