"""A stored chat template that llama.cpp cannot run, in a format that it has built in."""

import re
from collections.abc import Iterator

from load_doctor.knowledge.models.chat import FORMATS, rendering_of
from load_doctor.knowledge.models.gguf_model import GgufModel
from load_doctor.knowledge.operators.gguf import (
    UPDATE,
    set_gguf_metadata,
)
from load_doctor.knowledge.operators.options import edit_args
from load_doctor.knowledge.rules import Stage
from load_doctor.knowledge.rules.verdict import finding
from load_doctor.tools.domain.findings import Finding, Fix
from load_doctor.tools.facts import Facts

STAGE = Stage.SILENT
CODES = {"gguf-template-replaceable": "The stored chat template fails, and its format is built in."}
_FAMILIES = {"qwen": "chatml", "gemma": "gemma", "phi3": "phi3"}
_KEY = "tokenizer.chat_template"


def check(facts: Facts) -> Iterator[Finding]:
    error, rendering = facts.report and facts.report.error, rendering_of(facts)
    jinja = facts.call.named("--jinja")
    malformed = rendering and rendering.malformed and not (jinja and jinja.negated)
    if not malformed and not (error and re.search("chat.template", error.message)):
        return
    model = GgufModel.of(facts)
    replaced = facts.call.named("--chat-template", "--chat-template-file")
    if not model or replaced or not facts.engine.extras.runs_jinja:
        return
    fixes, seen = _original(facts), []
    if found := _format_of(model):
        name, seen = found[0], [f"{model.file}: {found[1]}"]
        summary = f"Use the built-in {name} format; tool calls and a default system prompt are lost"
        fixes.append(
            edit_args(summary, add=["--no-jinja", "--chat-template", name], safety="tradeoff")
        )
    seen += [f"template: {rendering.problem}"] if rendering and malformed else []
    if fixes or malformed:
        cause = "llama.cpp cannot run the model's chat template"
        cause += f", which is in the {found[0]} format" if found else ""
        code = "gguf-template-replaceable"
        yield finding(
            code,
            "tokenizer",
            cause,
            seen,
            [*fixes, UPDATE],
            confidence="proven" if malformed else "likely",
        )


def _original(facts: Facts) -> list[Fix]:
    """The template of the checkpoint that the file was converted from, if that lies beside it."""
    files, model = facts.checkpoint.unchanged, GgufModel.of(facts)
    text: object = files.read("chat_template.jinja").decode(errors="replace")
    text = text or files.document("tokenizer_config.json").data.get("chat_template")
    if not model or not isinstance(text, str) or text in ("", model.metadata.get(_KEY)):
        return []
    return [
        fix.model_copy(update={"safety": "tradeoff"})
        for fix in set_gguf_metadata(facts, {_KEY: text})
    ]


def _format_of(model: GgufModel) -> tuple[str, str] | None:
    """By the turn markers in the template, or else in the vocabulary, or else by the family."""
    template = str(model.metadata.get(_KEY, "")).encode()
    header = model.facts.checkpoint.read(
        model.file, 0, min(t.start for t in model.tensors.values())
    )
    for where, text in (("template", template), ("vocabulary", header)):
        for turns in FORMATS:
            if all(mark.encode() in text for mark in turns.marks):
                return turns.name, f"the {where} has {' and '.join(turns.marks)}"
    usual = next(
        (name for family, name in _FAMILIES.items() if model.architecture.startswith(family)), None
    )
    return (usual, f"general.architecture = {model.architecture}") if usual else None
