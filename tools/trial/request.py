"""The request given with --request: reads it, sends it, and validates the reply."""

import json
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from load_doctor.tools.domain.errors import DoctorError
from load_doctor.tools.trial.symptoms import REQUEST
from load_doctor.tools.trial.verifiers.session import Session
from load_doctor.tools.trial.verifiers.verdict import Verdict, failed, passed

LIMIT = 32 << 20
DEEPEST = 100
_SCALAR = (str, int, float, type(None))
_ROUTES = {
    "messages": "/v1/chat/completions",
    "prompt": "/v1/completions",
    "input": "/v1/embeddings",
}


def read_request(path: Path) -> dict[str, Any]:
    """The JSON body of an OpenAI-style request, in any UTF encoding."""
    try:
        with path.open("rb") as file:
            raw = file.read(LIMIT + 1)
        if len(raw) > LIMIT:
            raise DoctorError(f"{path} is larger than {LIMIT >> 20} MB")
        body = json.loads(raw)
        _check_depth_and_numbers(path, body)
        # Python's parser accepts NaN and lone surrogates, which cannot be sent.
        json.dumps(body, allow_nan=False, ensure_ascii=False).encode()
    except OSError as error:
        raise DoctorError(f"cannot read {path}: {error.strerror}") from error
    except (ValueError, RecursionError) as error:
        raise DoctorError(f"{path} is not JSON: {error}") from error
    if isinstance(body, dict) and isinstance(body.get("body"), dict):
        body = body["body"]
    if not isinstance(body, dict) or not body.keys() & _ROUTES.keys():
        raise DoctorError(f'{path} must be a request body with "messages", "prompt" or "input"')
    # The OpenAI client merges these into the body when it sends it.
    extra = body.pop("extra_body", None)
    return body | extra if isinstance(extra, dict) else body


def _check_depth_and_numbers(path: Path, body: object) -> None:
    """The request is stored with the run, by libraries that have these limits."""
    level: list[Any] = [body]
    for _ in range(DEEPEST):
        if any(isinstance(item, int) and not -(1 << 63) <= item < 1 << 64 for item in level):
            raise DoctorError(f"{path} has an integer of more than 64 bits")
        nested = (item.values() if isinstance(item, dict) else item for item in level)
        level = [c for item in nested if not isinstance(item, _SCALAR) for c in item]
    if level:
        raise DoctorError(f"{path} is nested more than {DEEPEST} levels deep")


def verify_request(body: Mapping[str, Any], session: Session) -> Verdict:
    route = next(route for key, route in _ROUTES.items() if key in body)
    sent = {k: v for k, v in body.items() if k not in ("stream", "stream_options")}
    reply = session.api.client.post(route, json={"model": session.api.model, **sent})
    if not reply.is_success:
        return failed(REQUEST, f"your request got HTTP {reply.status_code}: {reply.text[:600]}")
    answer = reply.json()
    if not answer.get("choices") and not answer.get("data"):
        return failed(REQUEST, f"your request got no answer: {reply.text[:600]}")
    for choice in answer.get("choices", []):
        message = choice.get("message") or {}
        text = choice.get("text") or message.get("content") or ""
        if not message.get("tool_calls") and (broken := _violation(body, text)):
            cut = " (it ran out of max_tokens)" * (choice.get("finish_reason") == "length")
            return failed(REQUEST, f"the reply to your request {broken}{cut}: {text[:200]!r}")
    return passed("answered your request")


def _violation(body: Mapping[str, Any], text: str) -> str | None:
    """How the text violates the request's constraint. Engines may ignore one and return 200."""
    import jsonschema
    from referencing import Registry
    from referencing.exceptions import Unresolvable

    structured, form = body.get("structured_outputs") or {}, body.get("response_format") or {}
    choices = body.get("guided_choice") or structured.get("choice")
    pattern = body.get("guided_regex") or structured.get("regex") or body.get("regex")
    schema = (
        body.get("guided_json")
        or structured.get("json")
        or body.get("json_schema")
        or (form.get("json_schema") or form).get("schema")
        or (form.get("type") == "json_object" and {"type": "object"})
    )
    if choices and text not in choices:
        return "is none of its choices"
    try:
        if pattern and not re.fullmatch(pattern, text):
            return "does not match its pattern"
        if schema:
            schema = json.loads(schema) if isinstance(schema, str) else schema
            # The empty registry prevents a $ref from fetching a URL.
            jsonschema.validate(json.loads(text), schema, registry=Registry())
    except ValueError:
        return "is not JSON"
    except jsonschema.ValidationError as error:
        return f"breaks its schema ({error.message[:200]})"
    except (jsonschema.SchemaError, Unresolvable, re.error):
        return "cannot be checked, since its schema or pattern is invalid"
    return None
