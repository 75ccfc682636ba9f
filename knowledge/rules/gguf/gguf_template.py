"""A stored chat template that llama.cpp cannot run, in a format that it has built in."""

import re
from collections.abc import Iterator

from load_doctor.knowledge.models.gguf_model import GgufModel
from load_doctor.knowledge.operators.gguf import (
    UPDATE,
)
from load_doctor.knowledge.operators.options import edit_args
from load_doctor.knowledge.rules import Stage
from load_doctor.knowledge.rules.verdict import finding
from load_doctor.tools.domain.findings import Finding
from load_doctor.tools.facts import Facts

STAGE = Stage.SILENT
CODES = {"gguf-template-replaceable": "The stored chat template fails, and its format is built in."}
# The more specific formats come first.
_MARKERS = {
    "phi4": ("<|im_start|>", "<|im_sep|>"),
    "chatml": ("<|im_start|>", "<|im_end|>"),
    "llama3": ("<|start_header_id|>", "<|eot_id|>"),
    "gemma": ("<start_of_turn>", "<end_of_turn>"),
    "phi3": ("<|assistant|>", "<|end|>"),
}


def check(facts: Facts) -> Iterator[Finding]:
    error = facts.report and facts.report.error
    if not error or not re.search("chat.template", error.message):
        return
    model = GgufModel.of(facts)
    if not model or facts.call.named("--chat-template", "--chat-template-file"):
        return
    template = str(model.metadata.get("tokenizer.chat_template", ""))
    name = next((n for n, marks in _MARKERS.items() if all(m in template for m in marks)), None)
    if name:
        summary = f"Use the built-in {name} format; tool calls and a default system prompt are lost"
        fix = edit_args(summary, add=["--no-jinja", "--chat-template", name], safety="tradeoff")
        cause = f"llama.cpp cannot run the model's chat template, which is in the {name} format"
        seen = f"{model.file}: the template has {' and '.join(_MARKERS[name])}"
        code = "gguf-template-replaceable"
        yield finding(code, "tokenizer", cause, [seen], [fix, UPDATE], confidence="likely")
