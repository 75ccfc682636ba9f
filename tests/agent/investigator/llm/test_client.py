"""Servers that differ in what they refuse, and in what they want sent back."""

import json

import pytest

from load_doctor.agent.investigator.llm.client import Model
from load_doctor.agent.investigator.llm.reply import Reply
from load_doctor.agent.investigator.llm.transcript import Message
from load_doctor.agent.investigator.tools.text_tools import SearchLog
from load_doctor.agent.result import Usage
from load_doctor.tools.domain.command import Command
from tests.support.model_server import Failure, call, say, scripted

QUESTION = Message(role="user", text="Why?")
SIGNATURE = {"google": {"thought_signature": "sk-" + "Zm9v" * 12}}


def connected(script, **settings):
    return Model(script.settings(**settings), Command(argv=[]), Usage(model="scripted"))


def ask(model, *messages):
    return model.ask("Be brief.", [QUESTION, *messages], [SearchLog])


def thoughtful():
    reply = call("search_log", text="a") | {"reasoning_content": "Hm.", "annotations": []}
    reply["tool_calls"][0]["extra_content"] = SIGNATURE
    return reply


def test_what_a_provider_attached_goes_back_whole_and_to_it_alone():
    with scripted(thoughtful(), say("Done"), say("Done")) as script:
        reply = ask(model := connected(script))
        ask(model, reply)
        other = script.settings().model_copy(update={"name": "other"})
        ask(Model(other, Command(argv=[]), Usage(model="other")), reply)
    own, foreign = (request["messages"][-1] for request in script.requests[1:])
    assert own["reasoning_content"] == "Hm." and "annotations" not in own
    assert own["tool_calls"][0]["extra_content"] == SIGNATURE
    assert "reasoning_content" not in foreign and "extra_content" not in foreign["tool_calls"][0]


def test_an_attachment_that_its_own_server_refuses_is_left_out():
    refusal = Failure(400, "messages.2: property 'reasoning_content' is unsupported")
    with scripted(thoughtful(), refusal, say("Done")) as script:
        model = connected(script)
        assert ask(model, ask(model)).text == "Done"
    assert "reasoning_content" not in script.requests[2]["messages"][-1]
    assert script.requests[2]["tools"]


@pytest.mark.parametrize(
    ("status", "said", "cap"),
    [
        (422, "body.max_completion_tokens: extra_forbidden", {"max_tokens": 16384}),
        (
            400,
            "max_tokens is too large: 16384. At most 4096 are taken",
            {"max_completion_tokens": 4096},
        ),
        (400, "the valid range of max_tokens is [1, 8192]", {"max_completion_tokens": 8192}),
        (400, "max_completion_tokens is invalid", {"max_completion_tokens": 8192}),
    ],
)
def test_the_reply_cap_follows_the_server_and_the_context_stays(status, said, cap):
    with scripted(Failure(status, said), say("Done")) as script:
        ask(model := connected(script, context=200_000))
    assert {key: value for key, value in script.requests[1].items() if "max_" in key} == cap
    assert (model.settings.context, model.settings.calls) == (200_000, "tools")


def piece(arguments, name=None, **fields):
    return fields | {"function": {"name": name, "arguments": arguments}}


A, B = json.dumps({"text": "a"}), json.dumps({"text": "b"})


@pytest.mark.parametrize(
    "pieces",
    [
        [piece(A, "f", id="1"), piece(B, "f", id="2")],
        [piece(A, "f", index=0, id=""), piece(B, "f", index=0, id="")],
        [piece(A[:4], "f", id="1"), piece(A[4:]), piece("", "f", id="2"), piece(B)],
        [piece("", "f", index=0), piece("", "f", index=1), piece(A, index=0), piece(B, index=1)],
        [piece(A[:4], "f", index=0), piece(A[4:], "f", index=0), piece(B, "f", index=1)],
    ],
)
def test_streamed_calls_are_told_apart_with_or_without_an_index(pieces):
    chunks = [{"choices": [{"delta": {"tool_calls": [each]}}]} for each in pieces]
    calls = Reply.of(chunks, print).as_tool_calls().calls
    assert [made.arguments for made in calls] == [{"text": "a"}, {"text": "b"}]


def test_streamed_reasoning_is_joined_and_kept_out_of_the_text():
    parts = [{"type": "thinking", "thinking": "x"}, {"type": "text", "text": "Yes"}]
    deltas = [{"reasoning_content": "So "}, {"reasoning_content": "then"}, {"content": parts}]
    reply = Reply.of([{"choices": [{"delta": d}]} for d in deltas], print).as_tool_calls()
    assert (reply.text, reply.attached) == ("Yes", {"reasoning_content": "So then"})
