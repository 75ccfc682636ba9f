import hashlib
import hmac
import itertools
import json
import random
import re
import sys
import threading
from contextlib import ExitStack
from pathlib import Path

import httpx
import pytest
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa

from tests.github.reports import ERROR, HEADS, REPO, SLOW, UNKNOWN, WRAPPER
from tests.support.github_server import APP_ID, Refusal
from tests.support.loopback import free_port, running, wait_until

SECRET = "webhook-secret"
REDIS = Path(__file__).parents[2] / ".engines/bot-tools/bin/redis-server"


class Bot:
    """A `doctor bot serve` process."""

    def __init__(self, stack, *options):
        port = free_port()
        command = [Path(sys.executable).with_name("doctor"), "bot", "serve", "--port", port]
        self.process = stack.enter_context(running([*command, *options], port))
        self.http = stack.enter_context(
            httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=60)
        )

    def send(self, body, secret=SECRET, event="issues"):
        signature = "sha256=" + hmac.new(secret.encode(), body, hashlib.sha256).hexdigest()
        headers = {"X-Hub-Signature-256": signature, "X-GitHub-Event": event}
        return self.http.post("/webhook", content=body, headers=headers).status_code

    def metric(self, name):
        text = self.http.get("/metrics").text
        return float(re.search(rf"^doctor_bot_{re.escape(name)} (.*)", text, re.M)[1])


def payload(repo, issue, action="opened"):
    about = {"repository": {"full_name": repo}, "installation": {"id": len(repo)}}
    return json.dumps({"action": action, "issue": issue, **about}).encode()


@pytest.fixture
def stack(github, monkeypatch):
    monkeypatch.setenv("GITHUB_WEBHOOK_SECRET", SECRET)
    for name in ("GITHUB_APP_ID", "DOCTOR_REDIS_URL"):
        monkeypatch.delenv(name, raising=False)
    with ExitStack() as stack:
        yield stack


@pytest.fixture
def app(stack, github, monkeypatch, tmp_path):
    key = rsa.generate_private_key(65537, 2048)
    form = (serialization.Encoding.PEM, serialization.PrivateFormat.TraditionalOpenSSL)
    (file := tmp_path / "app.pem").write_bytes(
        key.private_bytes(*form, serialization.NoEncryption())
    )
    github.app_key = key.public_key()
    monkeypatch.setenv("GITHUB_APP_ID", APP_ID)
    monkeypatch.setenv("GITHUB_APP_KEY_FILE", str(file))
    monkeypatch.delenv("GITHUB_TOKEN")


def test_only_signed_deliveries_are_queued_and_sqlite_keeps_them_through_a_kill(github, stack):
    body = payload(REPO, github.add_issue(REPO, "It breaks", HEADS))
    arrived, killed = threading.Event(), threading.Event()
    github.before = lambda *_: arrived.set() or killed.wait(120)
    bot = Bot(stack, "--lease", 2, "--workers", 1)
    assert bot.send(body, secret="another") == 401
    assert bot.http.post("/webhook", content=body).status_code == 401
    assert bot.http.post(
        "/webhook", headers={"X-Hub-Signature-256": b"sha256=\xe9"}
    ).is_client_error
    assert bot.send(b" " * (4 * 2**20 + 1)) == 413
    assert bot.send(b"payload=%7B") == 400
    assert bot.send(b"{}", event="ping") == 200
    assert bot.metric("queue") == 0 and bot.http.get("/health").text == "ok"

    # The reply comes while GitHub still keeps the worker waiting.
    assert bot.send(body) == 202
    assert arrived.wait(120)
    bot.process.kill()
    killed.set()
    bot = Bot(stack)
    wait_until(lambda: bot.metric("queue") == 0)
    assert len(github.comments[REPO, 1]) == bot.metric('visits_total{result="posted"}') == 1
    assert bot.metric('deliveries_total{result="bad-signature"}') == 3


@pytest.mark.parametrize("count", [40, pytest.param(1000, marks=pytest.mark.slow)])
def test_each_issue_gets_one_comment_through_duplicates_faults_and_a_kill(
    github, stack, app, tmp_path, count
):
    port = free_port()
    redis = stack.enter_context(
        running([REDIS, "--bind", "127.0.0.1", "--port", port, "--dir", tmp_path], port)
    )
    options = ("--redis", f"redis://127.0.0.1:{port}", "--lease", 4, "--workers")
    receiver, *workers = (Bot(stack, *options, threads) for threads in (0, 1, 1))
    expected, deliveries = tracker_full_of_issues(github, count)
    github.limit, github.window, github.token_seconds = count, count / 50, 1
    requests, posts = itertools.count(1), itertools.count(1)

    def falter(method, path):
        if (number := next(requests)) % 47 == 0:
            raise Refusal(503, "Service Unavailable")
        if number % 701 == 20:
            raise Refusal(403, "secondary rate limit", {"retry-after": 1})

    def lose_answers(method, path):
        if method == "POST" and path.endswith("/comments"):
            # The comment is stored and its worker has not heard so. It may be either worker.
            if (number := next(posts)) == count // 8:
                for worker in workers:
                    worker.process.kill()
            elif number % 7 == 0:
                raise Refusal(502, "Bad Gateway")

    github.before, github.after = falter, lose_answers
    assert {receiver.send(body) for body in deliveries} == {200, 202}
    assert [worker.process.wait(600) for worker in workers] == [-9, -9]
    assert receiver.metric("queue") > 0
    for _ in workers:
        Bot(stack, *options, 1)
    wait_until(lambda: receiver.metric("queue") == 0, 900)

    for key, words in expected.items():
        said = [c["body"] for c in github.comments[key] if c["user"]["login"] == "doctor[bot]"]
        assert [words in body for body in said] == ([True] if words else []), key
    assert receiver.metric('visits_total{result="failed"}') == 0
    assert github.tokens_issued > 6

    redis.kill()
    redis.wait()
    assert receiver.http.get("/health").status_code == 503
    assert receiver.send(payload(REPO, github.issues[REPO, 1])) >= 500


def tracker_full_of_issues(github, count):
    """What each issue's comment must say, and `count` deliveries of which half are repeats."""
    expected, deliveries = {}, []
    for number in range(count // 2):
        repo = (REPO, "acme/models", "zeta/server-x")[number % 3]
        github.settings[repo] = "comments_per_hour: 1000"
        heads = 8 * number + 4
        body, words, fields = [
            (ERROR.format(heads), f"{heads} heads", {}),
            (WRAPPER, "cannot tell the cause", {}),
            (SLOW, None, {}),
            (ERROR.format(heads), f"{heads} heads", {}),
            (UNKNOWN, None, {}),
            (HEADS, None, {"pull_request": {}}),
            (HEADS, None, {"login": "nightly[bot]"}),
        ][number % 7]
        issue = github.add_issue(repo, "It breaks", body, **fields)
        for _ in range(110 if number % 50 == 0 else 0):
            github.add_comment(repo, issue["number"], "Me too.", "bystander")
        expected[repo, issue["number"]] = words
        deliveries += [payload(repo, issue), payload(repo, issue, ("opened", "edited")[number % 2])]
    # Half stay next to their twin, where two workers meet them at once.
    tail = deliveries[count // 2 :]
    random.Random(0).shuffle(tail)
    return expected, deliveries[: count // 2] + tail


@pytest.mark.parametrize(
    ("variables", "options", "said"),
    [
        ({"GITHUB_WEBHOOK_SECRET": ""}, [], "GITHUB_WEBHOOK_SECRET"),
        ({"GITHUB_TOKEN": ""}, [], "GITHUB_TOKEN"),
        ({"GITHUB_APP_ID": "1", "GITHUB_APP_KEY_FILE": __file__}, [], "private key"),
        ({}, ["--redis", "not-an-address"], "queue cannot be opened"),
    ],
)
def test_a_wrong_set_up_gets_one_line(stack, doctor, monkeypatch, variables, options, said):
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    code, _, errors = doctor("bot", "serve", *options)
    assert code == 2 and said in errors and errors.count("\n") == 1


def test_a_port_in_use_gets_one_line(stack, doctor, github):
    code, _, errors = doctor("bot", "serve", "--port", github.server_port)
    assert code == 2 and "in use" in errors and errors.count("\n") == 1
