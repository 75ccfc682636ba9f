"""A reply of the chat completions API, put together from its chunks."""

import json
import uuid
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import json_repair

from load_doctor.agent.investigator.llm.transcript import Call, Message

Json = dict[str, Any]
_MESSAGE_FIELDS = ("role", "content", "tool_calls", "function_call", "refusal", "index")
_CALL_FIELDS = ("id", "type", "function", "index")


@dataclass
class _PartialCall:
    index: int | None
    id: str = ""
    name: str = ""
    arguments: str = ""
    attached: Json = field(default_factory=dict)

    def goes_on_in(self, piece: Json) -> bool:
        """Gemini streams each call whole, with no index or always with 0, and perhaps no id."""
        if piece.get("index") not in (None, self.index):
            return False
        if piece.get("id") and self.id:
            return bool(piece["id"] == self.id and not self._is_followed_by(piece))
        return not self._is_followed_by(piece)

    def _is_followed_by(self, piece: Json) -> bool:
        function = piece.get("function") or {}
        starts = function.get("name") and function.get("arguments")
        return bool(starts and isinstance(_parsed(self.arguments), dict))


@dataclass
class Reply:
    text: str = ""
    calls: list[_PartialCall] = field(default_factory=list)
    attached: Json = field(default_factory=dict)
    usage: Json = field(default_factory=dict)

    @classmethod
    def of(cls, chunks: Iterable[Json], heard: Callable[[str], None]) -> "Reply":
        """A reply that is not streamed is one chunk. `heard` gets the text so far."""
        reply = cls()
        for chunk in chunks:
            reply.usage = chunk.get("usage") or reply.usage
            for choice in chunk["choices"][:1]:
                part = choice.get("delta") or choice.get("message") or {}
                _attach(reply.attached, part, _MESSAGE_FIELDS)
                for piece in part.get("tool_calls") or []:
                    reply._extend(piece)
                if text := _text_of(part.get("content")):
                    reply.text += text
                    heard(reply.spoken)
        return reply

    @property
    def spoken(self) -> str:
        """Without the reasoning that a server with no parser for it leaves in the text."""
        before, ended, after = self.text.partition("</think>")
        thinking = before.lstrip().startswith("<think>")
        return (after if ended else "" if thinking else before).strip()

    def _extend(self, piece: Json) -> None:
        index = piece.get("index")
        call = next((c for c in reversed(self.calls) if index in (None, c.index)), None)
        if call is None or not call.goes_on_in(piece):
            self.calls.append(call := _PartialCall(index))
        function = piece.get("function") or {}
        arguments = function.get("arguments") or ""
        call.id = call.id or piece.get("id") or ""
        call.name = call.name or function.get("name") or ""
        call.arguments += arguments if isinstance(arguments, str) else json.dumps(arguments)
        _attach(call.attached, piece, _CALL_FIELDS)

    def as_tool_calls(self) -> Message:
        calls = [_call(c.name, c.arguments or {}, c.id, c.attached) for c in self.calls]
        return Message(role="assistant", text=self.spoken, calls=calls, attached=self.attached)

    def as_action(self) -> Message:
        found = json_repair.loads(self.spoken)
        action = found.get("action", found) if isinstance(found, dict) else None
        if isinstance(action, dict) and "tool" in action:
            call = _call(action["tool"], action.get("arguments", {}), "", {})
            return Message(role="assistant", calls=[call])
        return Message(role="assistant", text=self.spoken)


def _attach(held: Json, piece: Json, standard: tuple[str, ...]) -> None:
    """Streamed texts and lists arrive in pieces. Anything else arrives whole."""
    for key, value in piece.items():
        if key not in standard and (value or value == ""):
            grows = isinstance(value, str | list) and type(held.get(key)) is type(value)
            held[key] = held[key] + value if grows else value


def _text_of(content: object) -> str:
    """Mistral's reasoning models send a list of typed parts."""
    if isinstance(content, list):
        return "".join(part.get("text", "") for part in content if part.get("type") == "text")
    return str(content or "")


def _parsed(arguments: object) -> object:
    if isinstance(arguments, str):
        with suppress(ValueError):
            return json.loads(arguments)
    return arguments


def _call(tool: object, arguments: object, given_id: object, attached: Json) -> Call:
    parsed = _parsed(arguments)
    return Call(
        # Mistral's templates take ids of exactly nine letters and digits.
        id=str(given_id or uuid.uuid4().hex[:9]),
        tool=str(tool),
        arguments=parsed if isinstance(parsed, dict) else None,
        attached=attached,
    )
