"""A chat template that is absent, cannot be found, or does not render a chat."""

from collections.abc import Iterator

from load_doctor.knowledge.models import chat
from load_doctor.knowledge.operators.options import edit_args
from load_doctor.knowledge.operators.paths import resolve_path
from load_doctor.knowledge.operators.templates import (
    lost_template_files,
    restore_template,
    use_template,
)
from load_doctor.knowledge.rules import Stage
from load_doctor.knowledge.rules.evidence import symptom
from load_doctor.knowledge.rules.verdict import advice, finding
from load_doctor.tools.domain.coverage import Coverage
from load_doctor.tools.domain.findings import Finding
from load_doctor.tools.facts import Facts
from load_doctor.tools.tokenizer.stored import JINJA
from load_doctor.tools.trial.symptoms import CHAT, ENDLESS

STAGE = Stage.CONFIG
CODES = {
    "flag-path-missing": "The tokenizer or chat template that a flag names does not exist.",
    "template-missing": "The checkpoint has no chat template.",
    "template-unusable": "The chat template has a syntax error, raises, or drops the messages.",
    "template-flag-invalid": "--chat-template is no file, and no template of the engine's.",
}


def check(facts: Facts) -> Iterator[Finding]:
    companions = facts.companions
    if not facts.engine.loader.uses_ggml and companions.template_flag and companions.sees_all:
        yield from _flag(facts, facts.call.get("chat_template") or "")
    if not chat.chats(facts):
        return
    if companions.template:
        yield from _unusable(facts, companions.template.where)
    elif not companions.template_flag and _has_none(facts):
        yield from _missing(facts)


def _has_none(facts: Facts) -> bool:
    """Whether neither the checkpoint nor the engine's own code gives a chat its format."""
    if facts.call.value("--tokenizer-mode") not in (None, "auto", "hf", "slow"):
        return False
    if facts.service.template == "" or lost_template_files(facts):
        return True
    tokenizer = facts.companions.tokenizer
    others = {
        JINJA,
        "tekken.json",
    } & tokenizer.checkpoint.files.keys() or "auto_map" in facts.config
    plain = facts.service.inputs and tokenizer.has_vocabulary and not others
    return bool(plain) and not facts.engine.extras.has_own_template(facts.environment, facts.config)


def _flag(facts: Facts, given: str) -> Iterator[Finding]:
    engine, shown = facts.engine, [f"command: {facts.call.shown('chat_template')[:120]}"]
    template = facts.companions.template
    takes_text = engine.extras.takes_template_text
    if template and not takes_text and not (facts.is_file(given) and given.endswith(".jinja")):
        cause = f"{engine.title} reads a Jinja template only from a file whose name ends in .jinja"
        fixes = use_template(facts, template.text, "Save that template in the checkpoint's overlay")
        yield finding("template-flag-invalid", "arguments", cause, shown, fixes)
    if template or facts.is_file(given):
        return
    is_path = given.startswith(("/", "./", "../", "~")) or given.endswith((".jinja", ".j2"))
    known = engine.extras.knows_template(facts.call, facts.environment)
    if known is False or (known is None and is_path):
        fixes = [*resolve_path(facts, "--chat-template"), *restore_template(facts)]
        if not facts.companions.tokenizer.template and not facts.service.tool_calls:
            fixes.append(
                edit_args("Serve without a chat template", ["--chat-template"], safety="tradeoff")
            )
        code, cause = "flag-path-missing", f"The chat template {given} does not exist"
        if not is_path:
            code, cause = (
                "template-flag-invalid",
                f"{given} is no file, and no chat template of {engine.title}'s",
            )
        yield finding(code, "access" if is_path else "arguments", cause, shown, fixes)


def _unusable(facts: Facts, where: str) -> Iterator[Finding]:
    rendering, failed = chat.rendering_of(facts), symptom(facts) == CHAT
    stored_in_gguf = facts.engine.loader.uses_ggml and not facts.companions.template_flag
    # gguf_template has the repair for that one.
    if rendering is None or rendering.text("prompt") or stored_in_gguf:
        return
    if rendering.malformed:
        cause = f"The chat template has a syntax error at {rendering.problem}"
    elif rendering.problem:
        cause = f"The chat template fails on a chat of one message: {rendering.problem}"
    else:
        cause = "The chat template leaves the user's message out of the prompt"
    # A template for images or audio may put a fixed instruction in the message's place.
    certain = rendering.malformed or not (rendering.problem or facts.service.inputs)
    yield finding(
        "template-unusable",
        "tokenizer",
        cause,
        [f"{where}: rendered as Transformers renders it"],
        restore_template(facts),
        confidence="proven" if certain else "likely",
        severity="error" if certain or failed else "warning",
    )


def _missing(facts: Facts) -> Iterator[Finding]:
    service, lost = facts.service, lost_template_files(facts)
    ggml = facts.engine.loader.uses_ggml
    # llama.cpp falls back to ChatML, which is right for a model that ends its turns that way.
    if ggml and (service.end_of_turn == "<|im_end|>" or not chat.plain_format(facts)):
        return
    effect = "llama.cpp falls back to ChatML" if ggml else "every chat request is refused"
    cause = f"The checkpoint has no chat template, so {effect}"
    if not (service.chat or lost or chat.plain_format(facts)):
        if facts.companions.tokenizer.has_vocabulary:
            cause += ". That is normal for a base model, which still completes text"
            fix = advice("args", "For chat, give a template with --chat-template")
            yield finding("template-missing", "tokenizer", cause, fixes=[fix], severity="warning")
        return
    fixes = restore_template(facts)
    evidence = [f"service: {service.chat_evidence}"] * service.chat
    evidence += [f"download: it recorded {name}, which is gone" for name in lost]
    # Some base models end with a turn marker too, so that sign alone makes only a warning.
    marker = service.end_of_turn
    only_marker = not service.chat or (marker and marker in service.chat_evidence)
    attested = any(fix.safety == "safe" for fix in fixes) or chat.named_as_tuned(facts)
    needed = lost or attested or not only_marker or symptom(facts) in (CHAT, ENDLESS)
    severity = "error" if needed else "warning"
    yield finding("template-missing", "tokenizer", cause, evidence, fixes, severity=severity)


def coverage(facts: Facts) -> Iterator[Coverage]:
    if chat.chats(facts) and facts.service.chat:
        read = facts.companions.template is not None or _has_none(facts)
        why = "" if read else "it is built into the engine, or cannot be read from here"
        yield Coverage(aspect="chat template", checked=read, why=why)
