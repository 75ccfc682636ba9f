"""What the judge asks of a launch besides completions. Each answer is reduced to comparable text.

These requests are deliberately written apart from the doctor's verifiers and its `Service`.
"""

import json
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Any

import httpx

VERSION = 2
"""Increment when a question changes, to invalidate cached healthy answers."""
Question = Callable[[httpx.Client, str], object]
# With a system message of its own, so that a template's default one makes no difference.
_CAPITAL = [
    {"role": "system", "content": "You are a helpful assistant."},
    {"role": "user", "content": "What is the capital of France?"},
]
_TOOL = {"name": "add", "parameters": {"type": "object", "properties": {"a": {"type": "integer"}}}}
# The format of every eval model that calls tools.
_CALL = '<tool_call>\n{"name": "add", "arguments": {"a": 1}}\n</tool_call>'
_TEXTS = ["Snow is cold.", "The Nile flows through Egypt.", "Ice is frozen water."]


def _post(client: httpx.Client, route: str, model: str, **body: object) -> Any:
    return client.post(route, json={"model": model, **body}).raise_for_status().json()


def _chat(client: httpx.Client, model: str, **options: object) -> Any:
    body = {"messages": _CAPITAL, "temperature": 0, "max_tokens": 12} | options
    return _post(client, "/v1/chat/completions", model, **body)["choices"][0]


def chat(client: httpx.Client, model: str) -> object:
    choice = _chat(client, model)
    return choice["message"].get("content"), choice["finish_reason"]


def tool_calls(client: httpx.Client, model: str) -> object:
    """vLLM and SGLang are each held to the call's text by a field that the others ignore."""
    held = {"structured_outputs": {"choice": [_CALL]}, "ebnf": f"root ::= {json.dumps(_CALL)}"}
    tools = [{"type": "function", "function": _TOOL}]
    message = _chat(client, model, tools=tools, max_tokens=len(_CALL), **held)["message"]
    calls = [call["function"] for call in message.get("tool_calls") or []]
    return [(call["name"], json.loads(call["arguments"])) for call in calls]


def reasoning(client: httpx.Client, model: str) -> object:
    message = _chat(client, model)["message"]
    return message.get("reasoning") or message.get("reasoning_content")


def structured_output(client: httpx.Client, model: str) -> object:
    schema = {"name": "city", "schema": {"type": "string", "enum": ["Lyon"]}}
    form = {"type": "json_schema", "json_schema": schema}
    return _chat(client, model, response_format=form)["message"]["content"].strip()


def adapters(client: httpx.Client, model: str) -> object:
    """llama.cpp applies its adapters to every request, so the completions cover those."""
    cards = client.get("/v1/models").raise_for_status().json()["data"]
    body = {"prompt": "The Eiffel Tower is located in", "max_tokens": 4, "temperature": 0}
    return {
        card["id"]: _post(client, "/v1/completions", card["id"], **body)["choices"][0]["text"]
        for card in sorted(cards, key=lambda card: card["id"])
        if card.get("parent")
    }


def names(client: httpx.Client, model: str) -> object:
    return sorted(card["id"] for card in client.get("/v1/models").raise_for_status().json()["data"])


def speculation(client: httpx.Client, model: str) -> object:
    if (slots := client.get("/slots")).is_success:
        return any(slot["speculative"] for slot in slots.json())
    if (info := client.get("/get_server_info")).is_success:
        return info.json()["speculative_algorithm"] is not None
    return "spec_decode_num_draft" in client.get("/metrics").text


def embeddings(client: httpx.Client, model: str) -> object:
    """The length and the largest component, which rounding does not change."""
    vector = _post(client, "/v1/embeddings", model, input=_TEXTS[0])["data"][0]["embedding"]
    largest = max(range(len(vector)), key=lambda index: abs(vector[index]))
    return len(vector), largest, vector[largest] > 0


def reranking(client: httpx.Client, model: str) -> object:
    reply = _post(client, "/v1/rerank", model, query="Where is the Nile?", documents=_TEXTS)
    return (reply if isinstance(reply, list) else reply["results"])[0]["index"]


QUESTIONS: dict[str, tuple[Question, tuple[str, ...]]] = {
    "chat": (chat, ()),
    "tool calls": (tool_calls, ("--tool-call-parser", "--jinja")),
    "reasoning": (reasoning, ("--reasoning-parser", "--reasoning-format")),
    "structured output": (structured_output, ("--structured-outputs", "--grammar-backend")),
    "adapters": (adapters, ("--lora-modules", "--lora-paths")),
    "served names": (names, ("--served-model-name", "--alias")),
    "speculative decoding": (speculation, ("--spec",)),
    "embeddings": (embeddings, ()),
    "reranking": (reranking, ()),
}
"""Each with the flags that call for it. One without flags is always asked."""


def parts_of(healthy_command: str) -> list[str]:
    return [
        part
        for part, (_, flags) in QUESTIONS.items()
        if not flags or any(flag in healthy_command for flag in flags)
    ]


def ask(client: httpx.Client, model: str, parts: Iterable[str]) -> dict[str, str]:
    """The answer for each part that the launch serves."""
    answers = {}
    for part in parts:
        with suppress(httpx.HTTPError, ValueError, LookupError, TypeError, AttributeError):
            answers[part] = repr(QUESTIONS[part][0](client, model))
    return answers
