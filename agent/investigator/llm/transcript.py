"""What has been said to and by a model, and how much of it fits in its context."""

import json
from collections.abc import Sequence
from typing import Literal

from pydantic import BaseModel, JsonValue

CHARS_PER_TOKEN = 3
"""Low for prose, and about right for logs and code."""
_STUB = 200


class Call(BaseModel, frozen=True):
    id: str
    tool: str
    arguments: dict[str, JsonValue] | None
    """None when the model's were no JSON object."""
    attached: dict[str, JsonValue] = {}
    """The provider's own fields, such as Gemini's thought signature."""

    @property
    def action(self) -> str:
        return json.dumps({"action": {"tool": self.tool, "arguments": self.arguments or {}}})


class Message(BaseModel, frozen=True):
    role: Literal["user", "assistant", "tool"]
    text: str = ""
    calls: list[Call] = []
    answers: str = ""
    """The id of the call whose result this is."""
    attached: dict[str, JsonValue] = {}
    """The provider's own fields, such as `reasoning_content`. It may insist on them next turn."""
    author: str = ""
    """The model and server that attached them. No other is sent them."""

    def plain(self) -> "Message":
        calls = [call.model_copy(update={"attached": {}}) for call in self.calls]
        return self.model_copy(update={"attached": {}, "calls": calls})

    @property
    def size(self) -> int:
        calls = sum(len(call.action) for call in self.calls)
        return len(self.text) + calls + len(json.dumps(self.attached)) + 40


def clipped(text: str, most: int) -> str:
    if len(text) <= most:
        return text
    return f"{text[:most]} [{len(text) - most} more characters]"


def fitted(messages: Sequence[Message], room: int) -> list[Message]:
    """Within `room` characters: old results shrink, then old exchanges go, then the rest is cut.

    The first message, the user's latest and the last exchange always stay.
    """
    kept = list(messages)

    def excess() -> int:
        return sum(message.size for message in kept) - room

    def shorten(index: int, least: int) -> None:
        if (over := excess()) > 0:
            text = kept[index].text
            shorter = clipped(text, max(least, len(text) - over - 30))
            kept[index] = kept[index].model_copy(update={"text": shorter})

    def starts() -> list[int]:
        return [index for index, message in enumerate(kept) if message.role != "tool"]

    for index in range(starts()[-1]):
        if kept[index].role == "tool":
            shorten(index, _STUB)
    while excess() > 0:
        heads = starts()
        latest = max(index for index in heads if kept[index].role == "user")
        spare = next((index for index in heads[1:-1] if index != latest), None)
        if spare is None:
            break
        del kept[spare : heads[heads.index(spare) + 1]]
    for least in (room // 2, room // 4, _STUB):
        for index in range(len(kept)):
            shorten(index, least)
    return kept
