"""A chat template that ends each answer with a token at which generation does not stop."""

import re
from collections.abc import Iterator

from load_doctor.knowledge.models import chat
from load_doctor.knowledge.operators.templates import add_stop_token, restore_template
from load_doctor.knowledge.rules import Stage
from load_doctor.knowledge.rules.evidence import symptom
from load_doctor.knowledge.rules.verdict import finding
from load_doctor.tools.domain.coverage import Coverage
from load_doctor.tools.domain.findings import Finding
from load_doctor.tools.engines.requested import json_option
from load_doctor.tools.facts import Facts
from load_doctor.tools.trial.symptoms import CHAT, ENDLESS

STAGE = Stage.SILENT
CODES = {
    "turn-never-ends": "The chat template's end-of-turn token does not stop generation.",
    "template-of-another-model": "The chat template ends a turn with text that is no token here.",
}


def _endings(facts: Facts) -> tuple[list[list[str]], str]:
    """The tokens after an answer, or why they cannot be judged."""
    rendering, tokenizer = chat.rendering_of(facts), facts.companions.tokenizer
    if not rendering or not rendering.text("prompt"):
        return [], "there is no chat template to render"
    if not tokenizer.has_vocabulary:
        return [], "the tokenizer's vocabulary was not read"
    if facts.call.value("--generation-config") not in (None, "auto", "vllm") or re.search(
        "eos_token|stop", str(json_option(facts.call, "--override-generation-config"))
    ):
        return [], "the command gives its own generation config"
    endings = [tokens for tokens in chat.after_answer(rendering, tokenizer) if tokens]
    return endings, "" if endings else "the chat template ends an answer with no token"


def check(facts: Facts) -> Iterator[Finding]:
    endings, tokenizer = _endings(facts)[0], facts.companions.tokenizer
    stated = chat.stop_ids(facts) if endings else {}
    ids = {number for numbers in stated.values() for number in numbers}

    def stops(token: str) -> bool:
        number = tokenizer.id_of(token)
        return number in ids or (number is not None and token in facts.engine.extras.stop_texts)

    # A closing tag may come before the end-of-turn token, in the middle of a chat too.
    if not endings or stops(endings[0][0]) or any(map(stops, endings[-1])):
        return
    end, failed = endings[0][0], symptom(facts) in (ENDLESS, CHAT)
    # A model may have learnt to write the stop token that follows its end-of-turn token.
    followed = any(map(stops, endings[0]))
    evidence = [f"{where}: stops at {numbers or 'nothing'}" for where, numbers in stated.items()]
    if tokenizer.id_of(end) is not None:
        code, fixes = "turn-never-ends", add_stop_token(facts, end)
        cause = f"The chat template ends an answer with {end} ({tokenizer.id_of(end)}), which "
        cause += "does not stop generation, so answers run on to the length limit"
        certain = not followed and not _may_be_base(facts, end)
    elif not followed:
        code, fixes = "template-of-another-model", restore_template(facts)
        cause = f"The chat template ends an answer with {end}, which is no token of this model"
        # A fine-tune may have been trained on such text, and then on its own end token.
        certain = bool(facts.companions.template_flag and tokenizer.template)
    else:
        return
    confidence, severity = (
        "proven" if certain else "likely",
        "error" if certain or failed else "warning",
    )
    yield finding(
        code, "tokenizer", cause, evidence, fixes, confidence=confidence, severity=severity
    )


def _may_be_base(facts: Facts, end: str) -> bool:
    """Publishers ship base models with a chat template, and without its stop token."""
    checkpoint, service = facts.checkpoint, facts.service
    number = facts.companions.tokenizer.id_of(end)
    if service.tool_calls or service.reasoning_parser or number in chat.configured_eos(facts):
        return False
    # Gemma's chat models write <eos> after their end-of-turn token, so many do not list that.
    if chat.named_as_tuned(facts) and end != "<end_of_turn>" and checkpoint.format != "gguf":
        return False
    name = checkpoint.source.reference.rstrip("/").rpartition("/")[2]
    published = (
        checkpoint.provenance.records or checkpoint.source.repo or "README.md" in checkpoint.files
    )
    return bool(published or checkpoint.format == "gguf" or re.search(r"(?i)\bbase\b", name))


def coverage(facts: Facts) -> Iterator[Coverage]:
    if chat.rendering_of(facts):
        why = _endings(facts)[1]
        yield Coverage(aspect="stop token", checked=not why, why=why)
