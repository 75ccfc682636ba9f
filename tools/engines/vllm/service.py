"""What vLLM's flags ask it to serve, and how its API shows that."""

import re
from collections.abc import Mapping
from typing import Any

from load_doctor.tools.domain.service import Service, Task
from load_doctor.tools.engines.api import Api, Body, Drafts
from load_doctor.tools.engines.parsed import ParsedCommand
from load_doctor.tools.engines.requested import (
    adapters,
    is_set,
    json_option,
    modalities,
    template_text,
    values,
)

_TASKS: dict[str | None, Task] = {
    "generate": "generate",
    "embed": "embed",
    "embedding": "embed",
    "classify": "classify",
    "score": "rerank",
    "transcription": "transcribe",
}


def requested(call: ParsedCommand, config: Mapping[str, Any]) -> Service:
    structured = json_option(call, "--structured-outputs-config") or {}
    speculative = json_option(call, "--speculative-config")
    draft = (speculative or {}).get("model") or call.value("--spec-model")
    draft = draft or call.value("--speculative-model")
    method = (speculative or {}).get("method") or call.value("--spec-method")
    speculates = speculative is not None or draft or method
    limits = json_option(call, "--limit-mm-per-prompt") or {}
    limits |= dict(re.findall(r"(\w+)=(\d+)", call.value("--limit-mm-per-prompt") or ""))
    template, names = call.argument("chat_template"), call.argument("served_name")
    backend = structured.get("backend") or call.value("--guided-decoding-backend")
    return Service(
        task=_task(call, config),
        chat_evidence="the command gives a chat template" if template else "",
        template=template_text(call, call.get("chat_template")),
        tool_calls=is_set(call, "--enable-auto-tool-choice"),
        tool_parser=call.value("--tool-call-parser"),
        reasoning_parser=call.value("--reasoning-parser") or structured.get("reasoning_parser"),
        structured_output=True if backend else None,
        lora=is_set(call, "--enable-lora"),
        adapters=adapters(values(call, "--lora-modules"), "name", "path"),
        inputs=modalities({} if is_set(call, "--language-model-only") else config, limits),
        speculation=str(method or "draft_model") if speculates else None,
        draft_model=str(draft) if draft else None,
        context=call.number("context") or None,
        names=names.values if names else (),
    )


def _task(call: ParsedCommand, config: Mapping[str, Any]) -> Task | None:
    architecture = str(config.get("architectures"))
    task = _TASKS.get(call.value("--convert")) or _TASKS.get(call.value("--task"))
    if task == "rerank" and "Classification" not in architecture:
        return "embed"  # An embedding model scores by cosine similarity.
    if task or config.get("model_type") == "whisper":
        return task
    # The pooling runner converts a generative model to an embedding model.
    if call.value("--runner") == "pooling" and re.search("CausalLM|Generation", architecture):
        return "embed"
    return _TASKS.get(call.value("--runner"))


class VllmApi(Api):
    def only_token(self, token: int) -> Body:
        """`logit_bias` is refused together with speculative decoding."""
        return {"allowed_token_ids": [token]}

    def drafts(self, completion: Body) -> Drafts | None:
        self.post("/v1/completions", completion)
        metrics = self.client.get("/metrics").text
        if "vllm:generation_tokens" not in metrics:
            return None
        counts = re.findall(r"(?m)^vllm:spec_decode_num_draft_tokens_total\b.* (\S+)$", metrics)
        return Drafts(bool(counts), int(sum(map(float, counts))))
