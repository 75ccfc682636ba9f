"""Derives the `Service` of a launch: what the flags ask for, completed from the checkpoint."""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

from load_doctor.tools.checkpoint.checkpoint import Checkpoint
from load_doctor.tools.checkpoint.formats import gguf
from load_doctor.tools.checkpoint.hub import HubError
from load_doctor.tools.domain.service import Service, Task
from load_doctor.tools.engines.invocation import Invocation

_TURN_MARKER = re.compile(
    r"<\|(im_end|eot_id|eot|end|return|assistant_end|(?i:end_of_turn(_token)?))\|>"
    r"|<end_of_turn>|<turn\|>"
)
_TUNED = re.compile(r"(?<![a-z])(instruct|chat)(?![a-z])", re.IGNORECASE)
_SETTINGS = "tokenizer_config.json"
_JINJA = "chat_template.jinja"
# With these files or model types, the engines format a chat in code and need no template.
_OWN_FORMAT = re.compile(
    r"tekken\.json|tokenizer\.model\.v\d+|tokenization.*\.py|gpt_oss|deepseek_v(32|[4-9]).*"
)
_RERANKER = re.compile("rerank|cross.?encoder|sbert_ce|classifier_from_token", re.IGNORECASE)


def derive_service(call: Invocation, checkpoint: Checkpoint, config: Mapping[str, Any]) -> Service:
    """`config` is the checkpoint's with the command's overrides."""
    is_gguf = checkpoint.format == "gguf" and bool(checkpoint.loaded)
    metadata = checkpoint.weights[checkpoint.loaded[0]].metadata if is_gguf else {}
    asked = call.engine.requested(call, metadata or config)
    task = asked.task or (_task(config, checkpoint) if not is_gguf else None)
    if task == "classify" and _is_reranker(config, checkpoint):
        task = "rerank"
    if task not in ("generate", None):
        return replace(asked, task=task, chat_evidence="", inputs=frozenset())

    if is_gguf:
        stored, marker, tuned = _gguf_chat(checkpoint, metadata, bool(asked.chat_evidence))
    elif call.get("tokenizer") not in (None, call.get("model")):
        stored, marker, tuned = None, "", ""
    else:
        stored, marker, tuned = _transformers_chat(checkpoint, config)
    template = asked.template if asked.chat_evidence else stored
    if template == "" and asked.inputs:
        template = None  # The engines have fallback templates for multimodal models.
    signs = {
        asked.chat_evidence: True,
        "the checkpoint has a chat template": stored,
        "the command asks for tool calls": asked.tool_calls,
        "the command names a reasoning parser": asked.reasoning_parser,
        f"its end token {marker} is a turn marker": marker,
        f"it is named {tuned}": _TUNED.search(tuned),
    }
    evidence = next((sign for sign, found in signs.items() if sign and found), "")
    evidence = "" if call.is_on("skip_tokenizer") else evidence
    return replace(asked, task=task, chat_evidence=evidence, template=template, end_of_turn=marker)


def _task(config: Mapping[str, Any], checkpoint: Checkpoint) -> Task | None:
    architecture = str(config.get("architectures"))
    if config.get("model_type") == "whisper":
        return "transcribe"
    if "ForSequenceClassification" in architecture:
        return "classify"
    if "modules.json" in checkpoint.files or re.search(r"(?i:bert)a?(Model|ForMask)", architecture):
        return "embed"
    generative = re.search("ForCausalLM|LMHeadModel|ForConditionalGeneration", architecture)
    return "generate" if generative else None


def _is_reranker(config: Mapping[str, Any], checkpoint: Checkpoint) -> bool:
    """Rerankers, reward models and regression heads all have one label, so look for more signs."""
    described = f"{checkpoint.source.repo} {config.get('_name_or_path')} {' '.join(config)}"
    labels = config.get("id2label")
    count = len(labels) if isinstance(labels, dict) else config.get("num_labels")
    if _RERANKER.search(described):
        return count in (1, None) or "classifier_from_token" in config
    other = config.get("problem_type") == "regression" or "reward" in described.lower()
    return count == 1 and "bert" in str(config.get("model_type")) and not other


def _transformers_chat(
    checkpoint: Checkpoint, config: Mapping[str, Any]
) -> tuple[str | None, str, str]:
    """The stored template, the end token if it is a turn marker, and the model's name."""
    settings = checkpoint.document(_SETTINGS)
    template = _stored_template(checkpoint)
    in_code = any(map(_OWN_FORMAT.fullmatch, [*checkpoint.files, str(config.get("model_type"))]))
    if not template and (in_code or _JINJA in checkpoint.files or not settings.data):
        template = None

    def text(token: object) -> str:
        return str(token.get("content") if isinstance(token, dict) else token)

    ends = [text(settings.data.get("eos_token"))]
    ids = checkpoint.document("generation_config.json").data.get("eos_token_id")
    added = settings.data.get("added_tokens_decoder")
    # Gemma's base models also list their turn marker as a stop token.
    if isinstance(added, dict) and "gemma" not in str(config.get("model_type")):
        ends += [text(added.get(str(id_))) for id_ in (ids if isinstance(ids, list) else [ids])]
    name = checkpoint.source.repo or (checkpoint.base_name or "").rpartition("/")[2]
    return template, next(filter(_TURN_MARKER.fullmatch, ends), ""), name


def _stored_template(checkpoint: Checkpoint) -> str | None:
    if entry := checkpoint.files.get(_JINJA):
        with suppress(OSError, HubError):
            return entry.read(0, 1 << 20).decode(errors="replace")
        return None
    for name in (_SETTINGS, "chat_template.json", "processor_config.json"):
        stored = checkpoint.document(name).data.get("chat_template")
        if isinstance(stored, list):  # Named variants, such as `default` and `tool_use`.
            stored = "\n".join(str(v.get("template")) for v in stored if isinstance(v, dict))
        if stored:
            return str(stored)
    return ""


def _gguf_chat(
    checkpoint: Checkpoint, metadata: Mapping[str, Any], overridden: bool
) -> tuple[str | None, str, str]:
    """Like `_transformers_chat`. The vocabulary is slow to read, so only if a template is absent
    or replaced."""
    template = str(metadata.get("tokenizer.chat_template", "")) if metadata else None
    end, number = "", metadata.get("tokenizer.ggml.eos_token_id")
    if isinstance(number, int) and (overridden or not template):
        with suppress(OSError, HubError):
            entry = checkpoint.files[checkpoint.loaded[0]]
            end = gguf.string_item(entry, "tokenizer.ggml.tokens", number)
    name = str(metadata.get("general.finetune", ""))
    return template, end if _TURN_MARKER.fullmatch(end) else "", name
