"""One model behind an OpenAI-compatible server: the only way by which text leaves for it."""

import json
import time
from collections.abc import Callable, Iterator, Sequence

import openai

from load_doctor.agent.investigator.llm import wire
from load_doctor.agent.investigator.llm.dialect import adapted
from load_doctor.agent.investigator.llm.reply import Reply
from load_doctor.agent.investigator.llm.transcript import CHARS_PER_TOKEN, Message, fitted
from load_doctor.agent.investigator.tools.base import Tool
from load_doctor.agent.model_settings import ModelSettings, api_key
from load_doctor.agent.result import Usage
from load_doctor.tools.domain.command import Command
from load_doctor.tools.vault import Vault

TRIES = 8
RETRIES = 2
"""Of a request that the server was too busy or too broken for."""
LONGEST_WAIT = 10


class ModelError(Exception):
    """The model is of no more use now. The message follows its name in a sentence."""


def connect(settings: ModelSettings) -> openai.OpenAI:
    return openai.OpenAI(
        base_url=settings.base_url,
        # The client insists on a key, which a local server does not read.
        api_key=api_key(settings) or "unset",
        timeout=settings.timeout,
        # Its own retries would sit through every timeout three times.
        max_retries=0,
    )


class Model:
    def __init__(self, settings: ModelSettings, command: Command, usage: Usage) -> None:
        self.settings, self.usage = settings, usage
        """The settings change as the server shows what it accepts."""
        self._author = f"{settings.name} at {settings.base_url}"
        known = {**command.environ(), "MODEL_API_KEY": api_key(settings)}
        self._vault = Vault.of(command.model_copy(update={"env": known}))

    def masked(self, text: str) -> str:
        return str(self._vault.masked(text))

    def ask(
        self,
        system: str,
        messages: Sequence[Message],
        tools: Sequence[type[Tool]],
        heard: Callable[[str], None] | None = None,
    ) -> Message:
        """With `heard`, the reply is streamed to it."""
        if self.usage.tokens >= self.settings.max_tokens:
            raise ModelError(f"used up its budget of {self.settings.max_tokens:,} tokens")
        safe = [self._outgoing(message) for message in messages]
        for tried in range(1, TRIES + 1):
            try:
                return self._exchange(system, safe, tools, heard)
            except openai.APIStatusError as error:
                if tried == TRIES or not (self._adapt(error, safe) or _waited(error, tried)):
                    raise ModelError(self._refusal(error)) from error
            except openai.APITimeoutError as error:
                raise ModelError(f"gave no answer in {self.settings.timeout:g} s") from error
            except openai.APIConnectionError as error:
                raise ModelError("could not be reached; check OPENAI_BASE_URL") from error
            except Exception as error:
                # The client validates nothing, and a broken stream raises its transport's errors.
                what = self.masked(f"{type(error).__name__}: {error}")[:160]
                raise ModelError(f"gave a reply that cannot be read ({what})") from error
        raise AssertionError("the last try returns or raises")

    def _outgoing(self, message: Message) -> Message:
        """Masked, except for what this server attached itself: a signature must stay whole."""
        masked = Message.model_validate(self._vault.masked(message.plain().model_dump()))
        if message.author != self._author:
            return masked
        pairs = zip(masked.calls, message.calls, strict=True)
        calls = [call.model_copy(update={"attached": own.attached}) for call, own in pairs]
        return masked.model_copy(update={"attached": message.attached, "calls": calls})

    def _exchange(
        self,
        system: str,
        messages: Sequence[Message],
        tools: Sequence[type[Tool]],
        heard: Callable[[str], None] | None,
    ) -> Message:
        native = self.settings.calls == "tools"
        build = wire.with_tools if native else wire.with_schema
        fixed = build(system, [], tools)
        overhead = len(json.dumps([fixed["messages"], fixed.get("tools")]))
        answer, omit = self.settings.reply_tokens, self.settings.omit
        room = max(1000, (self.settings.context - answer) * CHARS_PER_TOKEN - overhead)
        kept = fitted(messages, room)
        request = build(system, kept, tools)
        for entry in request["messages"]:
            for part in (entry, *entry.get("tool_calls", ())):
                for key in omit:
                    part.pop(key, None)
        cap = "max_tokens" if "max_completion_tokens" in omit else "max_completion_tokens"
        request |= {"model": self.settings.name, cap: answer}
        listener = heard if native else None
        if listener and "stream_options" not in omit:
            request["stream_options"] = {"include_usage": True}
        chunks = self._chunks(request, stream=listener is not None)
        reply = Reply.of(chunks, listener or (lambda text: None))
        message = reply.as_tool_calls() if native else reply.as_action()
        sent = (overhead + sum(m.size for m in kept)) // CHARS_PER_TOKEN
        self.usage.steps += 1
        self.usage.input_tokens += int(reply.usage.get("prompt_tokens") or sent)
        received = reply.usage.get("completion_tokens") or message.size // CHARS_PER_TOKEN
        self.usage.output_tokens += int(received)
        return message.model_copy(update={"author": self._author})

    def _chunks(self, request: wire.Json, stream: bool) -> Iterator[wire.Json]:
        with connect(self.settings) as client:
            create = client.chat.completions.create
            if stream:
                with create(**request, stream=True) as sent:
                    if "event-stream" in sent.response.headers.get("content-type", ""):
                        yield from (chunk.to_dict(warnings=False) for chunk in sent)
                    else:
                        yield json.loads(sent.response.read())
            else:
                yield create(**request).to_dict(warnings=False)

    def _adapt(self, error: openai.APIStatusError, messages: Sequence[Message]) -> bool:
        """Whether the refusal taught something about the server, so that another try may pass."""
        if error.status_code not in (400, 404, 413, 422, 500, 501):
            return False
        optional = {key for message in messages for key in message.attached}
        optional |= {key for message in messages for call in message.calls for key in call.attached}
        optional |= {"max_completion_tokens", "stream_options"}
        said = json.dumps(error.body, default=str)
        learned = adapted(self.settings, said, sorted(optional - set(self.settings.omit)))
        self.settings = learned or self.settings
        return learned is not None

    def _refusal(self, error: openai.APIStatusError) -> str:
        body = error.body.get("message", error.body) if isinstance(error.body, dict) else error.body
        said = " ".join(self.masked(str(body or "")).split())[:200].rstrip(".")
        hint = "; check OPENAI_API_KEY" if error.status_code == 401 else ""
        return f"answered HTTP {error.status_code}" + (f" ({said})" if said else "") + hint


def _waited(error: openai.APIStatusError, tried: int) -> bool:
    asked = error.response.headers.get("retry-after", "")
    seconds = int(asked) if asked.isdecimal() else tried
    passing = error.status_code == 429 or error.status_code >= 500
    if not passing or tried > RETRIES or seconds > LONGEST_WAIT:
        return False
    time.sleep(seconds)
    return True
