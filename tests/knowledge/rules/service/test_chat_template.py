import json
import shlex
from functools import partial

import pytest

from load_doctor.knowledge.models.chat import FORMATS
from load_doctor.knowledge.operators.templates import restore_template
from load_doctor.knowledge.policy.judge import judge
from load_doctor.tools.domain.change import WriteFile
from load_doctor.tools.tokenizer.rendering import ANSWER, QUESTION
from tests.support.patients import config_of
from tests.support.services import CHATML_TOKENS, Launch, chatml, write_tokenizer

TOOLS = "--enable-auto-tool-choice --tool-call-parser hermes"
BASE_TOKENS = ("<|endoftext|>", *CHATML_TOKENS[:2])


@pytest.mark.parametrize(
    ("tokens", "flags", "codes"),
    [
        (BASE_TOKENS, "", ["template-missing?"]),
        (CHATML_TOKENS, "", ["template-missing?"]),
        (CHATML_TOKENS, TOOLS, ["template-missing"]),
        (BASE_TOKENS, "--reasoning-parser qwen3", ["template-missing"]),
        (CHATML_TOKENS, "--runner pooling", []),
        (CHATML_TOKENS, "--chat-template template_chatml.jinja", []),
    ],
)
def test_a_missing_template_is_an_error_only_where_chat_is_needed(folder, tokens, flags, codes):
    write_tokenizer(folder / "model", tokens=tokens)
    assert Launch(folder, flags).codes == codes


@pytest.mark.parametrize("place", ["file", "base", "hub base"])
def test_a_lost_template_comes_back_from_where_it_belongs(folder, model, hub, place):
    write_tokenizer(model.path)
    write_tokenizer(folder / "base", chatml("json"))
    hub.publish("acme/base", folder / "base")
    if place == "file":
        (model.path / "chat_template.j2").write_text(chatml("json"))
    else:
        named = {"_name_or_path": "base" if place == "base" else "acme/base"}
        (model.path / "config.json").write_text(json.dumps(config_of(model) | named))
    launch = Launch(folder)
    assert launch.codes == ["template-missing"]
    assert launch.after_fix().companions.template.text == chatml("json")


@pytest.mark.parametrize("file", ["chat_template.json", "processor_config.json"])
def test_a_template_that_the_engine_did_not_read_is_moved_and_never_guessed(folder, model, file):
    write_tokenizer(model.path)
    (model.path / file).write_text(json.dumps({"chat_template": chatml("json")}))
    launch = Launch(folder)
    proposed, by_hand = restore_template(launch.facts)
    moved, _ = judge(proposed, launch.facts, lambda: launch.inspector.facts(proposed.changes))
    assert moved.changes == [WriteFile(file="chat_template.jinja", text=chatml("json"))]
    assert (moved.safety, by_hand.safety) == ("safe", "manual")


def test_a_template_with_other_tokens_is_not_borrowed(folder, model):
    write_tokenizer(model.path)
    (model.path / "chat_template.j2").write_text(FORMATS[2].template)
    launch = Launch(folder)
    assert launch.codes == ["template-missing?"]
    assert launch.after_fix().companions.template.text == FORMATS[1].template


@pytest.mark.parametrize("turns", FORMATS, ids=lambda turns: turns.name)
def test_the_plain_template_follows_from_the_tokens(folder, model, turns):
    write_tokenizer(model.path, tokens=tuple(turns.tokens[::-1]))
    companions = Launch(folder).after_fix().companions
    text = companions.tokenizer.render(companions.template.text).text("reply")
    opening = turns.opening.replace("ROLE", turns.assistant)
    assert text.endswith(f"{QUESTION}{turns.closing}{opening}{ANSWER}{turns.closing}")


@pytest.mark.parametrize(
    ("template", "codes"),
    [
        (chatml().replace("{% endfor %}", ""), ["template-unusable"]),
        ("{{ messages[0].content", ["template-unusable"]),
        ("{{ bos_token }}Hello", ["template-unusable"]),
        ("{{ raise_exception('a system message is needed') }}", ["template-unusable?"]),
        ("{{ messages | an_engines_own_filter }}", ["template-unusable?"]),
        ("{{ 'a' * 10**10 }}{{ messages }}", ["template-unusable?"]),
        (
            chatml().replace(
                "{{ m.content }}", "{% generation %}{{ m.content }}{% endgeneration %}"
            ),
            [],
        ),
        (chatml().replace("m.content", "m.content[0].text"), []),
        (chatml().replace("\n", "\r\n"), []),
    ],
)
def test_a_template_must_render_a_message(folder, model, template, codes):
    (model.path / "chat_template.jinja").write_text(template)
    assert Launch(folder).codes == codes


@pytest.mark.parametrize(
    ("engine", "given", "codes"),
    [
        ("vllm", "mine.txt", []),
        ("vllm", shlex.quote(chatml()), []),
        ("vllm", "chatml", ["template-flag-invalid"]),
        ("vllm", "./gone.jinja", ["flag-path-missing"]),
        ("vllm", "broken.jinja", ["template-unusable"]),
        ("vllm", "other.jinja", ["template-of-another-model"]),
        ("sglang", "chatml", []),
        ("sglang", "chatlm", ["template-flag-invalid"]),
        ("sglang", "mine.txt", ["template-flag-invalid"]),
        ("sglang", shlex.quote(chatml()), ["template-flag-invalid"]),
    ],
)
def test_the_flag_is_read_as_each_engine_reads_it(folder, engine, given, codes):
    (folder / "mine.txt").write_text(chatml())
    (folder / "broken.jinja").write_text("{% for m in messages %}")
    (folder / "other.jinja").write_text(FORMATS[2].template)
    launch = Launch(folder, f"--chat-template {given}", engine)
    assert launch.codes == codes
    assert not codes or "<|im_end|>" in launch.after_fix().companions.template.text


PIRATE = '{{- "Speak like a pirate.\\n" }}\n' + chatml()


@pytest.mark.parametrize(
    "mangled",
    [json.dumps(PIRATE)[1:-1], json.dumps(PIRATE) + ",\n", PIRATE.replace('"', "\u201c", 2)],
    ids=["escaped", "quoted", "typographic"],
)
def test_the_users_own_template_is_mended_and_not_replaced(folder, model, mangled):
    write_tokenizer(model.path, chatml())
    (folder / "pirate.jinja").write_text(mangled)
    launch = Launch(folder, "--chat-template pirate.jinja")
    assert launch.after_fix().companions.template.text == PIRATE
    mended, replaced = (
        judge(fix, launch.facts, partial(launch.inspector.facts, fix.changes))[0]
        for fix in launch.findings[0].fixes[:2]
    )
    assert (mended.loses, replaced.loses) == ([], ["the chat template that the command names"])
