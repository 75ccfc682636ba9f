"""What a launch promises to serve, derived from its command and its checkpoint."""

from dataclasses import dataclass
from typing import Literal

Task = Literal["generate", "embed", "rerank", "classify", "transcribe"]
Modality = Literal["image", "audio"]

TASK_PARTS: dict[Task, str] = {
    "generate": "completion",
    "embed": "embeddings",
    "rerank": "reranking",
    "classify": "classification",
    "transcribe": "transcription",
}
CHAT = "chat"
TOOL_CALLS = "tool calls"
REASONING = "reasoning"
STRUCTURED_OUTPUT = "structured output"
SPECULATION = "speculative decoding"


@dataclass(frozen=True)
class Adapter:
    name: str
    """What a request selects it by. llama.cpp numbers its adapters from 0."""
    path: str

    @property
    def part(self) -> str:
        return f"adapter {self.name}"


@dataclass(frozen=True)
class Service:
    task: Task | None = None
    """None if neither the command nor the checkpoint tells."""
    chat_evidence: str = ""
    """What promises chat: a template, a flag, or a sign of chat tuning. Empty if nothing does."""
    template: str | None = None
    """The chat template's text. Empty if there is none; None if unreadable or built in."""
    end_of_turn: str = ""
    """The model's end-of-sequence token, if that is a chat format's turn marker."""
    tool_calls: bool = False
    tool_parser: str | None = None
    reasoning_parser: str | None = None
    structured_output: bool | None = None
    """True if the command configures it, False if it disables it, None for the default."""
    lora: bool = False
    """Whether LoRA is enabled, which also allows adapters to be loaded later."""
    adapters: tuple[Adapter, ...] = ()
    inputs: frozenset[Modality] = frozenset()
    speculation: str | None = None
    """The method of speculative decoding."""
    draft_model: str | None = None
    context: int | None = None
    """The tokens that one request may use, if the command sets that."""
    names: tuple[str, ...] = ()
    """The served names that the command gives."""

    @property
    def chat(self) -> bool:
        return bool(self.chat_evidence)

    def parts(self) -> list[str]:
        """The name of each promised part, as used in coverage and in losses."""
        features = {
            CHAT: self.chat,
            TOOL_CALLS: self.tool_calls,
            REASONING: self.reasoning_parser,
            STRUCTURED_OUTPUT: self.structured_output,
            SPECULATION: self.speculation,
        }
        return [
            *([TASK_PARTS[self.task]] if self.task else []),
            *(part for part, promised in features.items() if promised),
            *(adapter.part for adapter in self.adapters),
            *(f"{modality} input" for modality in sorted(self.inputs)),
            *(f"served name {name}" for name in self.names),
        ]

    def lost_in(self, after: "Service") -> list[str]:
        """The parts of this service that `after` lacks. A shorter context is not one of them."""
        # Structured output works without its flags, and an unknown task may still be the same.
        kept = {*after.parts(), STRUCTURED_OUTPUT}
        # An adapter that the command failed to name has no name that a client could know.
        unnamed = (adapter for adapter in self.adapters if adapter.name == adapter.path)
        kept |= {a.part for a in unnamed if any(_is_named_in(b, a.path) for b in after.adapters)}
        kept |= set() if after.task else set(TASK_PARTS.values())
        disabled = {
            CHAT: self.chat and self.template != "" and after.template == "",
            TOOL_CALLS: self.tool_parser and not after.tool_parser,
            STRUCTURED_OUTPUT: self.structured_output is not False
            and after.structured_output is False,
            "LoRA adapters": self.lora and not after.lora,
        }
        lost = [part for part in self.parts() if part not in kept]
        return list(dict.fromkeys([*lost, *(part for part, gone in disabled.items() if gone)]))


def _is_named_in(adapter: Adapter, word: str) -> bool:
    return word == adapter.path or any(f"{quote}{adapter.path}{quote}" in word for quote in "\"'")
