"""Records a home folder with an installed release, for every later version to open.

python -m tests.stored_home.record PATH/TO/bin/doctor tests/stored_home/VERSION
"""

import hashlib
import hmac
import json
import os
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

import httpx
import pexpect

from tests.stored_home.archive import make_projects, pack
from tests.support.loopback import free_port, running, wait_until
from tests.support.model_server import call, say, scripted

ENGINES = Path(__file__).parents[2] / ".engines"
CASE = """\
title: The frobnicator jams
family: device
affected: any
signatures: ['the frobnicator jammed during (?P<step>\\w+)']
cause: The frobnicator jammed during {{ step }}.
fixes:
  - {summary: Skip graph capture., kind: args, safety: tradeoff, args: {--enforce-eager: true}}
sources: [https://wiki.example.com/frobnicator]
example: 'RuntimeError: the frobnicator jammed during capture'
"""
CONFIG = """\
format = 1

[model]
name = "team-model"
base_url = "https://models.example.com/v1"
context = 8192
api_key = "not-a-real-key"
"""
FIX = ["fix", "--yes", "--", "./serve.sh"]
PLAIN = ["../vllm", "serve", "./model", "--host", "127.0.0.1", "--port", "18731"]


def record(doctor, root):
    def run(*words, cwd=root, text="", **variables):
        env = os.environ | variables
        subprocess.run([doctor, *words], cwd=cwd, env=env, input=text.encode(), check=True)

    make_projects(root)
    (root / "frobnicator-jam.yaml").write_text(CASE)
    run("kb", "add", "frobnicator-jam.yaml")
    run(*FIX, cwd=root / "finished")
    run("fix", "--yes", "--", *PLAIN, cwd=root / "undone")
    run("undo")
    run("fix", "--yes", "--", *PLAIN, cwd=root / "learned", STAND_IN="fail-until-eager")

    waiting = pexpect.spawn(doctor, ["fix", "--", *PLAIN], cwd=root / "waiting", timeout=120)
    waiting.expect_exact("Apply and relaunch?")
    waiting.kill(signal.SIGKILL)
    waiting.wait()

    (root / "pids").unlink()
    with running([doctor, *FIX], cwd=root / "killed", env=os.environ | {"STAND_IN": "hang"}):
        wait_until((root / "pids").exists)

    replies = call("respect", forbid=["packages"]), say("Understood."), say("The vocabulary size.")
    with scripted(*replies) as script:
        said = f"our image is frozen\n/fix {' '.join(PLAIN)}\nwhat is wrong?\n"
        run("chat", cwd=root / "undone", text=said, **script.environ)

    queue_a_visit(doctor)
    (root / "engines").symlink_to(ENGINES)
    run("eval", "--suite", "faults", "--case", "llama-stacked", "--engines", "engines")
    for derived in (root / "home/evals").rglob("*"):
        if derived.is_file() and derived.name != "results.json":
            derived.unlink()
    (root / "home/config.toml").write_text(CONFIG)


def queue_a_visit(doctor):
    """With no workers, the delivery stays in the queue."""
    event = {"action": "opened", "repository": {"full_name": "example/engine"}}
    body = json.dumps(event | {"issue": {"number": 1, "title": "It breaks", "body": "?"}}).encode()
    signature = hmac.new(b"secret", body, hashlib.sha256).hexdigest()
    headers = {"X-Hub-Signature-256": f"sha256={signature}", "X-GitHub-Event": "issues"}
    port, env = free_port(), os.environ | {"GITHUB_WEBHOOK_SECRET": "secret", "GITHUB_TOKEN": "t"}
    with running([doctor, "bot", "serve", "--port", port, "--workers", 0], port, env=env):
        url = f"http://127.0.0.1:{port}/webhook"
        httpx.post(url, content=body, headers=headers, timeout=60).raise_for_status()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.environ |= {"DOCTOR_HOME": f"{folder}/home", "STAND_IN_PIDS": f"{folder}/pids"}
        record(sys.argv[1], Path(folder))
        pack(Path(folder), Path(sys.argv[2]))
