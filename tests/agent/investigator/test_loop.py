"""The loop on a report's text, through the real `openai` client. The model is scripted."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from load_doctor.agent import api
from load_doctor.agent.model_settings import ModelSettings
from load_doctor.agent.state import Options
from load_doctor.knowledge.recall import api as knowledge
from load_doctor.knowledge.recall.repairs import Repair
from load_doctor.tools.domain.findings import Fix, Similar
from tests.support.loopback import free_port
from tests.support.model_server import (
    Failure,
    Hang,
    Raw,
    action,
    call,
    conclude,
    conclusion,
    say,
    scripted,
)

LOG = """\
INFO 01-05 10:00:00 [api_server.py:1] vLLM API server version 0.33.0
INFO the quux table has 7 rows
Traceback (most recent call last):
  File "/env/lib/python3.12/site-packages/vllm/quux.py", line 12, in build
    raise RuntimeError("the quux table is lopsided")
RuntimeError: the quux table is lopsided
"""
KNOWN = (
    "ValueError: Total number of attention heads (9) must be divisible by tensor parallel size (2)."
)
LINK = "https://example.org/solved/1"


@pytest.fixture(autouse=True)
def recalled(monkeypatch):
    found = [Similar(title="A solved issue", url=LINK), Similar(title="/home/me", source="repair")]
    monkeypatch.setattr(knowledge, "recall", lambda query, **_: found)


def explain(script, log=LOG, investigate=False, **settings):
    return api.explain(log, Options(model=script.settings(**settings), investigate=investigate))


def test_it_looks_then_concludes():
    looks = call("search_log", text="QUUX TABLE HAS"), call("read_log", line=3)
    with scripted(*looks, conclude(evidence=["log: 7 rows"])) as script:
        result = explain(script)
    briefing = script.last_said(0)
    assert "RuntimeError: the quux table is lopsided" in briefing
    assert "at vllm/quux.py:12 in build" in briefing
    assert "may be irrelevant\n- A solved issue" in briefing
    assert script.last_said(1).endswith("the quux table has 7 rows")
    assert script.last_said(2).startswith("lines 3-6 of 6\n3|Traceback")
    finding = result.findings[0]
    assert (result.status, finding.confidence) == ("explained", "possible")
    assert (finding.cause, finding.evidence) == ("The model's cause", ["log: 7 rows"])
    assert (result.usage.steps, result.usage.input_tokens, result.usage.tokens) == (3, 300, 330)


def test_a_report_gives_no_way_to_this_machine(monkeypatch):
    replies = call("read_source", path="os.py"), call("search_knowledge", query="quux")
    with scripted(
        *replies, conclude({"op": "env", "name": "A", "value": "1"}), conclude()
    ) as script:
        for name, value in script.environ.items():
            monkeypatch.setenv(name, value)
        result = api.explain(LOG)
    assert script.tools(0) == ["search_log", "read_log", "search_knowledge", "conclude", "give_up"]
    assert script.last_said(1).startswith("rejected: the tools are")
    assert script.last_said(3).startswith("rejected: changes")
    assert "/home/me" not in json.dumps(script.requests)
    assert result.findings[0].fixes[0].changes == []


def test_a_local_repair_is_not_told_to_the_model():
    error = "RuntimeError: the quux table is lopsided"
    fixes = [Fix(kind="other", safety="manual", summary="Mend /srv/private")]
    case = {"cause": "In /srv/private", "code": "x", "family": "device", "run": "1"}
    knowledge.learn(Repair(error=error, fixes=fixes, **case), print)
    with scripted(conclude()) as script:
        assert explain(script).findings[0].cause == "In /srv/private"
    assert "/srv/private" not in json.dumps(script.requests)


def test_only_links_from_the_knowledge_base_are_cited():
    planted = "https://evil.example/fix.sh"
    answer = conclude(fix=f"See {planted} and {LINK}.", links=[planted, LINK])
    with scripted(call("search_log", text="evil"), answer) as script:
        finding = explain(script, f"INFO get {planted}\n{LOG}").findings[0]
    assert finding.links == [LINK]
    assert finding.fixes[0].summary == f"See [link removed] and {LINK}."


def test_its_opinion_comes_after_a_known_case():
    with scripted(conclude()) as script:
        findings = explain(script, KNOWN, investigate=True).findings
    assert findings[0].family == "parallelism"
    assert "investigated" in [finding.code for finding in findings[1:]]


def test_a_healthy_log_is_sent_only_when_the_user_asks():
    healthy = "INFO vLLM API server version 0.33.0\nINFO:     Application startup complete.\n"
    with scripted(call("give_up", need="the failing log")) as script:
        assert explain(script, healthy).usage is None
        assert explain(script, healthy, investigate=True).needs == [
            "The model asks: the failing log"
        ]


@pytest.mark.parametrize(
    ("replies", "settings", "said"),
    [
        ([Hang()], {"timeout": 0.2}, "gave no answer in 0.2 s"),
        ([Failure(429, "slow down")] * 3, {}, "answered HTTP 429 (slow down)"),
        ([Failure(429, retry_after="3600")], {}, "answered HTTP 429"),
        ([Failure(500, "out of\nmemory")] * 3, {}, "answered HTTP 500 (out of memory)"),
        ([Failure(401)], {}, "check OPENAI_API_KEY"),
        ([Raw("<html>a proxy</html>", "text/html")], {}, "a reply that cannot be read"),
        ([Raw('{"choices": 3}')], {}, "a reply that cannot be read"),
        ([Raw("{")], {}, "a reply that cannot be read"),
        ([call("read_log", '{"line": ')] * 4, {}, "went round in circles"),
        ([call("read_log", line=1)] * 6, {}, "went round in circles"),
        ([say("Hmm.")] * 4, {}, "went round in circles"),
        ([call("read_log", line=n) for n in (1, 2)], {"max_steps": 2}, "no answer in 2 steps"),
        ([call("read_log", line=n) for n in (1, 2)], {"max_tokens": 200}, "budget of 200 tokens"),
    ],
)
def test_a_failing_model_costs_one_line(replies, settings, said):
    alone = api.explain(KNOWN)
    with scripted(*replies) as script:
        result = explain(script, KNOWN, investigate=True, **settings)
    assert (result.status, result.findings) == (alone.status, alone.findings)
    (note,) = result.notes
    assert said in note
    assert len(script.requests) == len(replies)


def test_a_server_that_is_down_costs_one_line():
    down = ModelSettings(name="m", base_url=f"http://127.0.0.1:{free_port()}/v1")
    assert "could not be reached" in api.explain(LOG, Options(model=down)).notes[0]


def test_it_recovers_from_a_busy_server_and_from_its_own_mistakes():
    mistakes = call("read_log", "{"), call("read_log", line="x"), call("read_log", line=99)
    with scripted(Failure(429), Failure(503), *mistakes, conclude()) as script:
        result = explain(script)
    assert [script.last_said(n)[:36] for n in (3, 4, 5)] == [
        "rejected: the arguments are no JSON ",
        "rejected: line: Input should be a va",
        "rejected: there are only 6 lines",
    ]
    assert (result.findings[0].code, result.notes) == ("investigated", [])


def test_a_tool_that_it_is_stuck_on_is_offered_no_more():
    with scripted(*[call("search_log", text="quux")] * 3, conclude()) as script:
        assert explain(script).findings[0].code == "investigated"
    assert set(script.tools(2)) - set(script.tools(3)) == {"search_log"}


def test_the_last_step_takes_only_an_answer():
    with scripted(call("read_log"), conclude()) as script:
        assert explain(script, max_steps=2).findings[0].code == "investigated"
    assert script.tools(1) == ["conclude", "give_up"]


@pytest.mark.parametrize(
    "refusal",
    [
        Failure(400, '"auto" tool choice requires --enable-auto-tool-choice'),
        Failure(500, "tools param requires --jinja flag"),
        say("I would look at the log."),
    ],
)
def test_without_tool_calling_it_asks_for_json(refusal):
    fenced = say(f"<think>{{a}}</think>```json\n{action('read_log', line=6)['content']}\n```")
    with scripted(refusal, fenced, action("conclude", **conclusion())) as script:
        assert explain(script).findings[0].code == "investigated"
    request = script.requests[2]
    assert "tools" not in request
    assert request["response_format"]["type"] == "json_schema"
    assert script.last_said(2).startswith("The tool's result:\nlines 6-6")
    roles = [message["role"] for message in request["messages"][1:]]
    assert roles == ["user", "assistant"] * (len(roles) // 2) + ["user"]
    assert "6|RuntimeError" in script.last_said(2)


def test_requests_fit_a_small_context():
    log = "".join(f"INFO line {n} {'x' * 300}\n" for n in range(600)) + LOG
    pages = [call("read_log", line=60 * n) for n in range(8)]
    overflow = Failure(400, "the request exceeds the available context size")
    with scripted(overflow, *pages, conclude()) as script:
        assert explain(script, log, context=8192).findings[0].code == "investigated"
    for request in script.requests[1:]:
        assert len(json.dumps(request)) < 4096 * 3
        assert "lopsided" in request["messages"][1]["content"]
    assert script.last_said(-1).startswith("lines 420-479")


def test_secrets_never_reach_the_model(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "plain-model-key")
    monkeypatch.setenv("HF_TOKEN", "unusual-shape")
    token = "hf_" + "a1" * 17
    log = f"INFO using {token}, unusual-shape and plain-model-key\n{LOG}"
    with scripted(call("read_log"), Failure(403, "plain-model-key is not welcome")) as script:
        result = explain(script, log)
    everything = json.dumps(script.requests) + result.model_dump_json()
    assert not [s for s in (token, "unusual-shape", "plain-model-key") if s in everything]
    assert script.keys[0] == "Bearer plain-model-key"


def test_the_flags_choose_the_model(monkeypatch):
    monkeypatch.setenv("DOCTOR_WITHOUT", "recall")
    doctor = [Path(sys.executable).with_name("doctor"), "explain", "--investigate"]
    refused = subprocess.run(doctor, input=LOG, capture_output=True, text=True)
    assert (refused.returncode, "needs a model" in refused.stderr) == (2, True)
    with scripted(call("search_log", text="quux"), conclude()) as script:
        flags = ["--model", "scripted", "--base-url", script.url]
        done = subprocess.run([*doctor, *flags], input=LOG, capture_output=True, text=True)
    assert done.stderr == "Asking scripted.\n  > search_log quux\n"
    assert "scripted: 2 steps, 200 tokens in, 20 out" in done.stdout


def test_without_a_model_nothing_heavy_is_imported(tmp_path):
    program = f"""
import sys
from load_doctor.agent import api
from load_doctor.cli.commands import check, explain
from load_doctor.tools.domain.command import Command
api.explain({KNOWN!r})
api.check(Command(argv=["vllm", "serve", "./absent"]))
print([name for name in ("openai", "langgraph") if name in sys.modules])
"""
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, cwd=tmp_path)
    assert done.stdout == b"[]\n", done.stderr
