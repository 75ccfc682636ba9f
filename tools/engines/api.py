"""The requests on which the engines' HTTP APIs differ. The defaults are those of vLLM."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

from load_doctor.tools.domain.service import Adapter

if TYPE_CHECKING:
    import httpx

Body = dict[str, Any]
Scores = list[tuple[int, float]]
"""The log-probability of each token after the first, with the token's offset in the text."""


class Drafts(NamedTuple):
    enabled: bool
    tokens: int


@dataclass(frozen=True, eq=False, repr=False)
class Api:
    client: httpx.Client
    model: str

    text_only: ClassVar[Mapping[str, object]] = {}
    """Options that keep a free-running reply to valid text, where the engine needs that."""
    classify_route: ClassVar[str] = "/classify"

    def get(self, route: str) -> Any:
        return self.client.get(route).raise_for_status().json()

    def post(self, route: str, body: Mapping[str, Any]) -> Any:
        return self.client.post(route, json={"model": self.model, **body}).raise_for_status().json()

    def tokenize(self, text: str, special: bool = True) -> list[int]:
        return list(
            self.post("/tokenize", {"prompt": text, "add_special_tokens": special})["tokens"]
        )

    def detokenize(self, tokens: Sequence[int]) -> str:
        """The text of these tokens, special ones included."""
        return str(self.post("/detokenize", {"tokens": tokens})["prompt"])

    def render(self, chat: Body) -> list[int]:
        """The prompt that a chat request would be given."""
        return list(self.post("/tokenize", chat)["tokens"])

    def score(self, text: str, options: Mapping[str, Any] = {}) -> Scores:
        request = {"prompt": text, "max_tokens": 1, "temperature": 0, "echo": True, "logprobs": 1}
        scored = self.post("/v1/completions", {**request, **options})["choices"][0]["logprobs"]
        tokens, values = scored["tokens"][:-1], scored["token_logprobs"][:-1]
        # Offsets are spread evenly: engines disagree on a token's text, but not on the order.
        return [
            (index * len(text) // len(tokens), float("-inf") if value is None else value)
            for index, value in enumerate(values)
            if index
        ]

    def only_token(self, token: int) -> Body:
        """Options that make the model generate nothing but this token."""
        return {"logit_bias": {str(token): 100}}

    def dictating(self, question: Body, text: str) -> Body:
        """Options that make the reply to a message exactly this text, with the parsers active."""
        # Without `include_reasoning`, a grammar only starts once the model ends its reasoning.
        return {"structured_outputs": {"choice": [text]}, "include_reasoning": False}

    def forcing_call(self, tool: str) -> Body:
        return {"tool_choice": {"type": "function", "function": {"name": tool}}}

    def selecting(self, adapter: Adapter | None) -> Body:
        """Options that select one adapter, or the base model alone."""
        return {"model": adapter.name} if adapter else {}

    def loaded_adapters(self) -> list[str]:
        return [card["id"] for card in self.get("/v1/models")["data"]]

    def context(self) -> int | None:
        length: int | None = self.get("/v1/models")["data"][0].get("max_model_len")
        return length

    def drafts(self, completion: Body) -> Drafts | None:
        """Run a completion, and tell what speculative decoding did. None if it is not reported."""
        return None
