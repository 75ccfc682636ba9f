"""Operators on the chat template and on the tokens that end a turn."""

import json
from collections.abc import Iterator
from contextlib import suppress

from load_doctor.knowledge.models import chat
from load_doctor.knowledge.operators import operator
from load_doctor.knowledge.operators.files import edit_files, fetch_again
from load_doctor.knowledge.operators.gguf import set_gguf_metadata
from load_doctor.knowledge.operators.options import edit_args
from load_doctor.tools.checkpoint.files import dump_json
from load_doctor.tools.domain.change import Change, EditJson, WriteFile
from load_doctor.tools.domain.findings import Fix, Safety
from load_doctor.tools.facts import Facts
from load_doctor.tools.tokenizer.stored import JINJA, SETTINGS

TEMPLATE_FILES = (JINJA, "chat_template.json")


def use_template(facts: Facts, text: str, summary: str, safety: Safety = "safe") -> list[Fix]:
    """Put a template in effect, in the checkpoint if the engine reads it from there."""
    companions = facts.companions
    given = [companions.template_flag] if companions.template_flag else []
    if facts.checkpoint.format == "gguf" or companions.separate_tokenizer:
        inline = facts.engine.extras.takes_template_text
        return [edit_args(summary, given, ["--chat-template", text], safety)] if inline else []
    changes: list[Change] = [WriteFile(file=JINJA, text=text)]
    changes += edit_args(summary, given).changes if given else []
    return [edit_files(summary, changes, safety)]


def lost_template_files(facts: Facts) -> list[str]:
    """Template files that the download recorded, and that are gone."""
    checkpoint = facts.companions.tokenizer.checkpoint
    return [
        n
        for n in TEMPLATE_FILES
        if n in checkpoint.provenance.records and n not in checkpoint.files
    ]


def _suits(facts: Facts, text: str) -> bool:
    current = facts.companions.template
    return not (current and text == current.text) and _renders(facts, text)


def _renders(facts: Facts, text: str) -> bool:
    """Whether it gives a prompt, and ends a turn with a token that this tokenizer has."""
    tokenizer = facts.companions.tokenizer
    if not (rendering := tokenizer.render(text)).text("prompt"):
        return False
    ends = [tokens[0] for tokens in chat.after_answer(rendering, tokenizer) if tokens]
    return not tokenizer.vocabulary or all(tokenizer.id_of(end) is not None for end in ends[:1])


def _unmangled(text: str) -> Iterator[str]:
    """What a template was before it was cut out of JSON or HTML, or went through an editor."""
    import html

    for quoted in (text.strip().rstrip(","), f'"{text.strip()}"'):
        with suppress(ValueError):
            if isinstance(unescaped := json.loads(quoted, strict=False), str):
                yield unescaped
    yield html.unescape(text)
    yield text.translate({0x2018: "'", 0x2019: "'", 0x201C: '"', 0x201D: '"', 0xA0: " "})


def known_templates(facts: Facts) -> Iterator[Fix]:
    """Templates that belong to this model, the best attested first."""
    companions, seen = facts.companions, set()
    own, current = companions.tokenizer.template, companions.template
    for text in _unmangled(current.text) if current and chat.is_malformed(facts) else ():
        if _suits(facts, text):
            yield from use_template(facts, text, "Take the stray escapes out of the template")
            break
    if companions.template_flag and own and _suits(facts, own.text):
        seen.add(own.text)
        summary = "Use the checkpoint's own chat template"
        yield edit_args(summary, [companions.template_flag], safety="tradeoff")
    # Only a processor reads its own files, and a text model has none.
    if own and own is current and own.where not in (JINJA, SETTINGS) and _renders(facts, own.text):
        yield from use_template(facts, own.text, f"Move the chat template out of {own.where}")
    if not companions.separate_tokenizer and (
        fetch := fetch_again(facts, lost_template_files(facts))
    ):
        yield fetch
    for source, text, path in companions.related_templates():
        if text not in seen and _suits(facts, text):
            seen.add(text)
            summary = f"Use the chat template of {source}"
            safety: Safety = "tradeoff" if companions.template_flag else "safe"
            flag, given = facts.engine.extras.template_flag, companions.template_flag
            if path and path.endswith(".jinja") and companions.sees_all:
                yield edit_args(summary, [given] if given else [], [flag, path], safety)
            else:
                yield from use_template(facts, text, summary, safety)


@operator
def restore_template(facts: Facts) -> list[Fix]:
    """Restore the chat template from the model's origin or training run, or write a plain one."""
    fixes = list(known_templates(facts))
    # A plain template has no place for tools, so it cannot serve a command that asks for them.
    if (plain := chat.plain_format(facts)) and not fixes and not facts.service.tool_calls:
        end = plain.closing.strip()
        summary = (
            f"Use a plain {plain.name} template, since the model ends its turns with {end}. "
            "The original may also have had a default system prompt or tools"
        )
        fixes += use_template(facts, plain.template, summary, "tradeoff")
    flag = facts.engine.extras.template_flag
    by_hand = f"Give the template that the model was trained with: {flag} FILE.jinja"
    return [*fixes, Fix(kind="args", safety="manual", summary=by_hand)]


@operator
def add_stop_token(facts: Facts, token: str) -> list[Fix]:
    """Make a token, such as <|im_end|>, end generation, in addition to those that already do."""
    number, checkpoint = facts.companions.tokenizer.id_of(token), facts.checkpoint
    if number is None:
        return []
    if checkpoint.format == "gguf":
        return set_gguf_metadata(facts, {"tokenizer.ggml.eot_token_id": number})
    stored = checkpoint.document(chat.GENERATION)
    ids = [*(chat.as_ids(stored.data.get("eos_token_id")) or chat.configured_eos(facts)), number]
    values = {"eos_token_id": list(dict.fromkeys(ids))}
    change: Change = WriteFile(file=chat.GENERATION, text=dump_json(values))
    if stored.data:
        change = EditJson.model_validate({"file": chat.GENERATION, "set": values})
    summary = f"Add {token} ({number}) to eos_token_id in {chat.GENERATION}"
    return [Fix(kind="config", safety="safe", summary=summary, changes=[change])]


@operator
def remove_second_bos(facts: Facts) -> list[Fix]:
    """Take out of the chat template the BOS token that it writes a second time."""
    template, tokenizer = facts.companions.template, facts.companions.tokenizer
    bos = tokenizer.special_tokens.get("bos_token")
    if template is None or not bos:
        return []
    for old, new in ((bos, ""), ("bos_token", "''")):
        text = template.text.replace(old, new, 1)
        if chat.leading_bos(tokenizer.render(text), tokenizer) == 1:
            return use_template(facts, text, f"Let the chat template write {bos} once")
    return []
