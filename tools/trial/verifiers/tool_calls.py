"""Tool calls: a call comes back parsed, both whole and streamed.

A forced `tool_choice` follows the parser's own grammar, so it also succeeds with a parser for
another model. The reply is therefore dictated to be the call as the
model's own template writes it, and the parser must recognize that.
"""

import json
from contextlib import suppress

import httpx

from load_doctor.tools.engines.api import Body
from load_doctor.tools.trial.symptoms import TOOLS, TOOLS_UNSEEN
from load_doctor.tools.trial.verifiers.reasoning import markers_of
from load_doctor.tools.trial.verifiers.session import UNAVAILABLE, Reply, Session, thinking, user
from load_doctor.tools.trial.verifiers.verdict import Verdict, failed, not_checked, passed

NAME, ARGUMENTS = "get_weather", {"city": "Oslo"}
QUESTION = f"Call {NAME} for Oslo."
# With a single allowed value, even random weights complete a forced call.
_CITY = {"city": {"type": "string", "enum": ["Oslo"]}}
_SCHEMA = {
    "type": "object",
    "properties": _CITY,
    "required": ["city"],
    "additionalProperties": False,
}
_FUNCTION = {"name": NAME, "description": "The weather.", "parameters": _SCHEMA}
_OFFER: Body = {"tools": [{"type": "function", "function": _FUNCTION}], **thinking(False)}
_ASKED = {"name": NAME, "arguments": json.dumps(ARGUMENTS)}
# Mistral's templates insist on an id of nine characters.
_CALL = {"id": "call12345", "type": "function", "function": _ASKED}
_TOKENS = 96


def verify_tool_calls(session: Session) -> Verdict:
    prompt = session.rendered(user(QUESTION), **_OFFER)
    if verdict := _verify_dictated(session, prompt):
        return verdict
    try:
        return _verify_forced(session, prompt)
    except httpx.HTTPStatusError:
        # Some parsers only support `tool_choice: auto`.
        if not _calls_unaided(session):
            raise
    return passed("the model called a tool by itself, and the call came back parsed")


def _verify_forced(session: Session, prompt: str) -> Verdict:
    options = {**_OFFER, **session.api.forcing_call(NAME), "max_tokens": _TOKENS}
    for stream in (False, True):
        reply = session.chat(QUESTION, options | {"parallel_tool_calls": False}, stream)
        if _is_parsed(reply):
            continue
        if reply.finish == "length":
            return not_checked(f"the model did not complete a forced call in {_TOKENS} tokens")
        return _unparsed(session, "a forced tool call", reply, stream)
    evidence = "a forced tool call came back parsed, streamed and not"
    if QUESTION in prompt and prompt.count(NAME) < 2:
        return passed(f"{evidence}, but the chat template omits the tools", TOOLS_UNSEEN)
    return passed(evidence)


def _verify_dictated(session: Session, prompt: str) -> Verdict | None:
    """None if the call could not be dictated."""
    with suppress(*UNAVAILABLE):
        text = _call_in_template(session)
        if NAME not in text or QUESTION in text:
            return None
        options = _dictation(session, prompt, text)
        whole = session.chat(QUESTION, options)
        if _is_parsed(whole):
            streamed = session.chat(QUESTION, options, stream=True)
            # llama.cpp does not stream back what it was prefilled with.
            prefilled = "messages" in options and streamed.finish == "tool_calls"
            if not (_is_parsed(streamed) or prefilled):
                return _unparsed(session, "a tool call", streamed, stream=True)
            return passed("a tool call in the template's format came back parsed, streamed and not")
        # A few models write new calls in another format than their template gives to past ones.
        if NAME in whole.content and not _calls_unaided(session):
            return _unparsed(session, "a tool call in the template's format", whole, stream=False)
    return None


def _call_in_template(session: Session) -> str:
    """What the template writes for a call, between the generation prompt and the end of turn."""

    def tokens(*answer: Body) -> list[int]:
        chat = {"messages": [user(QUESTION), *answer], "add_generation_prompt": not answer}
        return session.api.render(chat | _OFFER)

    called = tokens({"role": "assistant", "content": "", "tool_calls": [_CALL]})
    plain = tokens({"role": "assistant", "content": "Cold"})
    start, end = _shared(called, tokens()), len(called) - _shared(called[::-1], plain[::-1])
    return session.api.detokenize(called[start:end]).strip() if start < end else ""


def _shared(one: list[int], other: list[int]) -> int:
    """The length of the common prefix."""
    pairs = enumerate(zip(one, other, strict=False))
    return next((index for index, (a, b) in pairs if a != b), min(len(one), len(other)))


def _dictation(session: Session, prompt: str, text: str) -> Body:
    markers = markers_of(session) if session.service.reasoning_parser else None
    turn = prompt.rpartition(QUESTION)[2]
    if markers and markers.end not in turn + text:
        text = f"{markers.start * (markers.start not in turn)}Yes.{markers.end}{text}"
    options = {**_OFFER, "tool_choice": "auto", "max_tokens": len(text.encode()) + 8}
    # A grammar also lets the model spell a marker out in pieces, and parsers look for its token.
    # vLLM refuses a bias together with speculative decoding.
    if not session.service.speculation:
        tokens = set(session.api.tokenize(text, special=False))
        lengths = {str(token): len(session.api.detokenize([token])) for token in tokens}
        options["logit_bias"] = {token: min(100, 10 * size) for token, size in lengths.items()}
    return options | session.api.dictating(user(QUESTION), text)


def _calls_unaided(session: Session) -> bool:
    options = {**_OFFER, "tool_choice": "auto", "max_tokens": _TOKENS}
    with suppress(*UNAVAILABLE):
        return not session.untrained and _is_parsed(session.chat(QUESTION, options))
    return False


def _is_parsed(reply: Reply) -> bool:
    for name, arguments in reply.calls.values():
        with suppress(ValueError):
            return name == NAME and json.loads(arguments) == ARGUMENTS
    return False


def _unparsed(session: Session, what: str, reply: Reply, stream: bool) -> Verdict:
    parser = session.service.tool_parser
    where = f"{f' by {parser}' if parser else ''}{' when streamed' * stream}"
    got = [*reply.calls.values()] or reply.content or reply.reasoning
    return failed(TOOLS, f"{what} is not parsed{where}: the reply is {str(got)[:160]!r}")
