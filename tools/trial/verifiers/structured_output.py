"""Structured output: a reply obeys a JSON schema that the prompt says nothing about."""

import json
from contextlib import suppress

from load_doctor.tools.trial.symptoms import STRUCTURED
from load_doctor.tools.trial.verifiers.completion import complete
from load_doctor.tools.trial.verifiers.session import Session, thinking
from load_doctor.tools.trial.verifiers.verdict import Verdict, failed, not_checked, passed

_ONLY = {"code": "zq7"}
_SCHEMA = {
    "type": "object",
    "properties": {"code": {"type": "string", "enum": ["zq7"]}},
    "required": ["code"],
    "additionalProperties": False,
}
_FORMAT = {"type": "json_schema", "json_schema": {"name": "reply", "schema": _SCHEMA}}
_TOKENS = 48


def verify_structured_output(session: Session) -> Verdict:
    options = {"response_format": _FORMAT, "max_tokens": _TOKENS}
    if session.service.chat:
        # With a reasoning parser, the grammar would otherwise wait for the reasoning to end.
        at_once = {"include_reasoning": False} if session.service.reasoning_parser else {}
        reply = session.chat("Say hello.", options | thinking(False) | at_once)
        text, finish = reply.content or reply.reasoning, reply.finish
    else:
        choice = complete(session, options)
        text, finish = choice["text"], choice.get("finish_reason")
    with suppress(ValueError):
        if json.loads(text) == _ONLY:
            return passed("a reply obeyed its JSON schema")
    # The grammar allows any amount of white space, and a weak model may fill its reply with that.
    on_the_way = json.dumps(_ONLY).replace(" ", "").startswith("".join(text.split()))
    if finish == "length" and (on_the_way or session.service.reasoning_parser):
        return not_checked(f"the model did not complete the JSON in {_TOKENS} tokens")
    if not text and session.service.reasoning_parser:
        return not_checked("the reasoning parser withheld the reply")
    return failed(STRUCTURED, f"a reply breaks its JSON schema: {text[:120]!r}")
