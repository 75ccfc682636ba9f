"""Requests of the chat completions API, with tool calls or with a JSON schema."""

import json
from collections.abc import Sequence
from typing import Any

from load_doctor.agent.investigator.llm.transcript import Call, Message
from load_doctor.agent.investigator.prompt import render
from load_doctor.agent.investigator.tools.base import Tool

Json = dict[str, Any]


def with_tools(system: str, messages: Sequence[Message], tools: Sequence[type[Tool]]) -> Json:
    sent: list[Json] = [{"role": "system", "content": system}]
    for message in messages:
        entry: Json = {**message.attached, "role": message.role, "content": message.text}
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
    return {**call.attached, "id": call.id, "type": "function", "function": function}


def _object(**properties: Json) -> Json:
    return {"type": "object", "properties": properties, "required": list(properties)}


def _append(sent: list[Json], entry: Json) -> None:
    """Many chat templates refuse two messages of the user's in a row."""
    if entry["role"] == sent[-1]["role"] == "user":
        sent[-1]["content"] += f"\n\n{entry['content']}"
    else:
        sent.append(entry)
