"""Silent tokenizer faults, each beside a healthy twin."""

import json

import pytest

from load_doctor.knowledge.models.chat import stop_ids
from load_doctor.tools.tokenizer.round_trip import SAMPLE
from tests.support.patients import config_of
from tests.support.services import BYTE_LEVEL, CHATML_TOKENS, Launch, chatml, write_tokenizer

OTHER_END = {"eos_token": "<|endoftext|>"}
BOS = {"bos_token": "<s>"}


def adding(*tokens):
    pieces = [{"SpecialToken": {"id": token, "type_id": 0}} for token in tokens]
    pieces += [{"Sequence": {"id": "A", "type_id": 0}}]
    special = {"<s>": {"id": "<s>", "ids": [259], "tokens": ["<s>"]}}
    return {
        "type": "TemplateProcessing",
        "single": pieces,
        "pair": pieces,
        "special_tokens": special,
    }


@pytest.mark.parametrize(
    ("config", "generation", "vllm", "sglang"),
    [
        (258, None, True, True),
        (258, [258], True, True),
        (258, [258, 256], False, False),
        (256, None, False, False),
        (256, 258, True, False),
    ],
)
def test_the_end_of_a_turn_must_stop_generation(folder, model, config, generation, vllm, sglang):
    write_tokenizer(model.path, chatml(), settings=OTHER_END)
    (model.path / "config.json").write_text(json.dumps(config_of(model) | {"eos_token_id": config}))
    if generation:
        (model.path / "generation_config.json").write_text(json.dumps({"eos_token_id": generation}))
    for engine, endless in (("vllm", vllm), ("sglang", sglang)):
        launch = Launch(folder, engine=engine)
        assert launch.codes == ["turn-never-ends"] * endless
        assert not endless or stop_ids(launch.after_fix())["generation_config.json"] == [258, 256]


def test_a_closing_tag_before_the_stop_token_is_no_fault(folder, model):
    write_tokenizer(model.path, chatml().replace("<|im_end|>", "</think><|im_end|>"))
    assert Launch(folder).codes == []


def test_a_published_base_model_with_a_template_gets_a_warning(folder, model):
    write_tokenizer(model.path, chatml("json"), settings=OTHER_END)
    (model.path / "README.md").write_text("# A pretrained model")
    assert Launch(folder).codes == ["turn-never-ends?"]
    (model.path / "README.md").write_text("# Small-Instruct")
    assert Launch(folder).codes == ["turn-never-ends"]
    (model.path / "README.md").write_text("# A pretrained model")
    assert Launch(folder, "--enable-auto-tool-choice --tool-call-parser hermes").codes == [
        "turn-never-ends"
    ]


@pytest.mark.parametrize(
    ("start", "added", "doubled"),
    [
        ("{{ bos_token }}", ["<s>"], False),
        ("<s>{{ bos_token }}", [], True),
        ("{{ bos_token }}{{ bos_token }}", [], True),
        ("", ["<s>", "<s>"], True),
    ],
)
def test_bos_is_written_once(folder, model, start, added, doubled):
    write_tokenizer(model.path, start + chatml(), settings=BOS, post_processor=adding(*added))
    launch = Launch(folder)
    assert launch.codes == ["bos-doubled"] * doubled
    assert not doubled or launch.after_fix()


@pytest.mark.parametrize(
    ("steps", "named", "codes"),
    [
        ({"decoder": None}, "PreTrainedTokenizerFast", ["tokenizer-garbles-text"]),
        (
            {"decoder": {"type": "WordPiece", "prefix": "##", "cleanup": True}},
            None,
            ["tokenizer-garbles-text"],
        ),
        ({"pre_tokenizer": {"type": "Whitespace"}}, None, ["tokenizer-garbles-text"]),
        ({"normalizer": {"type": "Lowercase"}}, None, ["tokenizer-garbles-text?"]),
        ({"pre_tokenizer": BYTE_LEVEL | {"add_prefix_space": True}}, None, []),
        ({"decoder": None}, "GPT2Tokenizer", []),
        ({}, "Qwen2TokenizerFast", []),
        ({}, "LlamaTokenizerFast", ["tokenizer-class-wrong"]),
        ({}, "GemmaTokenizer", ["tokenizer-class-wrong"]),
    ],
)
def test_text_must_come_back(folder, model, steps, named, codes):
    write_tokenizer(model.path, chatml(), settings={"tokenizer_class": named}, **steps)
    launch = Launch(folder)
    assert launch.codes == codes
    if codes and not codes[0].endswith("?"):
        assert launch.after_fix().companions.tokenizer.returned == SAMPLE


def test_a_separate_tokenizer_is_checked_in_place_of_the_models(folder, model):
    write_tokenizer(folder / "same", chatml(), tokens=(*CHATML_TOKENS, "<new>"))
    write_tokenizer(folder / "plain")
    write_tokenizer(
        folder / "large", chatml(), model={"type": "BPE", "vocab": {"a": 5000}, "merges": []}
    )
    (folder / "empty").mkdir()
    for given, code in {
        "./same": None,
        "./plain": "template-missing",
        "./large": "tokenizer-mismatch",
        "./empty": "tokenizer-missing",
        "./gone": "flag-path-missing",
        "acme/gone": "flag-path-missing",
    }.items():
        launch = Launch(folder, f"--tokenizer {given}")
        assert launch.codes[:1] == [code] * bool(code)
        assert not code or launch.after_fix().companions.template
