"""Derives the `Service` of a launch: what the flags ask for, completed from the checkpoint."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from load_doctor.tools.checkpoint.checkpoint import Checkpoint
from load_doctor.tools.domain.service import Service, Task
from load_doctor.tools.engines.invocation import Invocation
from load_doctor.tools.tokenizer.stored import JINJA, GgufTokenizer, Tokenizer

_TURN_MARKER = re.compile(
    r"<\|(im_end|eot_id|eot|return|assistant_end|(?i:end_of_turn(_token)?))\|>"
    r"|<end_of_turn>|<turn\|>"
)
_TUNED = re.compile(r"(?<![a-z])(instruct|chat)(?![a-z])", re.IGNORECASE)
# With these files or model types, the engines format a chat in code and need no template.
_OWN_FORMAT = re.compile(
    r"tekken\.json|tokenizer\.model\.v\d+|tokenization.*\.py|gpt_oss|deepseek_v(32|[4-9]).*"
)
_RERANKER = re.compile("rerank|cross.?encoder|sbert_ce|classifier_from_token", re.IGNORECASE)


def derive_service(
    call: Invocation, checkpoint: Checkpoint, config: Mapping[str, Any], tokenizer: Tokenizer
) -> Service:
    """`config` and `tokenizer` are the checkpoint's, or what the command puts in their place."""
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
    else:
        stored, marker, tuned = _transformers_chat(checkpoint, config, tokenizer)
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
    checkpoint: Checkpoint, config: Mapping[str, Any], tokenizer: Tokenizer
) -> tuple[str | None, str, str]:
    """The stored template, the end token if it is a turn marker, and the model's name."""
    stored, files = tokenizer.template, tokenizer.checkpoint.files
    template = stored.text + stored.for_tools if stored else None
    in_code = any(map(_OWN_FORMAT.fullmatch, [*files, str(config.get("model_type"))]))
    unread = JINJA in files and (files[JINJA].size or files[JINJA].awaited)
    if not stored and tokenizer.settings and not (in_code or unread):
        template = ""

    def text(token: object) -> str:
        return str(token.get("content") if isinstance(token, dict) else token)

    ends = [text(tokenizer.settings.get("eos_token"))]
    ids = checkpoint.document("generation_config.json").data.get("eos_token_id")
    added = tokenizer.settings.get("added_tokens_decoder")
    # Gemma's base models also list their turn marker as a stop token.
    if isinstance(added, dict) and "gemma" not in str(config.get("model_type")):
        ends += [text(added.get(str(id_))) for id_ in (ids if isinstance(ids, list) else [ids])]
    name = checkpoint.source.repo or (checkpoint.base_name or "").rpartition("/")[2]
    return template, _turn_marker(ends, config.get("model_type")), name


def _gguf_chat(
    checkpoint: Checkpoint, metadata: Mapping[str, Any], overridden: bool
) -> tuple[str | None, str, str]:
    """Like `_transformers_chat`. The vocabulary is slow to read, so only if a template is absent
    or replaced."""
    template = str(metadata.get("tokenizer.chat_template", "")) if metadata else None
    tokens = GgufTokenizer(checkpoint).special_tokens if overridden or not template else {}
    end = tokens.get("eos_token", "")
    name = str(metadata.get("general.finetune", ""))
    return template, _turn_marker([end], metadata.get("general.architecture")), name


def _turn_marker(end_tokens: list[str], model_type: object) -> str:
    """`<|end|>` ends a turn in Phi's format. Elsewhere it may just end a text."""
    phi = ["<|end|>"] if str(model_type).startswith("phi") else []
    return next((end for end in end_tokens if _TURN_MARKER.fullmatch(end) or end in phi), "")
