"""Requests and replies of the chat completions API, with tool calls or with a JSON schema."""

import json
import uuid
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import json_repair

from load_doctor.agent.investigator.llm.transcript import Call, Message
from load_doctor.agent.investigator.prompt import render
from load_doctor.agent.investigator.tools.base import Tool

Json = dict[str, Any]


def with_tools(system: str, messages: Sequence[Message], tools: Sequence[type[Tool]]) -> Json:
    sent: list[Json] = [{"role": "system", "content": system}]
    for message in messages:
        entry: Json = {"role": message.role, "content": message.text}
        if message.answers:
            entry["tool_call_id"] = message.answers
        if message.calls:
            entry["tool_calls"] = [_tool_call(call) for call in message.calls]
        _append(sent, entry)
    declared = [
        {"name": tool.name, "description": tool.purpose(), "parameters": tool.parameters()}
        for tool in tools
    ]
    return {"messages": sent, "tools": [{"type": "function", "function": f} for f in declared]}


def with_schema(system: str, messages: Sequence[Message], tools: Sequence[type[Tool]]) -> Json:
    sent: list[Json] = [{"role": "system", "content": f"{system}\n{render('json', tools=tools)}"}]
    for message in messages:
        role = "user" if message.role == "tool" else message.role
        text = "\n".join(call.action for call in message.calls) or message.text
        # Unmarked, a result reads as a new question of the user's.
        lead = "The tool's result:\n" if message.role == "tool" else ""
        _append(sent, {"role": role, "content": lead + text})
    choices = [_object(tool={"const": t.name}, arguments=t.parameters()) for t in tools]
    schema = {"name": "action", "schema": _object(action={"anyOf": choices})}
    return {"messages": sent, "response_format": {"type": "json_schema", "json_schema": schema}}


def _tool_call(call: Call) -> Json:
    function = {"name": call.tool, "arguments": json.dumps(call.arguments or {})}
    return {"id": call.id, "type": "function", "function": function}


def _object(**properties: Json) -> Json:
    return {"type": "object", "properties": properties, "required": list(properties)}


def _append(sent: list[Json], entry: Json) -> None:
    """Many chat templates refuse two messages of the user's in a row."""
    if entry["role"] == sent[-1]["role"] == "user":
        sent[-1]["content"] += f"\n\n{entry['content']}"
    else:
        sent.append(entry)


@dataclass
class Reply:
    text: str = ""
    calls: dict[int, Json] = field(default_factory=dict)
    usage: Json = field(default_factory=dict)

    @classmethod
    def of(cls, chunks: Iterable[Json], heard: Callable[[str], None]) -> "Reply":
        """A reply that is not streamed is one chunk. `heard` gets the text so far."""
        reply = cls()
        for chunk in chunks:
            reply.usage = chunk.get("usage") or reply.usage
            for choice in chunk["choices"][:1]:
                part = choice.get("delta") or choice.get("message") or {}
                for position, call in enumerate(part.get("tool_calls") or []):
                    reply._extend(call.get("index", position), call)
                if part.get("content"):
                    reply.text += part["content"]
                    heard(reply.spoken)
        return reply

    @property
    def spoken(self) -> str:
        """Without the reasoning that a server with no parser for it leaves in the text."""
        before, ended, after = self.text.partition("</think>")
        thinking = before.lstrip().startswith("<think>")
        return (after if ended else "" if thinking else before).strip()

    def _extend(self, index: int, piece: Json) -> None:
        call = self.calls.setdefault(index, {"id": "", "name": "", "arguments": ""})
        function = piece.get("function") or {}
        arguments = function.get("arguments") or ""
        call["id"] = call["id"] or piece.get("id")
        call["name"] = call["name"] or function.get("name")
        call["arguments"] += arguments if isinstance(arguments, str) else json.dumps(arguments)

    def as_tool_calls(self) -> Message:
        calls = [_call(c["name"], c["arguments"] or {}, c["id"]) for c in self.calls.values()]
        return Message(role="assistant", text=self.spoken, calls=calls)

    def as_action(self) -> Message:
        found = json_repair.loads(self.spoken)
        action = found.get("action", found) if isinstance(found, dict) else None
        if isinstance(action, dict) and "tool" in action:
            call = _call(action["tool"], action.get("arguments", {}))
            return Message(role="assistant", calls=[call])
        return Message(role="assistant", text=self.spoken)


def _call(tool: object, arguments: object, given_id: object = None) -> Call:
    if isinstance(arguments, str):
        with suppress(ValueError):
            arguments = json.loads(arguments)
    return Call(
        # Mistral's templates take ids of exactly nine letters and digits.
        id=str(given_id or uuid.uuid4().hex[:9]),
        tool=str(tool),
        arguments=arguments if isinstance(arguments, dict) else None,
    )
