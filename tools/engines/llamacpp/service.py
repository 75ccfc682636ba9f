"""What llama.cpp's flags ask it to serve, and how its API shows that."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any, ClassVar

from load_doctor.tools.checkpoint.files import CheckpointFile
from load_doctor.tools.checkpoint.formats import gguf
from load_doctor.tools.domain.service import Adapter, Modality, Service, Task
from load_doctor.tools.engines.api import Api, Body, Drafts, Scores
from load_doctor.tools.engines.parsed import ParsedCommand
from load_doctor.tools.engines.requested import is_set, template_text

_FORCED = 1000
"""A logit bias that makes a token win, whatever its probability."""
_RANK_POOLING = 4


def requested(call: ParsedCommand, metadata: Mapping[str, Any]) -> Service:
    given = call.value("--chat-template-file") or call.get("chat_template")
    template = template_text(call, given) if given else metadata.get("tokenizer.chat_template")
    # Jinja is on by default, but only a command that asks for it has asked for tool calls.
    parses = is_set(call, "--jinja") and not is_set(call, "--skip-chat-parsing")
    thoughts = call.value("--reasoning-format") or (call.value("--reasoning") == "on" and "auto")
    draft = call.value("--model-draft") or call.value("--hf-repo-draft")
    method = call.value("--spec-type") or (draft and "draft")
    paths = list(_adapter_paths(call))
    return Service(
        task=_task(call, metadata),
        chat_evidence="the command gives a chat template" if given else "",
        template=template if given else None,
        tool_calls=parses and "tool_calls" in str(template),
        reasoning_parser=thoughts if thoughts and thoughts != "none" else None,
        adapters=tuple(Adapter(str(number), path) for number, path in enumerate(paths)),
        inputs=_inputs(call),
        speculation=method if method and method != "none" else None,
        draft_model=draft,
        context=_context(call, metadata),
        names=tuple(filter(None, map(str.strip, (call.get("served_name") or "").split(",")))),
    )


def _task(call: ParsedCommand, metadata: Mapping[str, Any]) -> Task | None:
    stored = metadata.get(f"{metadata.get('general.architecture')}.pooling_type")
    pooling = call.value("--pooling") or stored
    if is_set(call, "--rerank", "--reranking"):
        return "rerank"
    # Without pooling, a generative model still completes text and has no /v1/embeddings.
    if is_set(call, "--embedding", "--embeddings") and pooling and pooling != "none":
        return "rerank" if pooling in ("rank", _RANK_POOLING) else "embed"
    return "generate" if metadata and not stored else None


def _adapter_paths(call: ParsedCommand) -> list[str]:
    """Both flags can be repeated, and each takes a comma-separated list."""
    return [
        item.rsplit(":", 1)[0] if argument.name == "--lora-scaled" else item
        for argument in call.arguments
        if argument.name in ("--lora", "--lora-scaled") and argument.values
        for item in argument.values[0].split(",")
    ]


def _inputs(call: ParsedCommand) -> frozenset[Modality]:
    projector, switch = call.value("--mmproj"), call.named("--no-mmproj")
    if not projector or (switch and switch.typed.startswith("--no")):
        return frozenset()
    with suppress(OSError, ValueError):
        stated = gguf.read(projector, CheckpointFile.of_path(call.command.path(projector))).metadata
        if stated.get("clip.has_audio_encoder"):
            return frozenset(
                ("audio", "image") if stated.get("clip.has_vision_encoder") else ("audio",)
            )
    return frozenset(("image",))


def _context(call: ParsedCommand, metadata: Mapping[str, Any]) -> int | None:
    """The slots divide the context among them, and each is capped at the trained length."""
    slots = 1 if is_set(call, "--kv-unified") else call.number("max_seqs", 1)
    trained = metadata.get(f"{metadata.get('general.architecture')}.context_length")
    return min(call.number("context") // slots, trained) or None if type(trained) is int else None


class LlamaCppApi(Api):
    # It answers HTTP 500 if the generated tokens are not valid UTF-8, as with untrained weights.
    text_only: ClassVar[Mapping[str, object]] = {"grammar": "root ::= [ -~]+"}

    def tokenize(self, text: str, special: bool = True) -> list[int]:
        return list(self.post("/tokenize", {"content": text, "add_special": special})["tokens"])

    def detokenize(self, tokens: Sequence[int]) -> str:
        return str(self.post("/detokenize", {"tokens": tokens})["content"])

    def render(self, chat: Body) -> list[int]:
        if chat["messages"][-1]["role"] == "assistant":
            # It would take that message for a prefill, and leave its turn open.
            messages = [*chat["messages"], {"role": "user", "content": "Go on."}]
            chat = chat | {"messages": messages}
        return self.tokenize(self.post("/apply-template", chat)["prompt"])

    def score(self, text: str, options: Mapping[str, Any] = {}) -> Scores:
        """It returns no prompt log-probabilities, so each token is forced in its own request.

        The probability that it reports is the model's own, from before the bias, and its prompt
        cache keeps each request to one step.
        """
        tokens = self.tokenize(text)
        step = {"n_predict": 1, "n_probs": 1, "temperature": 0, "id_slot": 0, **options}
        step |= {"cache_prompt": True, "post_sampling_probs": False}
        scores = []
        for index in range(1, len(tokens)):
            forced = {"prompt": tokens[:index], "logit_bias": [[tokens[index], _FORCED]]}
            answer = self.post("/completion", step | forced)
            # A token that is part of a character, or the end of the text, comes without a score.
            for chosen in answer.get("completion_probabilities", []):
                value = chosen["logprob"] if chosen["id"] == tokens[index] else None
                offset = index * len(text) // len(tokens)
                scores.append((offset, float("-inf") if value is None else value))
        return scores

    def only_token(self, token: int) -> Body:
        return {"logit_bias": [[token, _FORCED]]}

    def dictating(self, question: Body, text: str) -> Body:
        """It refuses a grammar together with tools, but parses a prefilled answer as its own."""
        end = self.tokenize(self.get("/props")["eos_token"], special=False)[-1]
        messages = [question, {"role": "assistant", "content": text}]
        return {"messages": messages, **self.only_token(end)}

    def forcing_call(self, tool: str) -> Body:
        """It cannot name a tool. Its grammar and its parser both follow the template's format."""
        return {"tool_choice": "required"}

    def selecting(self, adapter: Adapter | None) -> Body:
        """A request's list replaces the scales of the command, and sets all others to 0."""
        if adapter is None:
            return {"lora": [{"id": 0, "scale": 0}]}
        scale = self.get("/lora-adapters")[int(adapter.name)]["scale"]
        return {"lora": [{"id": int(adapter.name), "scale": scale or 1}]}

    def loaded_adapters(self) -> list[str]:
        return [str(adapter["id"]) for adapter in self.get("/lora-adapters")]

    def context(self) -> int | None:
        return int(self.get("/props")["default_generation_settings"]["n_ctx"])

    def drafts(self, completion: Body) -> Drafts | None:
        drafted = self.post("/v1/completions", completion)["timings"].get("draft_n", 0)
        slots = self.client.get("/slots")
        if not drafted and not slots.is_success:
            return None
        return Drafts(bool(drafted) or any(slot["speculative"] for slot in slots.json()), drafted)
