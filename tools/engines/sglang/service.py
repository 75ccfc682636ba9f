"""What SGLang's flags ask it to serve, and how its API shows that."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

from load_doctor.tools.domain.service import Adapter, Service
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

# SGLang serves only the text of these unless it is given --enable-multimodal.
_TEXT_BY_DEFAULT = ("Gemma3ForCond", "Llama4ForCond", "Step3VLForCond", "Inkling")


def requested(call: ParsedCommand, config: Mapping[str, Any]) -> Service:
    architecture = str(config.get("architectures"))
    text_only = any(name in architecture for name in _TEXT_BY_DEFAULT)
    text_only &= not is_set(call, "--enable-multimodal")
    text_only |= is_set(call, "--language-only", "--language-model-only")
    limits = json_option(call, "--limit-mm-data-per-request") or {}
    embeds = is_set(call, "--is-embedding") and "Classification" not in architecture
    generates = "ForCausalLM" in architecture and not embeds
    backend, parser = call.value("--grammar-backend"), call.value("--tool-call-parser")
    template, name = call.argument("chat_template"), call.get("served_name")
    paths = values(call, "--lora-paths")
    return Service(
        task="generate" if generates else "embed" if embeds else None,
        chat_evidence="the command gives a chat template" if template else "",
        template=template_text(call, call.get("chat_template")),
        tool_calls=bool(parser),
        tool_parser=parser,
        reasoning_parser=call.value("--reasoning-parser"),
        structured_output=backend != "none" if backend else None,
        lora=is_set(call, "--enable-lora") or bool(paths),
        adapters=adapters(paths, "lora_name", "lora_path"),
        inputs=modalities({} if text_only else config, limits),
        speculation=call.value("--speculative-algorithm"),
        draft_model=call.value("--speculative-draft-model-path"),
        context=call.number("context") or None,
        names=(name,) if name else (),
    )


class SglangApi(Api):
    classify_route = "/v1/classify"

    def detokenize(self, tokens: Sequence[int]) -> str:
        body = {"tokens": tokens, "skip_special_tokens": False}
        return str(self.post("/detokenize", body)["text"])

    def dictating(self, question: Body, text: str) -> Body:
        return {"ebnf": f"root ::= {json.dumps(text, ensure_ascii=False)}"}

    def selecting(self, adapter: Adapter | None) -> Body:
        return {"lora_path": adapter.name} if adapter else {}

    def drafts(self, completion: Body) -> Drafts:
        sampling = {"max_new_tokens": completion["max_tokens"], "temperature": 0}
        reply = self.post("/generate", {"text": completion["prompt"], "sampling_params": sampling})
        enabled = bool(self.get("/get_server_info")["speculative_algorithm"])
        # Older releases count only the verification steps, each of which had at least one draft.
        counts = map(reply["meta_info"].get, ("spec_num_proposed_drafts", "spec_verify_ct"))
        return Drafts(enabled, next(filter(None, counts), 0))
