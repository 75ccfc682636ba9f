"""Reasons to reject an engine that did not crash. Each becomes the type of a root error."""

from dataclasses import dataclass
from typing import NamedTuple

from load_doctor.tools.domain.findings import Family, Finding, Fix, Severity

ADDRESS = "AddressUnusable"
DEGENERATE = "DegenerateOutput"
GARBLED = "GarbledText"
SKIPPED = "SkippedWeights"
REQUEST = "RequestFailed"
STALLED = "Stalled"
TASK = "TaskNotServed"
CHAT = "ChatFails"
ENDLESS = "TurnNeverEnds"
DOUBLED_BOS = "DoubledBos"
TOOLS = "ToolCallUnparsed"
REASONING = "ReasoningLeaks"
STRUCTURED = "SchemaNotEnforced"
ADAPTER = "AdapterNotServed"
ADAPTER_DEGENERATE = "AdapterDegenerate"
IMAGE = "ImageRefused"
AUDIO = "AudioRefused"
MEDIA_IGNORED = "InputIgnored"
SPECULATION = "NoSpeculation"
LISTING = "ServedOtherwise"
# These are only ever warnings.
NO_CHAT = "NoChat"
TURN_UNSURE = "TurnMayNotEnd"
TOOLS_UNSEEN = "ToolsUnseen"
REASONING_UNUSED = "ReasoningUnused"
ADAPTER_BLANK = "AdapterBlank"
UNTESTED = "Untested"


class Symptom(NamedTuple):
    code: str
    family: Family
    meaning: str
    advice: str = ""


SYMPTOMS = {
    ADDRESS: Symptom(
        "address-unusable",
        "arguments",
        "The trial passed, and the command's own address cannot be listened on.",
        "Free that address, or give another",
    ),
    DEGENERATE: Symptom(
        "output-degenerate",
        "checkpoint-corrupt",
        "The engine starts, and the model's output is nonsense.",
        "Restore the weights, config and tokenizer from a copy that is known to be good. "
        "For random test weights, give --untrained",
    ),
    GARBLED: Symptom(
        "text-garbled",
        "tokenizer",
        "The engine starts, and its tokenizer does not give back the text that it took.",
        "Restore the tokenizer's files from a copy that is known to be good",
    ),
    SKIPPED: Symptom(
        "weights-skipped", "checkpoint-mismatch", "The engine went on without some weights."
    ),
    REQUEST: Symptom("request-fails", "engine-bug", "The engine starts, and a request fails."),
    STALLED: Symptom(
        "launch-stalled",
        "distributed",
        "The launch made no progress within the time limit.",
        "If it is only slow, give a longer --timeout",
    ),
    TASK: Symptom(
        "task-not-served",
        "arguments",
        "The engine starts, and refuses requests for the model's task.",
        "Start it with the flags for this task, such as the runner or the pooling type",
    ),
    CHAT: Symptom(
        "chat-fails",
        "tokenizer",
        "The engine starts, and chat is refused or uses an unfit template.",
        "Restore the chat template that the model was tuned with, or give it with --chat-template",
    ),
    ENDLESS: Symptom(
        "chat-never-ends",
        "tokenizer",
        "The token that ends a chat turn does not stop generation.",
        "Add the template's end-of-turn token to the model's end-of-sequence tokens",
    ),
    DOUBLED_BOS: Symptom(
        "prompt-has-two-bos",
        "tokenizer",
        "Prompts begin with the BOS token twice.",
        "Let only one of the template and the tokenizer add the BOS token",
    ),
    TOOLS: Symptom(
        "tool-call-unparsed",
        "arguments",
        "The engine starts, and a tool call does not come back parsed.",
        "Choose the tool parser for the format that the chat template writes",
    ),
    REASONING: Symptom(
        "reasoning-not-separated",
        "arguments",
        "The engine starts, and mixes up reasoning and answer.",
        "Choose the reasoning parser for the markers that the chat template writes",
    ),
    STRUCTURED: Symptom(
        "schema-not-enforced",
        "dependency",
        "The engine starts, and structured output does not work.",
        "Install the grammar backend that the command names, or use the default one",
    ),
    ADAPTER: Symptom(
        "adapter-not-served",
        "checkpoint-mismatch",
        "An adapter is not loaded, or has no effect.",
        "Check that the adapter's tensors name modules of this base model",
    ),
    ADAPTER_DEGENERATE: Symptom(
        "adapter-degenerate",
        "checkpoint-corrupt",
        "With an adapter, the model's output is nonsense.",
        "Restore the adapter from a good copy, and check its base model and its lora_alpha",
    ),
    IMAGE: Symptom(
        "image-refused",
        "model-config",
        "The engine starts, and refuses a request with an image.",
        "Restore the model's processor files and chat template, or its projector",
    ),
    AUDIO: Symptom(
        "audio-refused",
        "dependency",
        "The engine starts, and refuses a request with audio.",
        "Install the engine's audio packages, and check the model's processor files",
    ),
    MEDIA_IGNORED: Symptom(
        "input-ignored",
        "checkpoint-corrupt",
        "An image or a sound is accepted, and has no effect on the reply.",
        "Restore the encoder's and the projector's weights, and the chat template",
    ),
    SPECULATION: Symptom(
        "speculation-off",
        "arguments",
        "The command asks for speculative decoding, and the engine runs without.",
        "Look in the engine's log for why it was disabled, and give a method that it supports",
    ),
    LISTING: Symptom(
        "served-otherwise",
        "arguments",
        "The engine's context or served names differ from the command's.",
        "Look for a config file or a variable that overrides the command",
    ),
    NO_CHAT: Symptom(
        "template-missing",
        "tokenizer",
        "A base model has no chat template, so only completions are verified.",
    ),
    TURN_UNSURE: Symptom(
        "chat-may-not-end",
        "tokenizer",
        "A base model has a chat template, and chat turns may not end.",
    ),
    TOOLS_UNSEEN: Symptom(
        "tools-not-in-prompt",
        "tokenizer",
        "The chat template does not show the model its tools.",
        "Give a template that renders tools with --chat-template",
    ),
    REASONING_UNUSED: Symptom(
        "answer-taken-for-reasoning",
        "arguments",
        "An answer without reasoning comes back as reasoning.",
        "If the model never reasons, leave out the reasoning parser",
    ),
    UNTESTED: Symptom(
        "output-untested", "architecture", "The engine starts, and its output cannot be tested."
    ),
    ADAPTER_BLANK: Symptom(
        "adapter-blank",
        "checkpoint-corrupt",
        "An adapter is all zeros, and changes nothing.",
        "Save the adapter again after training",
    ),
}
_MEASURED = (ADDRESS, DEGENERATE, GARBLED, ENDLESS, DOUBLED_BOS, ADAPTER_DEGENERATE, MEDIA_IGNORED)
WITHOUT_ERROR_TEXT = {SYMPTOMS[kind].code for kind in (*_MEASURED, REASONING, SPECULATION, LISTING)}
"""The codes whose message is the doctor's own, so that no known case can match it."""


@dataclass
class Rejected(Exception):
    kind: str
    detail: str
    logged: bool = False
    """Whether an error in the engine's log would be the cause, as after an HTTP 500."""

    @property
    def finding(self) -> Finding:
        return _finding(self.kind, f"The engine started, but {self.detail}", "error")


def warning(kind: str, detail: str) -> Finding:
    return _finding(kind, detail[:1].upper() + detail[1:], "warning")


def _finding(kind: str, cause: str, severity: Severity) -> Finding:
    symptom = SYMPTOMS[kind]
    advice = Fix(kind="other", safety="manual", summary=symptom.advice)
    return Finding(
        code=symptom.code,
        family=symptom.family,
        confidence="proven",
        severity=severity,
        cause=cause,
        fixes=[advice] if symptom.advice else [],
    )
