"""The verifiers' decisions against a mock of vLLM's API. Real engines are in tests/engines."""

import json
import math
import re
import threading
from dataclasses import replace
from types import SimpleNamespace

import httpx
import pytest

from load_doctor.tools.domain.service import Adapter, Service
from load_doctor.tools.engines.vllm import ENGINE
from load_doctor.tools.trial import symptoms
from load_doctor.tools.trial.symptoms import Rejected
from load_doctor.tools.trial.verifiers.pooling import judge_embeddings
from load_doctor.tools.trial.verify import verify

END = "<|im_end|>"
BASE = Service("generate", template="")
CHAT = Service("generate", chat_evidence="a template", template=END)
CALL = {"function": {"name": "get_weather", "arguments": '{"city": "Oslo"}'}}


class Server:
    """A sound chat model with one token for each word. `routes` replace its answers."""

    def __init__(self, stops=True, writes_end=True, **routes):
        self.stops, self.writes_end, self.routes, self.words = stops, writes_end, routes, []

    def __call__(self, request):
        name = request.url.path.removeprefix("/v1").strip("/").replace("/", "_")
        is_json = "json" in request.headers.get("content-type", "")
        body = json.loads(request.content) if is_json else request.read()
        own = getattr(self, name, lambda body: 404)
        answer = self.routes.get(name, own)(body)
        answer = own(body) if answer is None else answer
        if isinstance(answer, int):
            return httpx.Response(answer, text="refused")
        return answer if isinstance(answer, httpx.Response) else httpx.Response(200, json=answer)

    def models(self, body):
        return {"data": [{"id": "model", "max_model_len": 512}, {"id": "sql"}]}

    def tokenize(self, body):
        def turn(message):
            call = f"<call>{json.dumps(CALL)}" if message.get("tool_calls") else ""
            return f"{message['role']}: {message['content']}{call}{END}"

        text = body.get("prompt") or "".join(map(turn, body["messages"]))
        pieces = re.findall(r"<[^>]+>|[^<\s]+|\s", text)
        self.words += pieces
        return {"tokens": [self.words.index(piece) for piece in pieces]}

    def detokenize(self, body):
        return {"prompt": "".join(self.words[token] for token in body["tokens"])}

    def completions(self, body):
        count = len(body["prompt"].split())
        values = [None] + [-3 if index < count // 2 else -0.1 for index in range(count)]
        if body["prompt"].endswith(END) and not self.writes_end:
            values[-2] = -20
        scored = {"tokens": [""] * len(values), "token_logprobs": values}
        return {"choices": [{"text": "time", "logprobs": scored}]}

    def chat_completions(self, body):
        forced = [self.words[token] for token in body.get("allowed_token_ids", [])]
        return said("", "stop" if self.stops and forced == [END] else "length")


def said(content, finish="stop", **fields):
    return {"choices": [{"message": {"content": content, **fields}, "finish_reason": finish}]}


def streamed(*deltas):
    events = (f"data: {json.dumps({'choices': [{'delta': delta}]})}\n\n" for delta in deltas)
    return httpx.Response(200, text="".join(events) + "data: [DONE]\n\n")


def verified(server, service=BASE, timeout=30, untrained=False, **promises):
    trial = SimpleNamespace(
        engine=ENGINE,
        client=httpx.Client(base_url="http://127.0.0.1", transport=httpx.MockTransport(server)),
        watch=SimpleNamespace(skipped=None),
        process=SimpleNamespace(listens_on=lambda port: True),
        timeout=timeout,
        port=0,
    )
    return verify(trial, replace(service, **promises), untrained=untrained)


def rejection(verification):
    with pytest.raises(Rejected) as raised:
        verification.raise_first_failure()
    return raised.value


def test_a_base_model_passes_with_a_warning_and_chat_unchecked():
    found = verified(Server())
    found.raise_first_failure()
    assert [(f.code, f.severity) for f in found.warnings] == [("template-missing", "warning")]
    assert [part.aspect for part in found.coverage if not part.checked] == ["chat"]


def test_a_chat_model_that_refuses_chat_fails_in_the_tokenizer_family():
    found = verified(Server(chat_completions=lambda body: 400), CHAT)
    finding = rejection(found).finding
    assert (finding.code, finding.family) == ("chat-fails", "tokenizer")
    assert next(c for c in found.coverage if c.aspect == "chat").why.startswith("failed: ")


@pytest.mark.parametrize(
    ("server", "outcome", "symptom"),
    [
        (Server(), "passed", None),
        (Server(stops=False), "failed", symptoms.ENDLESS),
        (Server(stops=False, writes_end=False), "not checked", symptoms.TURN_UNSURE),
    ],
    ids=["sound", "tuned-without-stop-token", "base-model-with-a-template"],
)
def test_the_end_of_a_turn(server, outcome, symptom):
    verdict = verified(server, CHAT).verdicts["chat"]
    assert (verdict.outcome, verdict.symptom) == (outcome, symptom)


def test_a_parser_that_rejects_forced_output_is_no_fault():
    def strict(body):
        if "allowed_token_ids" in body or body.get("tool_choice", "auto") != "auto":
            return 500
        unaided = "tools" in body and "structured_outputs" not in body
        return said(None, tool_calls=[CALL]) if unaided else said("Paris.")

    found = verified(Server(chat_completions=strict), CHAT, tool_calls=True)
    assert found.seen[-2:] == [
        "a chat turn ended by itself",
        "the model called a tool by itself, and the call came back parsed",
    ]


def tool_server(dictated=True, unaided=False, stream=True):
    def answer(body):
        if "tools" not in body:
            return None
        if body.get("stream"):
            halves = [{"name": "get_weather", "arguments": '{"city"'}, {"arguments": ': "Oslo"}'}]
            deltas = ({"tool_calls": [{"index": 0, "function": half}]} for half in halves)
            return streamed(*deltas) if stream else streamed({"content": "<call>"})
        text = body.get("structured_outputs", {"choice": [""]})["choice"][0]
        parsed = body["tool_choice"] != "auto" or (dictated if text else unaided)
        return said(None, tool_calls=[CALL]) if parsed else said(text)

    return Server(chat_completions=answer)


@pytest.mark.parametrize(
    ("server", "evidence"),
    [
        (tool_server(), "template's format came back parsed"),
        (tool_server(dictated=False), "template's format is not parsed by hermes"),
        (tool_server(dictated=False, unaided=True), "forced tool call came back parsed"),
        (tool_server(stream=False), "not parsed by hermes when streamed"),
    ],
    ids=["sound", "wrong-parser", "history-in-another-format", "broken-stream"],
)
def test_tool_calls(server, evidence):
    verdict = verified(server, CHAT, tool_calls=True, tool_parser="hermes").verdicts["tool calls"]
    assert evidence in verdict.evidence
    assert verdict.outcome == ("failed" if "not parsed" in evidence else "passed")


@pytest.mark.parametrize(
    ("reply", "outcome"),
    [
        (said("4", reasoning="Two and two."), "passed"),
        (said("Two and two.</think>4"), "failed"),
        (said(None, reasoning="4"), "failed"),
        (said(None, "length", reasoning="Let me think"), "passed"),
        (said("4"), "not checked"),
    ],
)
def test_reasoning_without_a_marker_to_force(reply, outcome):
    server = Server(chat_completions=lambda body: reply if "2 + 2" in str(body) else None)
    found = verified(server, CHAT, reasoning_parser="qwen3")
    assert found.verdicts["reasoning"].outcome == outcome


@pytest.mark.parametrize(
    ("reply", "outcome"),
    [
        (said('{ "code": "zq7" }'), "passed"),
        (said("Hello!"), "failed"),
        (said("Hello, how are", "length"), "failed"),
        (said('{"code":\n\n\n', "length"), "not checked"),
    ],
)
def test_structured_output(reply, outcome):
    server = Server(chat_completions=lambda body: reply if "response_format" in body else None)
    found = verified(server, CHAT, structured_output=True)
    assert found.verdicts["structured output"].outcome == outcome


@pytest.mark.parametrize(("name", "evidence"), [("sql", "has no effect"), ("other", "not among")])
def test_an_adapter_that_is_not_loaded_is_named(name, evidence):
    found = rejection(verified(Server(), adapters=(Adapter(name, "./absent"),)))
    assert found.kind == symptoms.ADAPTER
    assert name in found.detail and evidence in found.detail


@pytest.mark.parametrize("lora", [False, True])
def test_with_lora_no_prompt_is_scored_beside_another_request(lora):
    scoring, overlapped = threading.Event(), threading.Event()

    def score(body):
        if body.get("echo"):
            scoring.set()
            overlapped.wait(0.3 if lora else 30)
            scoring.clear()

    def chat(body):
        if not overlapped.is_set() and scoring.wait(0.1 if lora else 30):
            overlapped.set()

    server = Server(completions=score, chat_completions=chat)
    verified(server, CHAT, lora=lora, structured_output=True)
    assert overlapped.is_set() != lora


def pooling(**routes):
    return Server(completions=lambda body: 404, **routes)


def embedding(*vectors):
    return lambda body: {"data": [{"embedding": vector} for vector in vectors]}


@pytest.mark.parametrize("task", ["embed", "generate", None])
def test_embeddings_are_found_whatever_task_was_derived(task):
    found = verified(pooling(embeddings=embedding([5, 0], [3, 4], [0, 2])), CHAT, task=task)
    found.raise_first_failure()
    assert found.seen == ["tells a paraphrase (0.60) from an unrelated sentence (0.00)"]


@pytest.mark.parametrize(
    "vectors",
    [
        pytest.param([[1, 2], [1, 2], [1, 2]], id="constant"),
        pytest.param([[1, 0], [0, 1], [1, 0.1]], id="unrelated-is-nearer"),
        pytest.param([[0, 0], [0, 0], [0, 0]], id="zeros"),
        pytest.param([[math.nan, 1], [1, 1], [0, 1]], id="nan"),
    ],
)
def test_embeddings_without_meaning_fail(vectors):
    assert judge_embeddings(vectors).symptom == symptoms.DEGENERATE


@pytest.mark.parametrize(("value", "outcome"), [(1, "passed"), (None, "failed")])
def test_untrained_embeddings_need_only_be_numbers(value, outcome):
    found = verified(pooling(embeddings=embedding(*[[value]] * 3)), task="embed", untrained=True)
    assert found.verdicts["embeddings"].outcome == outcome


def test_a_task_without_a_verifier_is_unchecked_and_a_promised_one_must_be_served():
    unknown = verified(pooling(), task=None)
    unknown.raise_first_failure()
    assert [(part.aspect, part.checked) for part in unknown.coverage] == [("output", False)]
    assert rejection(verified(Server(), task="rerank")).finding.family == "arguments"


@pytest.mark.parametrize(
    ("texts", "outcome"),
    [
        (["The baker opens his shop."], "passed"),
        (["you you you you you"], "failed"),
        (["Thanks for watching", "Thanks for watching"], "failed"),
        (["Der Laden ist offen", "Musik"], "not checked"),
    ],
)
def test_transcription(texts, outcome):
    server = pooling(audio_transcriptions=lambda body: {"text": texts.pop(0)})
    assert verified(server, task="transcribe").verdicts["transcription"].outcome == outcome


def test_a_request_that_exceeds_the_context_is_unchecked():
    refusal = httpx.Response(400, text="This model's maximum context length is 64 tokens")
    server = Server(chat_completions=lambda body: refusal if "image" in str(body) else None)
    found = verified(server, CHAT, inputs=frozenset({"image"}))
    assert found.verdicts["image input"].outcome == "not checked"


def test_the_part_that_killed_the_engine_is_blamed_and_its_log_is_read():
    def gone(body):
        raise httpx.ConnectError("refused")

    server = Server(tokenize=gone, chat_completions=lambda body: 500)
    found = rejection(verified(server, CHAT))
    assert (found.kind, found.logged) == (symptoms.CHAT, True)


def test_a_reply_that_never_ends_meets_the_time_limit():
    release = threading.Event()
    try:
        found = rejection(verified(Server(completions=lambda body: release.wait()), timeout=0.3))
    finally:
        release.set()
    assert "completion was not answered in 0.3 s" in found.detail
