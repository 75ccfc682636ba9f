"""A running engine as the verifiers see it."""

import json
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import httpx

from load_doctor.tools.domain.service import Service
from load_doctor.tools.engines.api import Api, Body, Scores

UNAVAILABLE = (httpx.HTTPStatusError, LookupError, TypeError, ValueError)
"""What an optional route raises in a release that lacks it, or that gives it another form."""


def thinking(enabled: bool) -> Body:
    """Request options for a hybrid reasoning model. Templates differ on the switch's name."""
    return {"chat_template_kwargs": {"enable_thinking": enabled, "thinking": enabled}}


def user(content: object) -> Body:
    return {"role": "user", "content": content}


@dataclass
class Reply:
    """A chat reply, whole or assembled from a stream."""

    content: str = ""
    reasoning: str = ""
    calls: dict[int, tuple[str, str]] = field(default_factory=dict)
    """The name and the arguments of each tool call, by its index."""
    finish: str | None = None

    def add(self, choice: Mapping[str, Any]) -> "Reply":
        message = choice["delta"] if "delta" in choice else choice["message"]
        self.content += message.get("content") or ""
        self.reasoning += message.get("reasoning") or message.get("reasoning_content") or ""
        self.finish = choice.get("finish_reason") or self.finish
        for position, call in enumerate(message.get("tool_calls") or []):
            index, function = call.get("index") or position, call.get("function") or {}
            name, arguments = self.calls.get(index, ("", ""))
            more = function.get("arguments") or ""
            self.calls[index] = (name or function.get("name") or "", arguments + more)
        return self


@dataclass(frozen=True)
class Session:
    api: Api
    service: Service
    untrained: bool = False
    folder: Path = Path()
    """The engine's working directory."""
    base_scores: Scores = field(default_factory=list)
    """Filled in by the first adapter's verifier, for the others to reuse."""

    @property
    def free_text(self) -> Mapping[str, object]:
        """Options for an unconstrained chat reply. A trained model needs its format's markers."""
        return self.api.text_only if self.untrained else {}

    def forced(self, question: str, token: int, options: Mapping[str, Any]) -> Reply | None:
        """A reply of nothing but this token. None if a strict output parser rejects that."""
        with suppress(httpx.HTTPStatusError):
            return self.chat(question, {**options, **self.api.only_token(token)})
        return None

    def chat(self, content: object, options: Mapping[str, Any], stream: bool = False) -> Reply:
        body = {"messages": [user(content)], "temperature": 0, **options}
        if not stream:
            return Reply().add(self.api.post("/v1/chat/completions", body)["choices"][0])
        reply = Reply()
        for choice in self._streamed({"model": self.api.model, **body, "stream": True}):
            reply.add(choice)
        return reply

    def _streamed(self, body: Body) -> Iterator[Body]:
        response = self.api.client.post("/v1/chat/completions", json=body).raise_for_status()
        for line in response.content.splitlines():
            if line.startswith(b"data: {"):
                chunk = json.loads(line.removeprefix(b"data: "))
                if "error" in chunk:
                    raise ValueError(f"the stream ended with {chunk['error']}")
                yield from chunk["choices"]

    def rendered(self, *messages: Body, **options: Any) -> str:
        """The prompt for these messages, or nothing if the engine does not show it."""
        with suppress(*UNAVAILABLE):
            return self.api.detokenize(self.api.render({"messages": messages, **options}))
        return ""

    def token_of(self, marker: str) -> int | None:
        """The marker's token id, if it is a single token."""
        with suppress(*UNAVAILABLE):
            # SentencePiece may put a space token in front.
            last = self.api.tokenize(marker, special=False)[-1]
            return last if self.api.detokenize([last]).strip() == marker else None
        return None
