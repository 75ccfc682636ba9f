"""What a chat template makes of a few sample conversations."""

import json
import subprocess
import sys
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import Any

from load_doctor.tools.cached import cached, edition, library

QUESTION, ANSWER, FOLLOW_UP = "Firstquestion", "Firstanswer", "Secondquestion"
TOOL, ARGUMENT = "lookup_weather", "city"
SECONDS = 60
_PROBE = Path(__file__).with_name("render_probe.py")
_PARAMETERS = {
    "type": "object",
    "properties": {ARGUMENT: {"type": "string", "description": "Its name"}},
    "required": [ARGUMENT],
}
_TOOLS = [
    {
        "type": "function",
        "function": {"name": TOOL, "description": "The weather", "parameters": _PARAMETERS},
    }
]


@dataclass(frozen=True)
class Rendering:
    texts: Mapping[str, str] = field(default_factory=dict)
    problem: str = ""
    """Why no conversation could be rendered."""
    malformed: bool = False
    """Whether the problem is a syntax error under any engine."""

    def text(self, chat: str, *, holding: str = QUESTION) -> str:
        """One sample, from whichever form of message the template understands, or ""."""
        forms = (text for name, text in self.texts.items() if name.partition(" ")[0] == chat)
        return next((text for text in forms if holding in text), "")


def _chats() -> dict[str, dict[str, Any]]:
    """`prompt` is one question, `reply` its answer, `history` a second question after that,
    `offer` a question with tools, and `call` a tool call in answer to it."""
    chats: dict[str, dict[str, Any]] = {}
    # Templates take a message's content as text or as parts, and arguments as an object or JSON.
    for form in ("text", "parts", "json"):

        def said(role: str, text: str, parts: bool = form == "parts") -> dict[str, Any]:
            return {"role": role, "content": [{"type": "text", "text": text}] if parts else text}

        values = {ARGUMENT: "Oslo"}
        function = {"name": TOOL, "arguments": json.dumps(values) if form == "json" else values}
        calls = [{"id": "call12345", "type": "function", "function": function}]
        asked, answered = said("user", QUESTION), said("assistant", ANSWER)
        for name, messages in {
            "prompt": [asked],
            "reply": [asked, answered],
            "history": [asked, answered, said("user", FOLLOW_UP)],
            "offer": [asked],
            "call": [asked, said("assistant", "") | {"tool_calls": calls}],
        }.items():
            chats[f"{name} {form}"] = {
                "messages": messages,
                "add_generation_prompt": messages[-1]["role"] == "user",
                "tools": _TOOLS if name in ("offer", "call") else None,
                "documents": None,
            }
    return chats


@lru_cache(64)
def render(template: str, special_tokens: tuple[tuple[str, str], ...]) -> Rendering:
    """`special_tokens` are the template's variables, such as bos_token, with their text."""
    chats = {name: dict(special_tokens) | chat for name, chat in _chats().items()}
    request = json.dumps({"template": template, "chats": chats}).encode()
    # Starting the probe is a fifth of a check's time. A failure is always confirmed anew.
    key = (request, edition(_PROBE), library("jinja2"))
    return cached("renderings", key, Rendering, lambda: _probe(request), lambda found: found.texts)


def _probe(request: bytes) -> Rendering:
    try:
        script = [sys.executable, "-P", str(_PROBE)]
        done = subprocess.run(script, input=request, capture_output=True, timeout=SECONDS)
        return Rendering(**json.loads(done.stdout))
    except (OSError, ValueError, subprocess.TimeoutExpired):
        return Rendering(problem="it did not finish within the limits on time and memory")
